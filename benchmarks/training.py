"""Fit one network by gradient descent, so that each task's changed rows get the most of its softmax."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from weline_py.retrieval.ranking.network import Network

TASKS_PER_STEP = 24
MEMBERS, WIDTH = 3, 16
RATE = 0.004


@dataclass(frozen=True)
class Example:
    """The rows of one task."""

    values: np.ndarray
    targets: np.ndarray  # Each row's share of the task's changes.
    stands_for: np.ndarray  # A sampled row stands for those that were left out.


def train(inputs: Sequence[str], examples: Sequence[Example], epochs: int, decay: float) -> Network:
    """The mean of a few narrow networks, as one. Wider and deeper ones learn their repositories by heart."""
    examples = [example for example in examples if example.targets.any()]
    hidden, last = zip(
        *(_train_one(len(inputs), examples, epochs, decay, seed) for seed in range(MEMBERS)), strict=True
    )
    return Network(tuple(inputs), np.hstack(hidden), np.concatenate([layer[:-1, 0] for layer in last]) / MEMBERS)


def _train_one(inputs: int, examples: Sequence[Example], epochs: int, decay: float, seed: int) -> list[np.ndarray]:
    """AdamW, with a rate that falls to nothing and with inputs dropped at random."""
    rng = np.random.default_rng(seed)
    sample = np.concatenate([example.values for example in examples[::8]]).astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.1
    layers = [
        np.vstack([rng.normal(0, rows**-0.5, (rows, columns)), np.zeros(columns)]).astype(np.float32)
        for rows, columns in ((inputs, WIDTH), (WIDTH, 1))
    ]
    momenta, variances = [np.zeros_like(layer) for layer in layers], [np.zeros_like(layer) for layer in layers]
    step, steps = 0, epochs * -(-len(examples) // TASKS_PER_STEP)
    for _ in range(epochs):
        order = rng.permutation(len(examples))
        for start in range(0, len(order), TASKS_PER_STEP):
            batch = [examples[at] for at in order[start : start + TASKS_PER_STEP]]
            kept = (rng.random((len(batch), inputs)) > 0.05) / (0.95 * spread)
            values = np.concatenate(
                [(e.values - mean) * k for e, k in zip(batch, kept.astype(np.float32), strict=True)]
            )
            step += 1
            pace = RATE * min(step / 30, 1 - step / (steps + 1))
            for layer, slope, momentum, variance in zip(
                layers, _slopes(layers, values, batch), momenta, variances, strict=True
            ):
                momentum += 0.1 * (slope - momentum)
                variance += 0.01 * (slope**2 - variance)
                layer -= pace * (momentum / (np.sqrt(variance / (1 - 0.99**step)) + 1e-7) + decay * layer)
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return layers


def _slopes(layers: list[np.ndarray], values: np.ndarray, batch: Sequence[Example]) -> list[np.ndarray]:
    activations = [values]
    for layer in layers[:-1]:
        activations.append(np.maximum(activations[-1] @ layer[:-1] + layer[-1], 0))
    counts = [len(example.targets) for example in batch]
    starts, task_of = np.cumsum(counts) - counts, np.repeat(np.arange(len(batch)), counts)
    scores = activations[-1] @ layers[-1][:-1, 0]
    raised = np.exp(scores - np.maximum.reduceat(scores, starts)[task_of]) * np.concatenate(
        [e.stands_for for e in batch]
    )
    targets = np.concatenate([example.targets for example in batch])
    chances = raised * (np.add.reduceat(targets, starts) / np.add.reduceat(raised, starts))[task_of]
    error, slopes = ((chances - targets)[:, None] / len(batch)).astype(np.float32), []
    for layer, activation in zip(layers[::-1], activations[::-1], strict=True):
        slopes.append(np.vstack([activation.T @ error, error.sum(axis=0)]))
        if activation is not values:
            error = (error @ layer[:-1].T) * (activation > 0)
    return slopes[::-1]
