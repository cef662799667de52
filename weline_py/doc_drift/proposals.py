"""Have an isolated Codex propose new text for the sections that have drifted. The result is a plan, and no write."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from weline_py.doc_drift.ratings import Rating
from weline_py.index import Index
from weline_py.learning.providers.model import Model
from weline_py.learning.providers.shapes import Strict
from weline_py.redaction import MASK, redact
from weline_py.regions import Region, Source, shown_guard

_INSTRUCTIONS = """\
These sections of a module's documents name code that has changed. For each that you can correct from the findings and
the signatures given, return its whole new text, heading included, and change no more than you must. Copy path and
heading as they are given. source_refs are the paths of the code that you relied on."""
_MOST_SIGNATURES = 60


class SectionUpdate(Strict):
    kind: Literal["replace_document_section"]
    path: str
    heading: str
    replacement: str
    source_refs: list[str]


class DocSync(Strict):
    schema_version: Literal["doc-sync.v1"]
    summary: str
    rationale: list[str]
    operations: list[SectionUpdate] = Field(max_length=100)


def propose(model: Model, index: Index, ratings: Sequence[Rating], task: str) -> tuple[DocSync, dict[str, Any]] | None:
    """The answer, and the edit plan that it amounts to. None when no section has drifted."""
    sections: dict[tuple[str, str], Region] = {}
    shown = []
    code: dict[str, list[str]] = {}
    room = model.most_characters * 0.8
    for rating in ratings:
        for heading, region in _drifted_sections(index, rating).items():
            faults = [one for one in rating.faults if region.start_line <= one.line <= region.end_line]
            signatures = {
                one.code_path: _signatures(index, one.code_path) for one in faults if one.code_path not in code
            }
            entry = {
                "path": rating.path,
                "heading": heading,
                "text": region.content,
                "findings": [f"{one.subject} {one.reason}" for one in faults],
            }
            size = len(repr([entry, signatures]))
            # A section with a secret is not sent, since its masked form would come back.
            if size <= room and redact(repr(entry), size) == repr(entry):
                sections[rating.path, heading] = region
                code |= signatures
                room -= size
                shown.append(entry)
    if not shown:
        return None

    def keeps_to_the_sections(answer: DocSync) -> None:
        for one in answer.operations:
            if (one.path, one.heading) not in sections or set(one.source_refs) - code.keys() or MASK in one.replacement:
                raise ValueError("It named a section or a source that it was not given.")

    answer = model.ask(
        "documents",
        _INSTRUCTIONS,
        {"task": redact(task), "sections": shown, "code": code},
        DocSync,
        keeps_to_the_sections,
    )
    operations = [
        one.model_dump(exclude={"source_refs"})
        | {"expected_digest": shown_guard(sections[one.path, one.heading].digest or "")}
        for one in answer.operations
    ]
    return answer, {"operations": operations}


def _drifted_sections(index: Index, rating: Rating) -> dict[str, Region]:
    """The innermost that holds each fault, unless that is inside another of them."""
    if not rating.faults:
        return {}
    source = Source(rating.path, index.read(rating.path) or b"")
    sections = [symbol for symbol in source.outline.symbols if symbol.kind == "section"]
    chosen = set()
    for fault in rating.faults:
        around = [section for section in sections if section.start_line <= fault.line <= section.end_line]
        if around:
            chosen.add(around[-1])
    outer = (one for one in chosen if not any(other.start_line < one.start_line <= other.end_line for other in chosen))
    return {source.handle(one): source.symbol_region(one) for one in sorted(outer, key=lambda one: one.start_line)}


def _signatures(index: Index, path: str) -> list[str]:
    outline = index.outline(path)
    symbols = outline.symbols if outline else ()
    return [redact(symbol.signature) for symbol in symbols[:_MOST_SIGNATURES]]
