"""The fitted part of the diagnosis: each question is a weighted sum of named signs.

benchmarks/fit_diagnosis.py writes weights.json. Each sign is defined where it is measured.
"""

import json
import os
from math import exp
from operator import mul

Signs = dict[str, float]

with open(os.path.join(os.path.dirname(__file__), "weights.json"), encoding="utf-8") as _file:
    WEIGHTS: dict[str, dict[str, float]] = json.load(_file)


def log_odds(question: str, signs: Signs) -> float:
    weights = WEIGHTS[question]
    return weights["bias"] + sum(map(mul, signs.values(), map(weights.__getitem__, signs)))


def probability(odds: float) -> float:
    return 1 / (1 + exp(-max(odds, -50)))
