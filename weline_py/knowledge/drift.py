"""Rate documents against the code."""

from collections.abc import Collection

from weline_py.index import Index
from weline_py.knowledge.judging import Judge
from weline_py.knowledge.mentions import conflict_line, mentions_in
from weline_py.knowledge.present import Present, tells_of_another_time
from weline_py.knowledge.ratings import Finding, Rating
from weline_py.workspace.folders import ignored_among, not_checked_out


def rate(index: Index, documents: list[str], named: Collection[str] = ()) -> list[Rating]:
    """A document that is `named` is checked even if it is a changelog."""
    present = Present(index)
    skipped = {path: "tells of another time" for path in documents if tells_of_another_time(path) and path not in named}
    texts = {path: text for path in documents if path not in skipped and (text := present.text_of(path)) is not None}
    mentions = {path: list(mentions_in(text)) for path, text in texts.items()}
    judge, findings = Judge(present, texts, [one for some in mentions.values() for one in some]), {}
    for path, text in texts.items():
        judged = (judge.of(mention, path) for mention in mentions[path])
        clash = (
            [Finding(line, "conflict", "<<<<<<<", "is an unresolved merge")] if (line := conflict_line(text)) else []
        )
        findings[path] = [*clash, *{(one.line, one.subject): one for one in judged if one}.values()]
    missing = {one.code_path for some in findings.values() for one in some if one.state != "fresh"} - {""}
    # A document may name what a build makes, or what this checkout lacks.
    excused = ignored_among(index.workspace.root, missing) | (missing & not_checked_out(index.workspace.root))
    return [
        Rating(path, tuple(one for one in findings[path] if one.code_path not in excused))
        if path in findings
        else Rating(path, note=skipped.get(path, "is generated, or cannot be read"))
        for path in documents
    ]
