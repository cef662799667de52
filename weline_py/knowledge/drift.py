"""Rate documents against the code."""

import re

from weline_py.index import Index
from weline_py.knowledge.judging import Judge
from weline_py.knowledge.mentions import mentions_in
from weline_py.knowledge.present import Present, tells_of_another_time
from weline_py.knowledge.ratings import Finding, Rating
from weline_py.workspace.folders import ignored_among, not_checked_out

_CONFLICT = re.compile(r"(?m)^<{7} .*\n(?:(?!<{7} ).*\n)*?={7}\r?\n(?:(?!<{7} ).*\n)*?>{7} ")


def rate(index: Index, documents: list[str]) -> list[Rating]:
    present = Present(index)
    texts = {path: None if tells_of_another_time(path) else present.text_of(path) for path in documents}
    mentions = {path: list(mentions_in(text)) for path, text in texts.items() if text}
    judge, ratings = Judge(present, texts, [one for some in mentions.values() for one in some]), []
    for path, text in texts.items():
        found = (judge.of(mention, path) for mention in mentions.get(path, ()))
        findings = {(one.line, one.subject): one for one in found if one}
        # Markers in a fence are an example of a conflict.
        if text and (clash := _CONFLICT.search(text)) and not text.count("```", 0, clash.start()) % 2:
            findings[0, ""] = Finding(
                text.count("\n", 0, clash.start()) + 1, "conflict", "<<<<<<<", "is an unresolved merge"
            )
        note = (
            "It tells of another time."
            if tells_of_another_time(path)
            else "It is generated, or cannot be read."
            if text is None
            else ""
        )
        ratings.append(Rating(path, tuple(sorted(findings.values(), key=lambda one: one.line)), note))
    missing = {one.code_path for rating in ratings for one in rating.faults if one.code_path}
    # A document may name what a build makes, or what this checkout lacks.
    built = ignored_among(index.workspace.root, missing) | (missing & not_checked_out(index.workspace.root))
    return [Rating(one.path, tuple(f for f in one.findings if f.code_path not in built), one.note) for one in ratings]
