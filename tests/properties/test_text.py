"""Parsers and edits on seeded random input."""

import copy
import json
import random
import re
import subprocess

import pytest
from support.tiles import HEALTHY, tessl_run

from tilecurate.errors import InputError
from tilecurate.patches.prose import Draft
from tilecurate.reports.data import diagnosed
from tilecurate.text.display import markdown, one_line
from tilecurate.text.fields import JsonField
from tilecurate.text.json_source import JsonSource
from tilecurate.text.markdown import blocks, sentences
from tilecurate.text.source import spliced
from tilecurate.vcs.branch_names import safe_names
from tilecurate.workflows.inputs import Request, load

PIECES = [
    "word",
    "Next.",
    " ",
    " ",
    "\n",
    "\n\n",
    "# ",
    "- ",
    "1. ",
    "> ",
    "```",
    "|",
    "`",
    '"',
    "\\",
    "é",
    "😀",
    "\u2028",
    "\x1b",
]
PIECES += ["=== FILE: a.py ===", "---", "(", ")", "..", "/", "@{", "<b>", ".lock", "~", "*"]
ODD_VALUES = [None, True, -1, 1e308, "", "x", "NaN", [], {}, [None], [[]], {"a": None}]


def noise(rng, most=40):
    return "".join(rng.choices(PIECES, k=rng.randint(1, most)))


def applied(text, edits):
    return json.loads(spliced(text, [edit.splice for edit in edits]))


def test_blocks_and_sentences_are_in_order_and_never_overlap():
    rng = random.Random(0)
    for _ in range(2000):
        text = noise(rng)
        edges = [edge for block in blocks(text) for part in sentences(text, block.start, block.end) for edge in part]
        assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])


def test_a_json_edit_changes_its_value_and_nothing_else():
    rng = random.Random(0)
    for _ in range(500):
        items = [{"text": noise(rng, 8), "n": [rng.random()]} for _ in range(rng.randint(1, 5))]
        text = json.dumps({"list": items}, indent=rng.choice([None, 2, "\t"]), ensure_ascii=rng.random() < 0.5)
        source, at, new = JsonSource("f", text), rng.randrange(len(items)), noise(rng, 8)
        expected = [item | {"text": new} if n == at else item for n, item in enumerate(items)]
        assert applied(text, [source.replace(("list", at, "text"), new)]) == {"list": expected}

        gone = set(rng.sample(range(len(items)), rng.randint(1, len(items))))
        assert applied(text, source.remove(("list",), gone)) == {
            "list": [each for n, each in enumerate(items) if n not in gone]
        }

        value = items[at]["text"]
        start, end = sorted(rng.choices(range(len(value) + 1), k=2))
        span = JsonField(source, ("list", at, "text"), value).span(start, end)
        assert json.loads(f'"{span.quote}"') == value[start:end]
        assert span.quote in text.split("\n")[span.line - 1]


def test_dropping_items_keeps_the_rest_in_order_and_numbered():
    rng = random.Random(0)
    for _ in range(300):
        names, gap = [f"Item {chr(65 + n)}." for n in range(rng.randint(2, 12))], rng.choice(["\n", "\n\n"])

        def listing(kept, gap=gap):
            return "Before.\n\n" + gap.join(f"{n}. {name}" for n, name in enumerate(kept, 1)) + "\n\nAfter.\n"

        draft, gone = Draft(listing(names)), rng.sample(names, rng.randint(1, len(names) - 1))
        for block in draft.blocks:
            if draft.text[block.start : block.end] in gone:
                draft.drop(block)
        assert draft.result() == listing([name for name in names if name not in gone])


def test_shown_text_cannot_act():
    rng = random.Random(0)
    for _ in range(2000):
        text = noise(rng)
        assert one_line(text).isprintable()
        assert not re.search(r"[<>|`*]", re.sub(r"\\.", "", markdown(text)))


def test_any_names_make_distinct_branches_that_git_accepts(tmp_path):
    rng = random.Random(0)
    names = list({noise(rng, 4) for _ in range(400)})
    safe = safe_names(names)
    assert len({each.casefold() for each in safe.values()}) == len(names)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    blob = subprocess.check_output(["git", "hash-object", "-w", "--stdin"], input="", text=True, cwd=tmp_path).strip()
    feed = "".join(f"create refs/tags/{each} {blob}\n" for each in safe.values())
    subprocess.run(["git", "update-ref", "--stdin"], input=feed, text=True, cwd=tmp_path, check=True)


def damaged(document, rng):
    """With one value, anywhere in it, replaced by something of another kind."""
    holder = document = copy.deepcopy(document)
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not isinstance(holder[key], dict | list) or not holder[key] or rng.random() < 0.15:
            holder[key] = rng.choice(ODD_VALUES)
            return document
        holder = holder[key]


@pytest.mark.parametrize(
    "name", ["results.json", "evals/evals.json", f"evals/{HEALTHY}/criteria.json", "evals/results/a.json"]
)
def test_a_damaged_file_gives_a_message_or_scores_in_range(make_tile, name):
    tile, rng = make_tile(HEALTHY), random.Random(name)
    graded = {"score": 1, "costUsd": 1, "graders": [{"name": "g", "passed": True, "weight": 1, "explanation": "e"}]}
    tile.write("results.json", tessl_run(tile.tessl_scenario(HEALTHY, [10], [90]), arms=[{"label": "baseline"}]))
    tile.write(
        "evals/evals.json", {"evals": [{"id": 1, "prompt": "Go.", "files": ["a"], "assertions": [{"text": "A"}]}]}
    )
    tile.write(
        "evals/results/a.json", {"suite": {}, "cases": [{"name": "c", "arms": {"with": [graded], "without": [graded]}}]}
    )
    sound, lifts = json.loads(tile.read(name)), []
    for _ in range(200):
        tile.write(name, damaged(sound, rng))
        try:
            lifts += [row["lift"] for row in diagnosed(load(Request(str(tile)))) if row["lift"]]
        except InputError as error:
            assert error.problem.path
    assert lifts
    assert all(0 <= lift[arm] <= 100 for lift in lifts for arm in ("baseline", "with_context"))
