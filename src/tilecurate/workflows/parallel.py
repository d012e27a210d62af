"""Sharing a long list of work between the machine's cores.

Forked workers inherit everything that has been read, so nothing is copied to them and nothing is imported
twice. `multiprocessing` takes longer to start than a suite of 200 scenarios takes to diagnose.
"""

import os
import pickle
import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_LEAST_SHARE = 24
_MOST_WORKERS = 4


def in_shares(work: Callable[[list[T]], R], things: list[T]) -> list[R]:
    """The results of `work` on consecutive shares of `things`, in order. It must change nothing needed later."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    count = max(1, min(cores, _MOST_WORKERS, len(things) // _LEAST_SHARE))
    first, *others = (things[n * len(things) // count : (n + 1) * len(things) // count] for n in range(count))
    workers = [_start(work, share) for share in others]
    results = [work(first)]
    for share, (process, pipe) in zip(others, workers, strict=True):
        with open(pipe, "rb") as stream:
            sent = stream.read()
        # Doing a failed share again here raises its error where it can be reported.
        results.append(work(share) if os.waitpid(process, 0)[1] else pickle.loads(sent))
    return results


def _start(work: Callable[[list[T]], R], share: list[T]) -> tuple[int, int]:
    pipe, writer = os.pipe()
    if process := os.fork():
        os.close(writer)
        return process, pipe
    try:
        os.close(pipe)
        with open(writer, "wb") as stream:
            pickle.dump(work(share), stream)
        os._exit(0)
    finally:
        os._exit(1)
