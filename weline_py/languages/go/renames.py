"""What a rename must know of Go, where no type says which interfaces it implements."""

import re

from weline_py.languages.common.computed_names import NAME
from weline_py.languages.common.linker import Linker
from weline_py.languages.common.overloads import arity
from weline_py.languages.common.renames import RenamedMember, RenameRules, Tie, first_match
from weline_py.syntax.model import Definition

# By a method's name and its count of parameters.
_STANDARD = {
    ("Error", 0): "error",
    ("Unwrap", 0): "errors.Unwrap",
    ("Is", 1): "errors.Is",
    ("As", 1): "errors.As",
    ("String", 0): "fmt.Stringer",
    ("GoString", 0): "fmt.GoStringer",
    ("Format", 2): "fmt.Formatter",
    ("Read", 1): "io.Reader",
    ("Write", 1): "io.Writer",
    ("Close", 0): "io.Closer",
    ("Seek", 2): "io.Seeker",
    ("ReadAt", 2): "io.ReaderAt",
    ("WriteAt", 2): "io.WriterAt",
    ("ReadFrom", 1): "io.ReaderFrom",
    ("WriteTo", 1): "io.WriterTo",
    ("ReadByte", 0): "io.ByteReader",
    ("WriteByte", 1): "io.ByteWriter",
    ("ReadRune", 0): "io.RuneReader",
    ("WriteString", 1): "io.StringWriter",
    ("Less", 2): "sort.Interface",
    ("Swap", 2): "sort.Interface",
    ("ServeHTTP", 2): "http.Handler",
    ("RoundTrip", 1): "http.RoundTripper",
    ("WriteHeader", 1): "http.ResponseWriter",
    ("LogValue", 0): "slog.LogValuer",
    ("Hijack", 0): "http.Hijacker",
    ("Temporary", 0): "net.Error",
    ("IsBoolFlag", 0): "the flag package",
}
_OF_FILE_INFO = "Name Size Mode ModTime IsDir Sys"
_OF_CONNECTION = (
    ("LocalAddr", 0),
    ("RemoteAddr", 0),
    ("SetDeadline", 1),
    ("SetReadDeadline", 1),
    ("SetWriteDeadline", 1),
)
# These names are too common to mean an interface unless their file has its other method.
_IN_COMPANY = {
    ("Len", 0): ("sort.Interface", b") Swap("),
    ("Push", 1): ("heap.Interface", b") Swap("),
    ("Pop", 0): ("heap.Interface", b") Swap("),
    ("Set", 1): ("flag.Value", b'"flag"'),
    ("Header", 0): ("http.ResponseWriter", b") WriteHeader("),
    ("Value", 0): ("driver.Valuer", b"driver.Value"),
    ("Scan", 1): ("sql.Scanner", b'"database/sql'),
    ("Timeout", 0): ("net.Error", b") Temporary("),
    ("Flush", 0): ("http.Flusher", b") WriteHeader("),
    **dict.fromkeys(((name, 0) for name in _OF_FILE_INFO.split()), ("fs.FileInfo", b") ModTime(")),
    **dict.fromkeys((("Deadline", 0), ("Done", 0), ("Err", 0), ("Value", 1)), ("context.Context", b") Deadline(")),
    **dict.fromkeys(_OF_CONNECTION, ("net.Conn", b") SetReadDeadline(")),
    **dict.fromkeys((("Sum", 1), ("Reset", 0), ("BlockSize", 0)), ("hash.Hash", b") BlockSize(")),
}
# A chain of fields starts at a dot or a variable, which tells it from a nested literal such as `{{Width: c.Width}}`.
_IN_TEMPLATE = rb"\{\{[^{}\n]*(?<![\w)\]])(?:\$\w*)?(?:\.\w+)*\.%b\b[^{}\n]*\}\}"
_ENCODING = rb"\b(?:json|xml|yaml|toml|gob)\.(?:Marshal|Unmarshal|New(?:En|De)coder)"
_CODEC = re.compile(r"(?:Marshal|Unmarshal)[A-Z]\w*|Gob(?:En|De)code")


class _Rules(RenameRules):
    lookups = (rf"(?P<receiver>\w+|\))\s*\.(?:Method|Field)ByName\(\s*{NAME}",)
    lookup_words = ("MethodByName", "FieldByName")

    def tie(self, member: RenamedMember) -> Tie | None:
        symbol = member.definition.symbol
        if symbol.kind != "method" or not symbol.name[0].isupper():
            return None
        if interface := _standard_interface(member):
            return Tie(f"has the form that `{interface}` looks for")
        if member.owner is None:
            return None
        if member.owner.symbol.kind == "interface" and not member.is_implemented:
            return Tie("is implemented by no type of the project, so probably by a library's")
        owner = re.escape(member.owner.symbol.name.encode())
        if asserted := re.search(rb"\b_\s+(\w+\.\w+)\s*=\s*(?:\(\*|&|new\()?%b\b" % owner, member.file):
            return Tie(f"may implement a method of `{asserted[1].decode()}`", is_likely=not member.is_implemented)
        if member.bases:
            return Tie(f"may hide a method of `{member.bases[0].written}`, which Weline cannot read", is_likely=False)
        return None

    def implied_tie(self, linker: Linker, definition: Definition) -> Tie | None:
        """Templates and encoders reach an exported member by reflection."""
        symbol = definition.symbol
        if symbol.kind not in ("property", "method") or self.is_unexported(symbol.name):
            return None
        in_template = _IN_TEMPLATE % re.escape(symbol.name.encode())
        if first_match(linker, "template", rb'"(?:text|html)/template"'):
            place = first_match(linker, symbol.name, in_template)
            if place:
                return Tie(f"may be what the template at {place} reads")
        parent = linker.files.parent(definition)
        has_tag = b"`" in linker.files.content(definition.path)[symbol.name_byte : symbol.end_byte]
        if symbol.kind == "property" and parent and not has_tag:
            place = first_match(linker, parent.symbol.name, _ENCODING)
            if place:
                return Tie(f"has no tag, so its name is also its key in what {place} may encode", is_likely=False)
        return None

    def is_unexported(self, name: str) -> bool:
        return not name[0].isupper()


def _standard_interface(member: RenamedMember) -> str:
    form = (member.name, arity(member.definition))
    if _CODEC.fullmatch(member.name):
        return "an encoding package"
    if form in _IN_COMPANY and _IN_COMPANY[form][1] in member.file:
        return _IN_COMPANY[form][0]
    return _STANDARD.get(form, "")


RULES = _Rules()
