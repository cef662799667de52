"""How much a sentence reads like a lasting rule: a weighted sum over its cues, words and pairs of words."""

import json
import re
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path

from weline_py.learning.finding import cues

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_TOKEN = re.compile(r"[a-z][a-z']*|\d+|\S")


def log_odds(sentence: str) -> float:
    """`sentence` is in lower case, with its quotations masked."""
    return sum(_weights().get(feature, 0) for feature in features_of(sentence))


def features_of(sentence: str) -> set[str]:
    found = [name for name, cue in vars(cues).items() if isinstance(cue, re.Pattern) and cue.search(sentence)]
    tokens = ["^", *("0" if token.isdigit() else token for token in _TOKEN.findall(sentence.rstrip(".。!！"))), "$"]
    # Rules speak of plurals, and reports in the past tense.
    shapes = [next((f"-{end}" for end in ("ss", "s", "ed", "ing") if t[3:].endswith(end)), t) for t in tokens]
    pairs = (*combinations(found, 2), *pairwise(tokens), *pairwise(shapes))
    return {*found, *tokens, *shapes, *map(" ".join, pairs)} - {"$"}


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS_FILE.read_text("utf-8")))
