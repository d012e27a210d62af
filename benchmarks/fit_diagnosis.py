"""Fit src/tilecurate/evidence/weights.json, and measure the diagnosis with each tile left out in turn.

    python benchmarks/fit_diagnosis.py            # the figures in docs/measurements.md
    python benchmarks/fit_diagnosis.py --write    # also store the weights fitted on every tile

Needs ../shared. The figures come from the shared scorer's own `summarise`, given what `triage` reports.
"""

import argparse
import json
import tempfile
from collections import defaultdict

import labelled
from regression import Examples, store
from score_diagnosis import CAUSES, FLOOR, cites, squash, summarise

from tilecurate.evidence import echoes, leaks, occasion, prescribed, salvage, scoring
from tilecurate.evidence.index import Indexes
from tilecurate.evidence.statements import statement_signs
from tilecurate.reports.data import scenario_data
from tilecurate.workflows.inputs import Request, load
from tilecurate.workflows.triage import examine

# A statement of a leaking task that the label does not quote may well leak too.
UNQUOTED_WEIGHT = 0.3
SOUND_CRITERION_WEIGHT = 0.025
# Nearly half of the published leaks are one tile's titles, which would otherwise set the weights alone.
TRUST = {"published": 0.35}


def quotes_it(text, quotes):
    text = squash(text)
    return any(quote in text or (text in quote and len(text) > 15) for quote in map(squash, quotes))


class Fitter:
    def __init__(self, cases):
        self.causes = [each for each in cases if each.expect in CAUSES]
        self.statements = [statement_signs(each.case) for each in self.causes]
        self.questions = defaultdict(lambda: Examples(3))
        self.questions |= {name: Examples(20) for name in ("statement", "prescription")}
        self.questions |= {name: Examples(10) for name in ("unprescribed", "no-occasion")}
        for each, statements in zip(self.causes, self.statements, strict=True):
            self._add_cause(each, statements)
        for each in cases:
            if each.expect.startswith("owner"):
                self._add_owner(each)

    def _add_cause(self, each, statements):
        leaking = each.expect == "task-leak"
        for statement, _, signs in statements:
            quoted = quotes_it(statement.text, each.label.get("leak_quotes") or [])
            self.questions["statement"].add(signs, quoted, each, UNQUOTED_WEIGHT if leaking and not quoted else 1)
        for statement, _, signs in echoes.echo_signs(each.case):
            is_quoted = any(squash(quote) in squash(statement.text) for quote in each.label.get("leak_quotes") or [])
            # A quoted comment is an annotation's leak, and not the input's.
            if not is_quoted or "annotation" not in each.label.get("style", ""):
                self.questions["echo"].add(signs, is_quoted, each)
        if not leaking:
            signs = salvage.generic_signs(each.case, each.case.demands)
            self.questions["generic"].add(signs, each.expect == "generic-criteria", each)
        # The criteria of a clean scenario have their occasion, however plainly the tile states them.
        for demand in each.case.demands if each.expect == "universal-competence" else []:
            if demand.specificity >= 0.6:
                signs = occasion.no_occasion_signs(each.case, demand)
                self.questions["no-occasion"].add(signs, False, each, SOUND_CRITERION_WEIGHT)
        wanted = [rule["quote"] for rule in each.label.get("prescriptions") or []]
        if each.expect == "generic-criteria" and wanted:
            for passage, signs in salvage.prescription_signs(each.case):
                cited = {"evidence": [{"role": "prescription", "quote": passage.text}]}
                self.questions["prescription"].add(signs, cites(cited, "prescription", wanted), each)

    def _add_owner(self, each):
        demand = next(d for d in each.case.demands if d.criterion.name == each.label["failing"])
        if demand.passages:
            self.questions["unprescribed"].add(
                prescribed.unprescribed_signs(each.case, demand), each.expect == "owner-criteria", each
            )
            if each.expect != "owner-criteria":
                signs = occasion.no_occasion_signs(each.case, demand)
                self.questions["no-occasion"].add(signs, each.expect == "owner-task", each)

    def install(self, without=None):
        """Fit on every tile but one. The task's score is built on its statements' scores, so it comes last."""
        scoring.WEIGHTS.update({name: examples.fit(without) for name, examples in self.questions.items()})
        tasks = Examples(3)
        for each, statements in zip(self.causes, self.statements, strict=True):
            ranked = leaks.ranked(each.case, statements)
            tasks.add(
                leaks.leak_signs(each.case, ranked, each.case.demands),
                each.expect == "task-leak",
                each,
                TRUST.get(each.source, 1),
            )
        scoring.WEIGHTS["leak"] = tasks.fit(without)


class OneIndex(Indexes):
    """Every case of a tile has the same text, so its index is built once."""

    def __init__(self, index):
        self.index = index

    def of(self, tile, skill):
        return self.index


def triaged(each):
    inputs = load(Request(str(each.folder), (str(each.folder / "results.csv"),), FLOOR))
    (item,) = examine(inputs, OneIndex(each.case.index))
    return scenario_data(item)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--scratch", help="keep the built cases here, to save time on the next call")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cases = labelled.load(args.scratch or scratch)
        fitter, reports = Fitter(cases), {}
        for tile in sorted({each.tile for each in cases}):
            fitter.install(without=tile)
            reports |= {each.label["id"]: triaged(each) for each in cases if each.tile == tile}
    for source in dict.fromkeys(each.source for each in cases):
        labels = [each.label for each in cases if each.source == source]
        print(source, json.dumps(summarise(labels, [reports[label["id"]] for label in labels])[1]))
    if args.write:
        fitter.install()
        store()
    return cases, reports


if __name__ == "__main__":
    main()
