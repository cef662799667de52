"""Refuse a rename that would leave broken code, judged with the rest of its plan."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.rename_symbol import RenameSymbol
from weline_py.editing.snapshot import Snapshot
from weline_py.editing.splicing.splices import Splice, placed, spliced
from weline_py.errors import ErrorCode
from weline_py.graph import Collision, Occurrence
from weline_py.languages import title_of, traits_of
from weline_py.regions import Source
from weline_py.syntax.model import Symbol
from weline_py.words.phrases import listed


@dataclass(frozen=True)
class Renaming:
    operation: RenameSymbol
    source: Source
    symbol: Symbol
    new_name: str
    splices: dict[str, list[Splice]]
    collisions: Sequence[Collision]  # In the files as they are before the plan.
    notes: Sequence[str]
    moves: Mapping[str, str]  # The new path of each file that is found by the name.


def whole_word(name: str) -> re.Pattern[bytes]:
    word = re.escape(name.encode())
    # A pattern that starts with its literal is found many times faster than one that starts by looking behind.
    return re.compile(rb"%b(?<![\w\x80-\xff]%b)(?![\w\x80-\xff])" % (word, word))


def refuse_half_rename(old: str, new: str, place: Occurrence, rewriting: Splice) -> None:
    if place.certain and whole_word(old).search(rewriting.text) and not whole_word(new).search(rewriting.text):
        raise RefusalError(
            ErrorCode.EDIT_PLAN_CONFLICT,
            f"{rewriting.operation.label} rewrites {place.path}:{place.line}, and its text still says `{old}`. "
            f"A rename leaves new text alone: write `{new}` there.",
        )


def refuse_lower_case(
    source: Source, old: str, new: str, places: Sequence[Occurrence], data: Mapping[str, bytes]
) -> None:
    """In Go and in JSX, a name's first letter is part of its meaning."""
    if not old[0].isupper() or new[0].isupper():
        return
    exports_by_capital = traits_of(source.language).exports_by_capital
    for place in places:
        where = f"{place.path}:{place.line}"
        if exports_by_capital and posixpath.dirname(place.path) != posixpath.dirname(source.path):
            message = f"{title_of(source.language)} would not export `{new}`, but {where} uses it."
            raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message)
        if data[place.path].endswith((b"</", b" <", b"(<", b"><"), 0, place.start_byte) and place.path.endswith("sx"):
            raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, f"JSX would read <{new}> at {where} as an HTML tag.")


def refuse_collisions(
    renaming: Renaming, splices: Mapping[str, Sequence[Splice]], deleted: set[str], snapshot: Snapshot
) -> None:
    """`splices` are those of the whole plan, which can both free a name and take it."""
    word = whole_word(renaming.new_name)

    def stays(found: Collision) -> bool:
        if found.path not in splices:
            return found.path not in deleted
        source = snapshot.source(found.path)
        matches = list(word.finditer(source.data, *source.line_span(found.line, found.line)))
        return not matches or not all(any(s.start <= m.start() < s.end for s in splices[found.path]) for m in matches)

    rivals = [f"{found.what} at {found.path}:{found.line}" for found in renaming.collisions if stays(found)]
    if not rivals and _gains_a_namesake(renaming, splices.get(renaming.source.path, ())):
        rivals = ["a symbol that this plan also gives that name"]
    if rivals:
        message = f"`{renaming.new_name}` would clash with {listed(rivals, 6)}. Choose another name."
        raise RefusalError(ErrorCode.EDIT_RENAME_COLLISION, message)


def _gains_a_namesake(renaming: Renaming, splices: Sequence[Splice]) -> bool:
    old = renaming.source
    own = renaming.symbol
    offset = next((at for splice, at in placed(splices) if splice.start == own.name_byte < splice.end), None)
    symbols = Source(old.path, spliced(old.data, splices)).outline.symbols
    renamed = next((symbol for symbol in symbols if symbol.name_byte == offset), None)
    return renamed is not None and _namesakes(symbols, renamed) > _namesakes(old.outline.symbols, own)


def _namesakes(symbols: Sequence[Symbol], one: Symbol) -> int:
    return sum(
        (s.parent, s.qualified_name, s.kind == "property") == (one.parent, one.qualified_name, one.kind == "property")
        for s in symbols
    )
