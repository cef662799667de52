"""Check on the result that a symbol operation took no other definition with it. This does not trust the span."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from weline_py.editing.failures import Failure, RefusalError
from weline_py.editing.operations.base import SymbolEdit
from weline_py.editing.renaming.rename_clashes import whole_word
from weline_py.editing.splicing.splices import Splice, placed, spliced
from weline_py.errors import ErrorCode
from weline_py.languages import is_code, traits_of
from weline_py.languages.parsing import bare_code, find_grammar, parse_simplified
from weline_py.regions import Source
from weline_py.syntax.brackets import outside_brackets, unpaired_bracket
from weline_py.syntax.checks.sure_faults import unpaired_directive
from weline_py.syntax.model import CALLABLE_KINDS, VALUE_KINDS, Symbol
from weline_py.words.phrases import listed

_WITHOUT_MEMBERS = CALLABLE_KINDS | VALUE_KINDS
_INDENTED_WORD = re.compile(rb"^([ \t]*+)[\w@]", re.MULTILINE)
_BY_TEXT = "If that is meant, use replace_text or replace_range."


def harm_to_neighbours(source: Source, splices: Sequence[Splice]) -> Iterator[Failure]:
    """`splices` are all those of the file."""
    own = [splice for splice in splices if isinstance(splice.operation, SymbolEdit)]
    for splice in own:
        if swallowed := _swallowed(source, splice):
            message = f"The text that it would replace also defines {listed(swallowed)}. {_BY_TEXT}"
            yield Failure(splice.operation, RefusalError(ErrorCode.EDIT_SPAN_UNPROVEN, message))
    if not own:
        return
    others = [splice for splice in splices if not isinstance(splice.operation, SymbolEdit)]
    lost = _lost(source, splices)
    if lost and others:
        meant = _lost(source, others)
        lost = [symbol for symbol in lost if symbol not in meant]
    if lost:
        above = [splice for splice in own if splice.start <= lost[0].name_byte]
        names = listed(source.handle(symbol) for symbol in lost)
        message = (
            f"After it, {source.path} would no longer define {names} as it does now. Check the new text for a "
            f"comment, string or block that stays open, and for its indentation. {_BY_TEXT}"
        )
        blamed = max(above, key=lambda splice: splice.start, default=own[0])
        yield Failure(blamed.operation, RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message))
        return
    grammar = find_grammar(source.language)
    if grammar is None:
        return
    fault = unpaired_directive(grammar, source.data, spliced(source.data, splices))
    if fault and not unpaired_directive(grammar, source.data, spliced(source.data, others)):
        message = f"After it, {fault.message} at {source.path}:{fault.line}. {_BY_TEXT}"
        yield Failure(own[0].operation, RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message))


def _swallowed(source: Source, splice: Splice) -> list[str]:
    """The definitions that stand beside the symbol, yet inside its span, and that the new text lacks."""
    symbol = splice.replaces
    grammar = find_grammar(source.language)
    if symbol is None or symbol.kind not in _WITHOUT_MEMBERS or grammar is None or not grammar.literals.finds_strings:
        return []
    start = _first_line_beside(source, symbol)
    if start is None:
        return []
    tail = source.data[start : symbol.end_byte]
    traits = traits_of(source.language)
    beside = Source(source.path + traits.fragment_extension, traits.fragment_prefix + tail).outline.symbols
    # An old C function declares its parameters there, and a macro after the head reads as a definition.
    defined = [found for found in beside if found.parent is None and found.kind not in ("variable", "property")]
    names = [found.name for found in defined if found.name != symbol.name and not found.name.isupper()]
    return [name for name in names if not whole_word(name).search(splice.text)]


def _first_line_beside(source: Source, symbol: Symbol) -> int | None:
    """Below the name's line, the first that starts outside all brackets and is indented no further."""
    if symbol.end_line <= symbol.name_line:
        return None
    first = source.line_starts[symbol.start_line - 1]
    code = bare_code(source.language, source.data).code[first : symbol.end_byte]
    if unpaired_bracket(code) is None:
        code = outside_brackets(code)
    name_line = source.line_text(symbol.name_line)
    indent = len(name_line) - len(name_line.lstrip(" \t"))
    for line in _INDENTED_WORD.finditer(code, source.line_starts[symbol.name_line] - first):
        if len(line[1]) <= indent:
            return first + line.start()
    return None


def _lost(old: Source, splices: Sequence[Splice]) -> list[Symbol]:
    """Symbols that no splice touches, but that the new file lacks, or has inside something else."""
    new = Source(old.path, spliced(old.data, splices))
    by_offset = {symbol.name_byte: symbol for symbol in new.outline.symbols}
    positions = list(placed(splices))
    starts = [splice.start for splice, _ in positions]
    by_indentation = traits_of(old.language).nests_by_indentation
    lost = {}
    kept: dict[int, Symbol] = {}
    for position, symbol in enumerate(old.outline.symbols):
        offset = symbol.name_byte
        if before := bisect_right(starts, offset):
            splice, new_start = positions[before - 1]
            if offset < splice.end:
                continue
            offset += new_start + len(splice.text) - splice.end
        now = by_offset.get(offset)
        if now is None or (_is_in_function(new, now) and not _is_in_function(old, symbol)):
            lost[symbol] = offset
            continue
        kept[position] = now
        # Elsewhere a plan may mean to put braces around a symbol.
        if by_indentation and symbol.parent in kept and _parent_of(new, now) != kept[symbol.parent]:
            lost[symbol] = offset
    if not lost or not is_code(old.language) or (_parses(old) and _parses(new)):
        return list(lost)
    # The grammar may be at fault, so only those count that have become part of a comment or a string.
    code = bare_code(old.language, new.data).code
    return [symbol for symbol, offset in lost.items() if code[offset] in b' "' and symbol.kind != "macro"]


def _is_in_function(source: Source, symbol: Symbol) -> bool:
    parent = _parent_of(source, symbol)
    return parent is not None and parent.kind in CALLABLE_KINDS


def _parent_of(source: Source, symbol: Symbol) -> Symbol | None:
    if symbol.parent is None:
        return None
    return source.outline.symbols[symbol.parent]


def _parses(source: Source) -> bool:
    parsed = parse_simplified(source.path, source.data)
    return parsed is not None and not parsed.has_errors
