"""What the rest of Weline asks of the graph."""

import re
from collections.abc import Mapping, Sequence

from weline_py.graph.model import Occurrence, OccurrenceKind, Uses
from weline_py.index import Definition, Index
from weline_py.syntax.source import Source


class Graph:
    def __init__(self, index: Index) -> None:
        self._index = index

    def uses(
        self,
        definitions: Sequence[Definition],
        *,
        contents: Mapping[str, bytes] | None = None,
        seconds: float | None = None,
    ) -> Uses:
        from weline_py.syntax.parsing import parse

        found, read = [], {}
        own = {(item.path, item.symbol.name_byte) for item in definitions}
        for name in {item.symbol.name for item in definitions}:
            word = re.compile(rb"(?<!\w)" + re.escape(name.encode()) + rb"(?!\w)")
            unique = all((item.path, item.symbol.name_byte) in own for item in self._index.definitions(name))
            for path in self._index.files_with_word(name):
                data = (contents or {}).get(path) or self._index.read(path)
                if not data or not (matches := list(word.finditer(data))):
                    continue
                read[path], parsed, source = data, parse(path, data), Source(data)
                for match in matches:
                    start, end = match.span()
                    node = parsed.tree.root_node.descendant_for_byte_range(start, end) if parsed else None
                    kind: OccurrenceKind = "call" if data[end : end + 1] == b"(" else "reference"
                    if (path, start) in own:
                        kind = "definition"
                    elif node is None:
                        kind = "text"
                    elif "comment" in node.type:
                        kind = "comment"
                    elif "string" in node.type or node.byte_range != (start, end):
                        kind = "string"
                    certain = kind == "definition" or (unique and kind in ("call", "reference"))
                    found.append(Occurrence(path, source.line_of(start), start, end, kind, certain))
        return Uses(tuple(sorted(found, key=lambda item: (item.path, item.start_byte))), (), read)
