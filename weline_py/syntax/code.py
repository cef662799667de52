"""The outline of a code file, from one pass of its language's query."""

from tree_sitter import Node, QueryCursor

from weline_py.syntax.declarations import Captures, find_definitions
from weline_py.syntax.grammar import Grammar, load_query
from weline_py.syntax.model import Import, Outline, Preamble
from weline_py.syntax.namespaces import Namespaces
from weline_py.syntax.parsing import ParsedFile
from weline_py.syntax.references import find_references
from weline_py.syntax.source import SourceLines, has_lone_cr
from weline_py.syntax.span_proof import SpanProof
from weline_py.syntax.spans import Spans
from weline_py.syntax.symbols import place_symbols

# A query slows down with the square of the depth, and with the square of the matches that are open at once.
_MAX_DEPTH = 400
_MAX_OPEN_MATCHES = 1024


class CodeFile:
    def __init__(self, parsed: ParsedFile, data: bytes) -> None:
        self._data = data
        # Spans are in as much doubt where the parser was shown only one branch of an `#if`.
        hides_branches = parsed.grammar.has_text_macros and parsed.data.count(b"#") != data.count(b"#")
        self._has_errors = parsed.has_errors or hides_branches
        self._grammar = parsed.grammar
        self._captures = captures_of(parsed)
        self._source = SourceLines(data)
        self._has_lone_cr = has_lone_cr(data)
        self._spans = Spans(self._source, self._captures, self._grammar)

    def outline(self, own: Grammar) -> Outline:
        """`own` is the grammar of the whole file, which for a component is not that of its tree."""
        captures = self._captures
        grammar = self._grammar
        data = self._data
        namespaces = Namespaces(captures.get("namespace", []), data)
        definitions = find_definitions(captures, grammar, data, namespaces)
        symbols = place_symbols(definitions, self._spans, self._source, grammar, self._proof(own))
        statements = {node.start_byte: node for node in captures.get("import", ())}
        imports = {start: self._imports(statements[start]) for start in sorted(statements)}
        names = {start: list(filter(None, map(_bare_name, items))) for start, items in imports.items()}
        return Outline(
            own.language,
            namespaces.shared,
            tuple(symbols),
            find_references(captures, grammar, data, symbols, names),
            tuple(item for items in imports.values() for item in items),
        )

    def _proof(self, grammar: Grammar) -> SpanProof | None:
        has_loose_directives = grammar.has_loose_directives and b"#if" in self._data
        sign = grammar.misread_sign
        may_be_misread = self._has_errors or bool(sign and sign.search(self._data))
        if may_be_misread or has_loose_directives:
            return SpanProof(grammar, self._data, has_errors=may_be_misread)
        return None

    def _imports(self, statement: Node) -> list[Import]:
        imports = list(self._grammar.read_imports(statement, self._data))
        if not self._has_lone_cr:
            return imports
        # The parser has counted lines that git does not.
        first = self._source.line_of(statement.start_byte)
        last = self._source.line_of(statement.end_byte - 1)
        return [item._replace(start_line=first, end_line=last) for item in imports]

    def preamble(self, start_byte: int, name_byte: int) -> Preamble:
        return self._spans.preamble(start_byte, name_byte, exports=self._grammar.has_export)


def captures_of(parsed: ParsedFile) -> Captures:
    cursor = QueryCursor(load_query(parsed.grammar), match_limit=_MAX_OPEN_MATCHES)
    cursor.set_max_start_depth(_MAX_DEPTH)
    return cursor.captures(parsed.tree.root_node)


def _bare_name(item: Import) -> str | None:
    if item.name == "default":
        return item.alias
    return None if item.name == "*" else item.name
