"""Fit the weights that choose a patch's edit. They build on the diagnosis, so run this after fit_diagnosis.py.

    python benchmarks/fit_patches.py

Needs ../shared. To measure the patches, have a reader judge those that sample_patches.py draws.
"""

import argparse
import json
import tempfile

import labelled
from regression import Examples, store

from tilecurate.evidence import scoring
from tilecurate.evidence.reading import Reading
from tilecurate.patches import pairing, rules, selection
from tilecurate.patches.cuts import Cutter
from tilecurate.text.terms import words

# A rule that only needs rewording is the right choice, and one that any agent follows is nearly harmless.
RATINGS = {
    "merge": (True, 1),
    "reword": (True, 0.4),
    "common": (False, 0.4),
    "no-occasion": (False, 1),
    "no-rule": (False, 1),
}


def add_replacements(questions, each, rated):
    ratings = {(path, start, number): rest for path, rows in rated["rules"].items() for start, number, *rest in rows}
    for candidate in pairing.candidates(Reading(each.case, each.case.demands)):
        rule, passage = candidate.rule, candidate.rule.passage
        rating, *target = ratings.get(
            (passage.document.source.path, passage.start, rules.rules_in(passage).index(rule)), [None]
        )
        if rating:
            is_wanted, weight = RATINGS[rating]
            questions["replacement"].add(candidate.signs, is_wanted, each, weight)
        for at, demand in enumerate(each.case.demands if target else []):
            can_go = at in target or at not in rated["keep"]
            weight = 0.6 if at in target else 0.2 if can_go else 0.3
            questions["expendable"].add(pairing.expendable_signs(each.case, rule, demand), can_go, each, weight)


def add_listed_replacements(questions, each):
    """These tiles are short enough for a label to list every good replacement."""
    wanted = [rule["quote"] for rule in each.label["prescriptions"]]
    for candidate in pairing.candidates(Reading(each.case, each.case.demands)):
        said = words(candidate.rule.text)
        is_wanted = any(2 * len(said & words(quote)) > len(words(quote)) for quote in wanted)
        questions["replacement"].add(candidate.signs, is_wanted, each)


def places(text, pieces):
    """The offsets of the letters of each piece."""
    starts = ((text.find(piece), piece) for piece in pieces)
    return {start + at for start, piece in starts if start >= 0 for at, letter in enumerate(piece) if letter.isalnum()}


def add_cuts(questions, each):
    reading, text = Reading(each.case, each.case.demands), each.case.task.field.text
    if not reading.leaks or reading.leaks[0].statement.part == "input":
        return
    leak, added = places(text, each.label["leak_quotes"]), places(text, each.added or [])
    cutter = Cutter(reading)
    trust = 1 if added else 0.4  # a task as published often leaks in more places than are quoted
    for statement, signs in selection.cut_signs(reading).items():
        letters = {at for at in range(statement.start, statement.end) if text[at].isalnum()}
        leaks = len(letters & leak) > 5
        if leaks or 2 * len(letters & added) < len(letters):
            questions["cut"].add(signs, leaks, each, 1 if leaks else trust)
        for cut in cutter.cuts(statement) if leaks and statement.block.kind != "code" else []:
            removed = removed_letters(statement, cut.left) & letters
            is_right = len((letters & leak) - removed) <= 12 and len(removed - leak - added) <= 20
            questions["clause"].add(cut.signs, is_right, each, trust)


def removed_letters(statement, left):
    pairs = zip(statement.text, left, strict=False)
    start = statement.start + next((at for at, (old, new) in enumerate(pairs) if old != new), len(left))
    return set(range(start, start + len(statement.text) - len(left) + 1))


def examples(cases):
    lines = (labelled.HERE / "cases" / "rated-rules.jsonl").read_text().splitlines()
    rated = {row["id"]: row for row in map(json.loads, lines)}
    questions = {name: Examples(10) for name in ("replacement", "expendable", "cut", "clause")}
    for each in cases:
        if each.label["id"] in rated:
            add_replacements(questions, each, rated[each.label["id"]])
        elif each.expect == "generic-criteria" and each.source == "textbook":
            add_listed_replacements(questions, each)
        elif each.expect == "task-leak":
            add_cuts(questions, each)
    return questions


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scratch", help="keep the built cases here, to save time on the next call")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        questions = examples(labelled.load(args.scratch or scratch))
    scoring.WEIGHTS.update({name: question.fit() for name, question in questions.items()})
    store()


if __name__ == "__main__":
    main()
