"""`claude plugin eval` cases: prompt.md or case.yaml, with graders."""

import os

from tilecurate import limits
from tilecurate.errors import InputError, LimitError
from tilecurate.model.tile import Check, Criterion, Scenario, Tile
from tilecurate.readers import values
from tilecurate.readers.files import Files, Folder
from tilecurate.readers.scenarios.fixtures import add_fixtures
from tilecurate.readers.yaml_source import Node, parse_yaml
from tilecurate.text.fields import Field, PlainField
from tilecurate.text.markdown import front_matter

OWNS_FOLDER = True
_JUDGED = ("llm", "baseline")


def matches(folder: Folder, under_evals: bool) -> bool:
    return under_evals and folder.file("prompt.md", "case.yaml") is not None


def read(folder: Folder, tile: Tile, files: Files) -> list[Scenario]:
    file = files.name(folder.file("prompt.md", "case.yaml") or "")
    scenario = Scenario(files.name(folder.path), tile, file=file)
    try:
        graders: list[Criterion | None] = []
        if path := folder.file("case.yaml"):
            case = parse_yaml(files.source(path))
            scenario.task, scenario.title = case["execution"]["prompt"].field(), case["name"].text
            graders += [_grader(node["name"].text, node, None) for node in case["graders"].items()]
            _read_context(scenario, case["context"], folder, files)
        if path := folder.file("prompt.md"):
            source = files.source(path)
            matter = front_matter(source.text)
            scenario.task = PlainField(source, matter.end() if matter else 0)
        if not scenario.task or not scenario.task.text.strip():
            raise InputError("the case has no prompt", "Write it in prompt.md or execution.prompt.", file)
        if "graders" in folder.folders:
            paths = files.listing(f"{folder.path}/graders")[0].paths()
            graders += [_grader_file(path, files) for path in paths if path.lower().endswith(".md")]
        if not 0 < len(graders) <= limits.CRITERIA:
            raise InputError(f"a case needs 1 to {limits.CRITERIA} graders", "Put them in graders/.", file)
        scenario.criteria = [criterion for criterion in graders if criterion]
    except LimitError:
        raise
    except InputError as error:
        scenario.problem = error.problem
    return [scenario]


def _read_context(scenario: Scenario, context: Node, folder: Folder, files: Files) -> None:
    for item in context["add_dirs"].items():
        add_fixtures(scenario, files.follow(folder.path, item.text, item.source.path), item.text, files)
    written = context["scaffold_script"].text
    if written and (script := files.follow(folder.path, written, context.source.path)):
        scenario.setup_scripts.append(files.name(script))


def _grader_file(path: str, files: Files) -> Criterion | None:
    source = files.source(path)
    matter = front_matter(source.text)
    if not matter:
        raise InputError("the grader has no front matter", "Start it with ---, type: llm, ---.", source.path, 1)
    options, body = parse_yaml(source, *matter.span(1)), PlainField(source, matter.end())
    name = options["name"].text or os.path.basename(path)[:-3]
    criterion = _grader(name, options, body if body.text.strip() else None)
    if criterion:
        criterion.own_file = True
    return criterion


def _grader(name: str, node: Node, body: Field | None) -> Criterion | None:
    """None for a grader that only watches the with-context arm, and so counts in no score."""
    options = {key.text: value.text for key, value in node.pairs()}
    kind, weight = options.get("type", ""), values.number(options.get("weight", 1))
    if not kind or weight is None or weight < 0:
        message = f"grader '{name}' needs a 'type', and a 'weight' of 0 or more"
        raise InputError(message, "Correct its front matter.", node.source.path, node.line)
    watches_skill = kind == "tool_used" and options.get("tool") == "Skill"
    if options.get("arm") == "with-only" or (watches_skill and options.get("arm") != "both"):
        return None
    if kind in _JUDGED:
        prose = node["criteria"].field() or body
        if not prose:
            raise InputError(f"grader '{name}' has no rubric", "Write one.", node.source.path, node.line)
        return Criterion(name, prose.text.strip(), weight, prose)
    prose = node["pattern"].field() or node["path"].field() or node["tool"].field() or body
    forbids = options.get("match") == "not_contains" or options.get("exists") == "false" or options.get("max") == "0"
    text = prose.text.strip() if prose else name
    return Criterion(name, text, weight, prose, prohibition=forbids, check=Check(kind, options))
