"""The documents that an edit has just made stale. It needs no history: the edit says what it took away."""

from collections.abc import Iterator, Sequence

from weline_py.doc_drift.current_code import CurrentCode, is_changelog_or_plan, is_document
from weline_py.doc_drift.mentions import Mention, mentions_in
from weline_py.doc_drift.parameters import SignatureParameters
from weline_py.doc_drift.ratings import DriftFinding, Rating
from weline_py.editing.loose_ends import LooseEnds
from weline_py.editing.loose_ends.report import Cause
from weline_py.index import Index
from weline_py.words.markdown import one_line

_MOST_LISTED = 8
_MOST_SUBJECTS = 30
_MOST_DOCUMENTS = 40


def made_stale(index: Index, ends: LooseEnds) -> list[Rating]:
    code = CurrentCode(index)
    subjects = [(end.cause, end.subject) for end in ends.found if end.cause != "folder"][:_MOST_SUBJECTS]
    words = {word for cause, subject in subjects for word in _words_for(cause, subject)}
    holders = {path for word in words for path in index.files_with_word(word) if is_document(path)}
    ratings = []
    for path in sorted(path for path in holders if not is_changelog_or_plan(path))[:_MOST_DOCUMENTS]:
        text = code.text_of(path) or ""
        mentions = (one for one in mentions_in(text, words) if _is_about_the_code(one, text))
        findings = tuple(found for one in mentions for found in _findings(code, one, path, subjects))
        if findings:
            ratings.append(Rating(path, findings))
    return ratings


def _words_for(cause: Cause, subject: str) -> list[str]:
    """A line that is about the subject has one of these."""
    if cause in ("moved", "deleted"):
        return subject.split("/")[-1:]
    if cause == "signature":  # A constructor is called by the name of its class.
        return subject.split(".")[-2:]
    return subject.split(".")[-1:]


def _is_about_the_code(mention: Mention, document_text: str) -> bool:
    is_defined_there = mention.kind == "symbol" and mention.is_defined_in(document_text)
    return not (mention.is_historical or is_defined_there)


def stale_lines(ratings: Sequence[Rating]) -> list[str]:
    lines = []
    for state, heading in (("stale", "Documents made stale"), ("suspect", "Documents to check")):
        places = [_place_of(rating) for rating in ratings if rating.state == state]
        if places:
            lines.append(one_line(f"{heading}: {_listed(places)}."))
    return lines


def _place_of(rating: Rating) -> str:
    numbers = dict.fromkeys(str(fault.line) for fault in rating.faults[:20])
    return f"{rating.path}:{','.join(numbers)}"


def _listed(places: list[str]) -> str:
    text = "; ".join(places[:_MOST_LISTED])
    if len(places) > _MOST_LISTED:
        text += f" and {len(places) - _MOST_LISTED} more"
    return text


def _findings(
    code: CurrentCode, mention: Mention, document: str, subjects: Sequence[tuple[Cause, str]]
) -> Iterator[DriftFinding]:
    for cause, subject in subjects:
        if cause in ("moved", "deleted"):
            is_meant = subject in code.places_of(mention, document) or f"/{subject}".endswith(f"/{mention.text}")
            if mention.kind != "symbol" and is_meant and code.path_of(mention, document) is None:
                yield mention.found("stale", "is gone", subject)
        elif mention.kind == "symbol" and mention.name in subject.split("."):
            function = code.called_by(mention)
            given = mention.arguments or ""
            if cause == "removed" and mention.name == subject.rpartition(".")[2]:
                if not code.meant_by(mention) and mention.may_mean("", subject):
                    yield mention.found("stale", "is gone")
            elif cause == "signature" and function and function.symbol.qualified_name == subject:
                parameters = SignatureParameters.of(function)
                if not parameters.take(given):
                    yield mention.found("stale", "has a new signature", function.path)
                elif mention.is_marked and not parameters.are_spelled_by(given):
                    yield mention.found("suspect", "has a new signature", function.path)
