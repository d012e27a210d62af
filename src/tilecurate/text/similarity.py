"""Finding near-identical sets of terms without comparing every pair."""

from collections import defaultdict
from heapq import nsmallest
from typing import TypeVar
from zlib import crc32

from tilecurate.text.terms import Terms

T = TypeVar("T")
_SKETCH = 6
_COMPARED = 4


def overlap(one: Terms, other: Terms) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if shared else 0


def look_alikes(sets: dict[T, Terms], least: float) -> list[tuple[T, T]]:
    """Pairs of (later, earlier) that overlap by `least` or more.

    Two sets that alike almost surely share one of their few lowest-hashing terms, or a pair of them,
    so only sets that do are compared.
    """
    buckets: dict[tuple[int, ...], list[T]] = defaultdict(list)
    found: list[tuple[T, T]] = []
    for key, terms in sets.items():
        lowest = nsmallest(_SKETCH, (crc32(term.encode(errors="replace")) for term in terms))
        marks = [(one, other) for one in lowest for other in lowest if one <= other]
        earlier = dict.fromkeys(other for mark in marks for other in buckets[mark])
        found += [(key, other) for other in earlier if overlap(terms, sets[other]) >= least]
        for mark in marks:
            if len(buckets[mark]) < _COMPARED:
                buckets[mark].append(key)
    return found
