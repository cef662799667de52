"""The documents that an edit has just made stale. It needs no history: the edit says what it took away."""

from collections.abc import Iterator, Sequence

from weline_py.editing.loose_ends import LooseEnds
from weline_py.editing.loose_ends.report import Cause
from weline_py.index import Index
from weline_py.knowledge.mentions import Mention, mentions_in
from weline_py.knowledge.parameters import Parameters
from weline_py.knowledge.present import Present, is_document, tells_of_another_time
from weline_py.knowledge.ratings import Finding, Rating, State

_MOST_SUBJECTS, _MOST_DOCUMENTS = 30, 40


def made_stale(index: Index, ends: LooseEnds) -> list[Rating]:
    present = Present(index)
    subjects = [(end.cause, end.subject) for end in ends.found if end.cause != "folder"][:_MOST_SUBJECTS]
    words = {subject.rpartition("/" if cause in ("moved", "deleted") else ".")[2] for cause, subject in subjects}
    holders = {path for word in words for path in index.files_with_word(word) if is_document(path)}
    ratings = []
    for path in sorted(path for path in holders if not tells_of_another_time(path))[:_MOST_DOCUMENTS]:
        mentions = (one for one in mentions_in(present.text_of(path) or "", words) if not one.is_historical)
        if findings := tuple(found for one in mentions for found in _findings(present, one, path, subjects)):
            ratings.append(Rating(path, findings))
    return ratings


def _findings(
    present: Present, mention: Mention, document: str, subjects: Sequence[tuple[Cause, str]]
) -> Iterator[Finding]:
    for cause, subject in subjects:
        if cause in ("moved", "deleted"):
            is_meant = subject in present.places_of(mention, document) or f"/{subject}".endswith(f"/{mention.text}")
            if mention.kind != "symbol" and is_meant and present.path_of(mention, document) is None:
                yield Finding(mention.line, "stale", mention.text, "is gone", subject)
        elif mention.kind == "symbol" and mention.name == subject.rpartition(".")[2]:
            meant, owner, given = present.meant_by(mention), "".join(mention.parts[-2:-1]), mention.arguments or ""
            if cause == "removed" and not meant and (not owner[:1].isupper() or owner in subject.split(".")):
                yield Finding(mention.line, "stale", mention.text, "is gone")
            elif cause == "signature" and [one.symbol.qualified_name for one in meant] == [subject]:
                parameters = Parameters.of(meant[0])
                is_list = mention.is_marked and given.replace(",", "").replace(" ", "").replace("$", "").isidentifier()
                state: State = "stale" if parameters.is_whole and (is_list or not parameters.take(given)) else "suspect"
                if not parameters.are_spelled_by(given):
                    yield Finding(mention.line, state, mention.text, "has a new signature", meant[0].path)
