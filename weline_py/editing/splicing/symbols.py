"""Replace a symbol or a section, or insert beside one."""

import re

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.base import SymbolEdit
from weline_py.editing.operations.replace_document_section import ReplaceDocumentSection
from weline_py.editing.splicing.indentation import indented_like
from weline_py.editing.splicing.lines import (
    blank_lines,
    fitted,
    lines_inserted_above,
    without_blank_edges,
)
from weline_py.editing.splicing.ranges import replace_bytes
from weline_py.editing.splicing.splices import Splice
from weline_py.editing.splicing.targets import find_target
from weline_py.errors import ErrorCode
from weline_py.languages import traits_of
from weline_py.regions import Source
from weline_py.syntax.model import VALUE_KINDS, Symbol

# A last line that belongs to the declaration below it: a decorator, an attribute or a comment.
_LEADS_IN = re.compile(rb"[ \t]*(?:@[\w.]+(?:\(.*\))?|#(?![a-z]).*|//.*|/?\*.*\*/|\*/|\[\w.*\])[ \t]*")
_DOCSTRING = re.compile(rb""":[ \t]*\r?\n\s*[rRuU]?(?:"{3}|'{3})""")
_HEADING = re.compile(rb"\A\s*#|(?m:^[=~^*+-]{3,}\s*$)")


def replace_symbol(operation: SymbolEdit, source: Source) -> list[Splice]:
    """Preambles and the blank lines around a deletion are dealt with later, for the whole file at once."""
    symbol = find_target(operation, source, needs_digest=True)
    text, note = _new_text(operation, source, symbol)
    start = symbol.start_byte
    end = symbol.end_byte
    if not text and _shares_declaration(source, symbol):
        message = f"{source.handle(symbol)} is declared together with other names. Remove it with replace_text."
        raise RefusalError(
            ErrorCode.EDIT_NOT_APPLICABLE, message, [source.lines_region(symbol.start_line, symbol.end_line)]
        )
    if symbol.kind == "section" and text and symbol.name.encode() not in text and not _HEADING.search(text):
        note = f"dropped of {source.handle(symbol)}: its heading"
    # A docstring is part of the body, so it is the replacement's to give.
    had_docstring = traits_of(source.language).has_docstrings and _has_docstring(source.data[start:end])
    if had_docstring and text and not _has_docstring(text):
        note = "; ".join(filter(None, [note, f"dropped of {source.handle(symbol)}: docstring"]))
    return [Splice(operation, start, end, fitted(text, source.data, start, end), replaces=symbol, note=note)]


def replace_section(operation: ReplaceDocumentSection, source: Source) -> list[Splice]:
    if operation.start_byte is None or operation.end_byte is None:
        return replace_symbol(operation, source)
    if not operation.expected_digest:
        raise RefusalError(ErrorCode.EDIT_DIGEST_REQUIRED, "Replacing a section needs expected_digest.")
    return [replace_bytes(operation, source, operation.start_byte, operation.end_byte)]


def insert_before(operation: SymbolEdit, source: Source) -> list[Splice]:
    symbol = find_target(operation, source)
    text, note = _new_text(operation, source, symbol)
    offset = symbol.start_byte
    leads_in = symbol.kind != "section" and _LEADS_IN.fullmatch(text.rpartition(b"\n")[2])
    text += b"\n" if leads_in else b"\n" + _gap(source, symbol, text)
    if offset != source.line_starts[symbol.start_line - 1]:
        text = b"\n" + text
    text = fitted(text, source.data, offset, offset)
    return [Splice(operation, offset, offset, text, rank=1 + _depth(source, symbol), note=note)]


def insert_after(operation: SymbolEdit, source: Source) -> list[Splice]:
    symbol = find_target(operation, source)
    text, note = _new_text(operation, source, symbol)
    offset = symbol.end_byte
    if offset == source.line_span(symbol.end_line, symbol.end_line)[1]:
        offset, text = lines_inserted_above(source, symbol.end_line + 1, _gap(source, symbol, text) + text)
    else:
        text = fitted(b"\n" + text + b"\n", source.data, offset, offset)
    # Where a method and its class end together, what follows the method comes first.
    return [Splice(operation, offset, offset, text, rank=-1 - _depth(source, symbol), note=note)]


def _new_text(operation: SymbolEdit, source: Source, symbol: Symbol) -> tuple[bytes, str]:
    if not operation.replacement.strip():
        return b"", ""
    given = without_blank_edges(operation.replacement.encode())
    text = given if symbol.kind == "section" else indented_like(symbol, source, given)
    if text == given:
        return text, ""
    return text, f"indented the new text like {source.handle(symbol)}"


def _shares_declaration(source: Source, symbol: Symbol) -> bool:
    start, end = source.line_span(symbol.start_line, symbol.end_line)
    before = source.data[start : symbol.start_byte].rstrip()
    after = source.data[symbol.end_byte : end].lstrip()
    return symbol.kind in VALUE_KINDS and (before.endswith(b",") or after.startswith(b","))


def _has_docstring(code: bytes) -> bool:
    return bool(_DOCSTRING.search(code))


def _gap(source: Source, symbol: Symbol, text: bytes) -> bytes:
    """The blank lines between new text and a symbol: as many as stand around that symbol already."""
    above = blank_lines(source, symbol.start_line - 1, -1)
    below = blank_lines(source, symbol.end_line + 1, 1)
    one_liners = symbol.start_line == symbol.end_line and b"\n" not in text and symbol.kind != "section"
    if one_liners and (symbol.kind in VALUE_KINDS or not (above or below)):
        return b""
    if symbol.parent is not None or symbol.kind == "section":
        return b"\n"
    count = min(max(above, below), 2) or traits_of(source.language).blank_lines_between_definitions
    return b"\n" * count


def _depth(source: Source, symbol: Symbol) -> int:
    if symbol.parent is None:
        return 0
    return 1 + _depth(source, source.outline.symbols[symbol.parent])
