"""The outline of a code file, from one pass of its language's query."""

from tree_sitter import QueryCursor

from weline_py.syntax.declarations import Captures, find_definitions
from weline_py.syntax.grammars import grammar_of, load_query
from weline_py.syntax.model import Import, Outline, Preamble
from weline_py.syntax.namespaces import Namespaces
from weline_py.syntax.parsing import ParsedFile
from weline_py.syntax.references import find_references
from weline_py.syntax.source import Source
from weline_py.syntax.spans import Spans
from weline_py.syntax.symbols import place_symbols

# A query slows down with the square of the depth, and with the square of the matches that are open at once.
_MAX_DEPTH = 400
_MAX_OPEN_MATCHES = 1024
_WITH_EXPORT = frozenset({"javascript", "typescript", "tsx", "bash"})


class CodeFile:
    def __init__(self, parsed: ParsedFile, data: bytes) -> None:
        self._data = data
        self._grammar = grammar_of(parsed.language)
        self._exports = parsed.language in _WITH_EXPORT
        self._captures = _capture(parsed)
        self._source = Source(data)
        self._spans = Spans(self._source, self._captures, self._grammar)

    def outline(self, language: str) -> Outline:
        captures, grammar, data = self._captures, self._grammar, self._data
        namespaces = Namespaces(captures.get("namespace", []), data)
        definitions = find_definitions(captures, grammar, data, namespaces)
        symbols = place_symbols(definitions, self._spans, self._source, grammar)
        statements = {node.start_byte: node for node in captures.get("import", ())}
        imports = {start: list(grammar.read_imports(statements[start], data)) for start in sorted(statements)}
        names = {start: [name for item in items if (name := _bare_name(item))] for start, items in imports.items()}
        return Outline(
            language,
            namespaces.shared,
            tuple(symbols),
            find_references(captures, grammar, data, symbols, names),
            tuple(item for items in imports.values() for item in items),
        )

    def preamble(self, start_byte: int, name_byte: int) -> Preamble:
        return self._spans.preamble(start_byte, name_byte, exports=self._exports)


def _capture(parsed: ParsedFile) -> Captures:
    cursor = QueryCursor(load_query(parsed.language), match_limit=_MAX_OPEN_MATCHES)
    cursor.set_max_start_depth(_MAX_DEPTH)
    return cursor.captures(parsed.tree.root_node)


def _bare_name(item: Import) -> str | None:
    if item.name == "default":
        return item.alias
    return None if item.name == "*" else item.name
