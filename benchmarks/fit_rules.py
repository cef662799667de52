"""Fit the weights by which a sentence is judged a lasting rule, and print how they do on sentences left out.

python -m benchmarks.fit_rules benchmarks/data/prompts-training-*.tsv
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from weline_py.learning.finding.likelihood import WEIGHTS_FILE, features_of
from weline_py.learning.finding.sentences import without_quotes

_FOLDS, _FEWEST, _PENALTY, _STEPS = 5, 3, 0.5, 600


def fit(table: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Logistic regression, by gradient descent with momentum."""
    weights = velocity = np.zeros(table.shape[1], np.float32)
    for _ in range(_STEPS):
        errors = 1 / (1 + np.exp(-table @ weights)) - labels
        velocity = 0.95 * velocity - (table.T @ errors + _PENALTY * weights) / len(labels)
        weights = weights + velocity
    return weights


def main() -> None:
    rows = [line.split("\t") for path in sys.argv[1:] for line in Path(path).read_text("utf-8").splitlines()]
    found = [features_of(without_quotes(sentence).lower()) for _, sentence in rows]
    names = sorted(name for name, count in Counter(name for one in found for name in one).items() if count >= _FEWEST)
    table = np.array([[name in one for name in names] for one in found], np.float32)
    labels, folds = np.array([label == "rule" for label, _ in rows], np.float32), np.arange(len(rows)) // 20 % _FOLDS
    scores = np.zeros(len(rows))
    for fold in range(_FOLDS):
        scores[folds == fold] = table[folds == fold] @ fit(table[folds != fold], labels[folds != fold])
    for least in (0, 0.5, 1, 1.5, 2):
        kept = labels[scores > least]
        print(f"Above {least}: precision {kept.mean():.1%}, found {kept.sum() / labels.sum():.1%}")
    weights = {
        name: round(float(one), 2) for name, one in zip(names, fit(table, labels), strict=True) if abs(one) > 0.05
    }
    WEIGHTS_FILE.write_text(json.dumps(weights, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
