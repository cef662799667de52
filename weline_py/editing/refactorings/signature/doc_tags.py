"""Keep a doc comment's entries for parameters in step with the list."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from weline_py.editing.refactorings.signature.family import FunctionDeclaration
from weline_py.editing.refactorings.signature.new_lists import removed, renamed
from weline_py.languages.common.signature_model import Slot
from weline_py.languages.outline import preamble
from weline_py.syntax.comma_lists import ItemSpan, Piece

_STARS = rb"(?:\\?\*){0,2}"
_NAME = rb"(?P<name>[\w$]+)"
# The ways to start an entry: PHPDoc; JSDoc and Javadoc; Sphinx; a list item; Google's and NumPy's styles.
_ENTRIES = [
    re.compile(pattern)
    for pattern in (
        rb"@(?:\w+-)?param\b[^$\n]*\$(?P<name>\w+)",
        rb"@(?:param|arg|argument)[ \t]+(?:\{.*\}[ \t]+(?=[\w\[.$]))?\[?(?:\.\.\.)?" + _NAME,
        rb":(?:param|type|arg|key|keyword)[ \t]+(?:[^:\n]*[ \t])?" + _STARS + _NAME + rb":",
        rb"[-*][ \t]+`" + _NAME + rb"`[ \t]*[-:]",
    )
]
_PLAIN_ENTRY = re.compile(_STARS + _NAME + rb"(?:[ \t]*\(.*\))?[ \t]*(?::|$)")
_HEADING = re.compile(rb"(?:Keyword |Other )?(?:Args|Arguments|Parameters):?$")
_LINE = re.compile(rb"^([ \t]*(?:/\*\*|///?|\*(?=[ \t\r\n]))?[ \t]*)(.*?)[ \t]*(?:\*/)?\r?$", re.MULTILINE)
_QUOTED = rb"(?:(?<=`)|(?<=\{@code )|(?<=<code>))%b(?=`|\}|</code>)|(?<=\$)%b\b"
Edit = tuple[ItemSpan, list[Piece]]


class _Line(NamedTuple):
    start: int
    content: ItemSpan
    text: bytes

    @property
    def indent(self) -> int:
        return self.content.start - self.start


class _Entry(NamedTuple):
    name: str
    name_span: ItemSpan
    span: ItemSpan
    line_start: int


def doc_edits(declaration: FunctionDeclaration, slots: Sequence[Slot]) -> list[Edit]:
    file = declaration.file
    doc = file.rules.docstring(declaration.function)
    if doc is None and declaration.definition:
        found = preamble(file.path, file.data, declaration.definition.symbol).doc
        doc = ItemSpan(*found) if found else None
    if doc is None:
        return []
    entries = list(_entries(file.data, doc, file.rules.sigil))
    lost = {old.name for old in removed(declaration.function, slots)}
    edits: list[Edit] = [(_lines_of(file.data, one, doc), []) for one in entries if one.name in lost]
    cuts = [span for span, _ in edits]
    for old, name in renamed(slots).items():
        quoted = re.compile(_QUOTED % ((re.escape(old.name.encode()),) * 2)).finditer(file.data, *doc)
        spans = {*(one.name_span for one in entries if one.name == old.name), *(ItemSpan(*m.span()) for m in quoted)}
        edits += [(span, [name.encode()]) for span in sorted(spans) if not any(cut.holds(*span) for cut in cuts)]
    order = [slot.old.name for slot in slots if slot.old]
    if order != [old.name for old in declaration.function.parameters if old.name in order]:
        edits += _reordered([one for one in entries if one.name in order], order)
    return edits


def _entries(data: bytes, doc: ItemSpan, sigil: str) -> Iterator[_Entry]:
    lines = []
    for match in _LINE.finditer(data[doc.start : doc.end]):
        content = ItemSpan(doc.start + match.start(2), doc.start + match.end(2))
        lines.append(_Line(doc.start + match.start(), content, match[2]))
    patterns = _ENTRIES if sigil else _ENTRIES[1:]
    is_in_section = False
    end = doc.start
    for at, line in enumerate(lines):
        if line.start < end:
            continue
        tagged = next(filter(None, (pattern.match(line.text) for pattern in patterns)), None)
        found = tagged
        if not found and is_in_section:
            found = _PLAIN_ENTRY.match(line.text)
        if _HEADING.match(line.text):
            is_in_section = True
        elif found and (tagged or not line.text[:1].isupper()):
            end = _end_of_entry(lines[at:])
            name = ItemSpan(line.content.start + found.start("name"), line.content.start + found.end("name"))
            yield _Entry(found["name"].decode(), name, ItemSpan(line.content.start, end), line.start)
        elif found:
            is_in_section = False  # The next heading.


def _end_of_entry(lines: Sequence[_Line]) -> int:
    first = lines[0]
    end = first.content.end
    for line in lines[1:]:
        continues_tag = first.text.startswith(b"@") and not line.text.startswith(b"@")
        if not line.text or not (continues_tag or (line.indent > first.indent > 0 and line.text[:1] != b"@")):
            break
        end = line.content.end
    return end


def _lines_of(data: bytes, entry: _Entry, doc: ItemSpan) -> ItemSpan:
    """The entry's span, with the line ending before it unless it is on the comment's first line."""
    if entry.line_start > doc.start:
        ending = b"\r\n" if data.endswith(b"\r\n", 0, entry.line_start) else b"\n"
        return ItemSpan(entry.line_start - len(ending), entry.span.end)
    return entry.span


def _reordered(entries: Sequence[_Entry], order: Sequence[str]) -> list[Edit]:
    wanted = sorted(entries, key=lambda entry: order.index(entry.name))
    if wanted == list(entries):
        return []
    pieces: list[Piece] = [wanted[0].span]
    for (before, after), entry in zip(pairwise(entries), wanted[1:], strict=True):
        pieces += [ItemSpan(before.span.end, after.span.start), entry.span]
    return [(ItemSpan(entries[0].span.start, entries[-1].span.end), pieces)]
