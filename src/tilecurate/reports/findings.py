"""A review's findings as data, as GitHub annotations and as SARIF 2.1.0."""

import posixpath
from collections import Counter
from typing import Any
from urllib.parse import quote

from tilecurate import __version__
from tilecurate.checks import CHECK_IDS
from tilecurate.reports import shapes
from tilecurate.reports.data import evidence_data, scenario_data, triage_report
from tilecurate.templating import say
from tilecurate.text.display import one_line
from tilecurate.text.source import digest
from tilecurate.workflows.inputs import Inputs
from tilecurate.workflows.items import Evidence
from tilecurate.workflows.review import Review


def review_report(review: Review, inputs: Inputs, base: str | None) -> shapes.ReviewReport:
    findings: list[shapes.FindingData] = []
    seen = Counter[str]()
    for each in review.findings:
        identity = digest(each.check, each.scenario.lasting_path if each.scenario else "", each.at.path, each.at.text)
        seen[identity] += 1
        findings.append(
            {
                "id": each.check,
                "fingerprint": digest(identity, str(seen[identity]))[-16:],
                "severity": each.severity,
                "confidence": each.confidence,
                "scenario": each.scenario.name if each.scenario else None,
                "message": each.message,
                "path": each.at.path,
                "line": each.at.line,
                "evidence": [evidence_data(Evidence(*related)) for related in each.related],
            }
        )
    return {**triage_report([scenario_data(item) for item in review.items], inputs), "base": base, "findings": findings}


def _from_the_top(path: str, prefix: str) -> str:
    """GitHub places annotations by their path in the repository, not in the tile."""
    return posixpath.normpath(posixpath.join(prefix, path))


def github(report: shapes.ReviewReport, prefix: str) -> str:
    def data(text: str) -> str:
        return one_line(text).replace("%", "%25")

    def attribute(text: str) -> str:
        return data(text).replace(":", "%3A").replace(",", "%2C")

    return "".join(
        f"::{'notice' if each['severity'] == 'note' else each['severity']}"
        f" file={attribute(_from_the_top(each['path'], prefix))},line={each['line']},title=tilecurate {each['id']}"
        f"::{data(each['message'])}\n"
        for each in report["findings"]
    )


def sarif(report: shapes.ReviewReport, prefix: str) -> dict[str, Any]:
    def location(path: str, line: int) -> dict[str, Any]:
        artifact = {"uri": quote(_from_the_top(path, prefix), errors="replace"), "uriBaseId": "%SRCROOT%"}
        return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line}}}

    def message(text: str) -> dict[str, str]:
        # In a SARIF message, brackets make a link and braces a placeholder.
        escapes = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
        return {"text": one_line(text).translate(escapes)}

    rules = [{"id": name, "shortDescription": {"text": say(f"review.about_{name}")}} for name in CHECK_IDS]
    results = [
        {
            "ruleId": each["id"],
            "ruleIndex": CHECK_IDS.index(each["id"]),
            "level": each["severity"],
            "message": message(each["message"]),
            "locations": [location(each["path"], each["line"])],
            "relatedLocations": [
                {
                    "id": number,
                    **location(cited["path"], cited["line"]),
                    "message": message(f"{cited['role']}: {cited['text']}"),
                }
                for number, cited in enumerate(each["evidence"], 1)
            ],
            "partialFingerprints": {"tilecurate/v1": each["fingerprint"]},
            "properties": {"confidence": each["confidence"], "scenario": each["scenario"]},
        }
        for each in report["findings"]
    ]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {"tool": {"driver": {"name": "tilecurate", "version": __version__, "rules": rules}}, "results": results}
        ],
    }
