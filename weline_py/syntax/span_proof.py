"""Which symbols' spans cannot be trusted. Where the parser met an error, brackets and layout must agree with it."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from weline_py.syntax.brackets import conditionals_in, outside_brackets, readings, unpaired_bracket
from weline_py.syntax.conflicts import Conflict
from weline_py.syntax.grammar import Grammar
from weline_py.syntax.literals import bare_code_with
from weline_py.syntax.model import CALLABLE_KINDS, VALUE_KINDS, Symbol
from weline_py.syntax.source import BLANKS, INDENT, LONE_CR, SourceLines, has_lone_cr, skip

PARSE_ERROR = "a parse error"
BRANCH = "a preprocessor branch"
CONFLICT = "a merge conflict"
TYPEDEF = "the typedef around it"
MACRO = "the macro above it"
HEREDOC = "a heredoc"
CR_ENDINGS = "a line that ends in CR alone"

_BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")
_GOES_ON = rb"(?:catch|where|requires|throws|noexcept|override|try|extends|implements|else|[gs]et)\b"
_NEW_LINE_OF_CODE = re.compile(rb"[\w)\]}\">]\s*?\n([ \t]*+)(?!%b)[\w@#]" % _GOES_ON)
_AFTER_BODY = re.compile(rb"\}\s*+(?!%b)[\w@#~]" % _GOES_ON)
_AFTER_STATEMENT = re.compile(rb";\s*+[^\s;]")
_CONTINUATION = re.compile(rb"[{=]|\.(?!\.)|:(?!:)|->|catch\b")
_MACRO_ABOVE = re.compile(rb"\s*+(?!__|template)\w++ ?\(\s*+\)[ \t\r]*+\n\s*+\w++[\s*&:<]")
_CLOSES_OR_GOES_ON = re.compile(rb"[)\]{}]|(?:end|else|catch|rescue|after)\b", re.IGNORECASE)
_HEREDOC = re.compile(rb"(?<!<)<<[~-]?(?:[\"'`]([^\"'`\n]+)|([A-Za-z_]\w*))")
_BODY_AHEAD = re.compile(rb"(?:[\w\s*,\[\]]{1,200}+;){0,20}\s*+\{")
_UNFINISHED_HEAD = re.compile(rb"(?:\b[a-z_][a-z\d_]*+|[>*&])[ \t\r]*+\n?[ \t]*+\Z")


def with_line_doubts(symbols: Sequence[Symbol], data: bytes, conflicts: list[Conflict]) -> tuple[Symbol, ...]:
    """For conflicts and odd line endings. A conflict may also go on with the symbol above, or lead into the next."""
    if not conflicts and not has_lone_cr(data):
        return tuple(symbols)
    source = SourceLines(data)
    stretches = [(source.skip_blanks_back(one.start), skip(BLANKS, data, one.end)) for one in conflicts]
    odd_lines = {source.line_of(match.start()) for match in LONE_CR.finditer(data)}
    marked = []
    for symbol in symbols:
        if any(start <= symbol.end_byte and symbol.start_byte <= end for start, end in stretches):
            symbol = symbol._replace(doubt=CONFLICT)
        elif symbol.start_line in odd_lines or symbol.end_line in odd_lines:
            symbol = symbol._replace(doubt=CR_ENDINGS)
        marked.append(symbol)
    return tuple(marked)


def with_heredoc_doubts(symbols: Sequence[Symbol], data: bytes) -> tuple[Symbol, ...]:
    """A heredoc's text follows the line that opens it."""
    marked = []
    for symbol in symbols:
        last_line = max(symbol.start_byte, data.rfind(b"\n", 0, symbol.end_byte))
        opening = _HEREDOC.search(data, last_line, symbol.end_byte)
        tag = re.escape(opening[1] or opening[2]) if opening else b""
        is_open = tag and re.search(rb"(?m)^[ \t]*%b\r?$" % tag, data[symbol.end_byte :])
        marked.append(symbol._replace(doubt=HEREDOC) if is_open else symbol)
    return tuple(marked)


class SpanProof:
    def __init__(self, grammar: Grammar, data: bytes, *, has_errors: bool) -> None:
        self._grammar = grammar
        self._source = SourceLines(data)
        self._has_errors = has_errors
        self._bare = bare_code_with(grammar, data)
        self._directive_ends = {directive.start: directive.end for directive in self._bare.directives}

    def doubt(self, symbol: Symbol, *, holds_error: bool) -> str:
        """What leaves its span in doubt, or ""."""
        if symbol.kind == "macro" and self._grammar.has_text_macros:
            return "" if self._is_whole_directive(symbol) else PARSE_ERROR
        conditionals = conditionals_in(self._bare, symbol.start_byte, symbol.end_byte)
        if conditionals.unpaired or self._starts_in_a_branch_above(symbol):
            return BRANCH
        if self._is_in_directive(symbol.start_byte):
            return PARSE_ERROR
        if not self._has_errors and not conditionals.found:
            return ""
        if not self._grammar.has_tested_recovery and (holds_error or not self._is_laid_out_as_one(symbol)):
            return PARSE_ERROR
        if self._grammar.blocks_without_brackets or not self._grammar.literals.finds_strings:
            is_doubtful = holds_error or self._next_line_is_deeper(symbol) or self._lacks_semicolon(symbol)
            return PARSE_ERROR if is_doubtful else ""
        for code in set(readings(self._bare, symbol.start_byte, symbol.end_byte)):
            is_unpaired = unpaired_bracket(code) is not None
            if is_unpaired or self._is_cut_short(symbol, code) or (holds_error and self._takes_in_more(symbol, code)):
                return BRANCH if conditionals.found else PARSE_ERROR
        return ""

    def _is_laid_out_as_one(self, symbol: Symbol) -> bool:
        """Whether all below its name's line is deeper, but for what closes it, which is as deep."""
        source = self._source
        own = self._indent_at(symbol.name_byte)
        for line in range(symbol.name_line + 1, symbol.end_line + 1):
            start = source.line_starts[line - 1]
            written = source.data[start : source.line_end(line)].strip()
            closes = _CLOSES_OR_GOES_ON.match(written) is not None
            indent = self._indent_at(start)
            if written and (indent < own or (indent == own and not closes)):
                return False
            if line == symbol.end_line and closes and indent != own:
                return False
        following = skip(BLANKS, self._bare.code, symbol.end_byte)
        has_own_line = source.line_start(symbol.start_byte) == symbol.start_byte
        if not has_own_line or following == len(source.data):
            return True
        if source.line_of(following) == symbol.end_line:
            return False
        if _CLOSES_OR_GOES_ON.match(source.data, following):
            return self._indent_at(following) < own
        return self._indent_at(following) <= own

    def _lacks_semicolon(self, symbol: Symbol) -> bool:
        code = self._bare.code[symbol.start_byte : symbol.end_byte]
        return self._grammar.ends_with_semicolons and symbol.parent is None and not code.rstrip().endswith(b";")

    def _starts_in_a_branch_above(self, symbol: Symbol) -> bool:
        """As with a `static` or an attribute that only some builds get."""
        source = self._source
        above = source.line_start(source.skip_blanks_back(symbol.start_byte))
        if symbol.kind not in CALLABLE_KINDS or not re.match(rb"\s*#\s*endif", source.data[above : symbol.start_byte]):
            return False
        before = self._bare.code[max(0, above - 2000) : above].rstrip()
        if self._grammar.has_text_macros and _UNFINISHED_HEAD.search(before[-80:]):
            return True
        attribute = self._grammar.leads_into_declaration
        return bool(attribute and attribute.search(b"\n" + before))

    def _is_in_directive(self, offset: int) -> bool:
        """The grammar ends a macro at a comment inside it, and gives that comment to the next symbol."""
        directives = self._bare.directives
        before = bisect_right(directives, offset, key=lambda directive: directive.start)
        return before > 0 and offset < directives[before - 1].end

    def _is_whole_directive(self, symbol: Symbol) -> bool:
        source = self._source
        end = self._directive_ends.get(source.line_start(symbol.name_byte))
        return end is not None and source.line_of(source.skip_blanks_back(end) - 1) == symbol.end_line

    def _takes_in_more(self, symbol: Symbol, code: bytes) -> bool:
        """Whether it has, outside all brackets, the end of an earlier statement or the start of a later one."""
        outside = outside_brackets(code)
        name = symbol.name_byte - symbol.start_byte
        head = outside[:name]
        tail = outside[name:]
        is_callable = symbol.kind in CALLABLE_KINDS
        if b";" in head or _AFTER_STATEMENT.search(tail):
            return True
        if is_callable and (b"}" in head or _AFTER_BODY.search(tail)):
            return True
        # It may be an attribute of the function, or may define something else.
        if is_callable and self._grammar.has_text_macros and _MACRO_ABOVE.match(head):
            return True
        head_start = skip(BLANKS, head, 0)
        for gap in _BLANK_LINE.finditer(self._source.data, symbol.start_byte + head_start, symbol.name_byte):
            if head[gap.start() - symbol.start_byte] == ord("\n"):
                return True
        indent = self._indent_at(symbol.start_byte + head_start)
        return any(len(line[1]) <= indent for line in _NEW_LINE_OF_CODE.finditer(tail))

    def _is_cut_short(self, symbol: Symbol, code: bytes) -> bool:
        whole = self._bare.code
        is_closed = code.rstrip().endswith((b"}", b";", b","))
        if symbol.kind in VALUE_KINDS:
            return not is_closed and self._next_line_is_deeper(symbol)
        following = skip(BLANKS, whole, symbol.end_byte)
        if not code.rstrip().endswith(b";") and _CONTINUATION.match(whole, following):
            return True
        # An old C function declares its parameters between its head and its body.
        if self._grammar.has_old_style_heads and code.rstrip().endswith(b";") and _BODY_AHEAD.match(whole, following):
            return True
        if self._grammar.has_text_macros and self._follows_unfinished_head(symbol):
            return True
        if self._grammar.ends_with_semicolons:
            return not is_closed
        return not is_closed and self._next_line_is_deeper(symbol)

    def _follows_unfinished_head(self, symbol: Symbol) -> bool:
        """As when the parser has left `template <class T>` or `static` out."""
        if symbol.kind not in CALLABLE_KINDS:
            return False
        return bool(_UNFINISHED_HEAD.search(self._bare.code[max(0, symbol.start_byte - 80) : symbol.start_byte]))

    def _next_line_is_deeper(self, symbol: Symbol) -> bool:
        code = self._bare.code
        following = skip(BLANKS, code, symbol.end_byte)
        has_own_line = self._source.line_start(symbol.start_byte) == symbol.start_byte
        if not has_own_line or following == len(code) or code[following] in b")]}":
            return False
        if self._source.line_of(following) == symbol.end_line:
            return True
        return self._indent_at(following) > self._indent_at(symbol.name_byte)

    def _indent_at(self, offset: int) -> int:
        start = self._source.line_start(offset)
        return skip(INDENT, self._source.data, start) - start
