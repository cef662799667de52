"""The strings of Python that are names."""

import re
from typing import TYPE_CHECKING

from tree_sitter import Node

from weline_py.syntax.sites.dialect import part, parts_of, words
from weline_py.syntax.sites.terms import UNKNOWN, Key, Member, Self, Site, Term, either

if TYPE_CHECKING:
    from weline_py.syntax.sites.reader import Reader

# Their first argument must be the name that they are assigned to.
_SELF_NAMING = words("""
    TypeVar ParamSpec TypeVarTuple NewType NamedTuple namedtuple TypedDict TypeAliasType Enum IntEnum StrEnum Flag
    IntFlag make_dataclass type
""")
_ON_ATTRIBUTES = words("getattr hasattr setattr delattr __setattr__ object spy")
_DOTTED = re.compile(r"""["']\w+(?:\.\w+)+["']""")
_SCOPE_AS_FIELDS = re.compile(rb"(?:\.format\([^()]*?\*\*|\.format_map\(\s*| ?% ?)(globals|locals|vars)\(\)")
_ON_KEYS = words("get pop setdefault")
_COLLECTIONS = words("tuple list set expression_list parenthesized_expression")
_LISTS_OF_FIELDS = words("__slots__ __match_args__")


def whole_string_site(reader: "Reader", string: Node, word: str) -> Site | None:
    """For a string that is one word. The key of a dictionary stays a string, with what it would mean as a field."""
    holder = string.parent
    if holder is None:
        return None
    if holder.type == "argument_list" and holder.parent:
        return _argument_site(reader, holder.parent, parts_of(holder).index(string), word)
    if holder.type == "subscript" and part(holder, "value") != string:
        return Site("string", Member(reader.term(part(holder, "value")), word))
    if holder.type == "comparison_operator" and part(holder, 0) == string and _tests_membership(holder):
        return Site("string", Member(reader.term(part(holder, -1)), word))
    is_key = holder.type == "pair" and part(holder, "key") == string
    whole: Node | None = string
    if is_key:
        whole = holder.parent
    elif holder.type in _COLLECTIONS:
        whole = holder
    assignment = whole.parent if whole else None
    if reader.text(part(assignment, "left")) in _LISTS_OF_FIELDS:
        return Site("reference", Member(Self(string.start_byte), word))
    if is_key and whole:
        return Site("string", Key(_expected(reader, whole), word))
    return None


def template_field_site(reader: "Reader", string: Node, start: int, end: int) -> Site | None:
    """The `name` of `"{name}".format(**globals())` and of `"%(name)s" % locals()`."""
    before = reader.data[string.start_byte : start]
    braces = len(before) - len(before.rstrip(b"{"))
    is_field = braces % 2 and reader.data[end : end + 1] in b"}:!.["
    if not (is_field or before.endswith(b"%(")) or not _SCOPE_AS_FIELDS.search(reader.data):
        return None
    variable = reader.name(reader.data[start:end].decode(errors="replace"), string)
    whole = string
    while whole.parent and whole.parent.type in ("concatenated_string", "parenthesized_expression"):
        whole = whole.parent
    filled = _SCOPE_AS_FIELDS.match(reader.data, whole.end_byte)
    is_in_function = reader.scopes.enclosing(string, reader.dialect.functions) is not None
    if filled and not (is_in_function and filled[1] == b"globals"):
        return Site("reference", variable)
    # The template may be filled in elsewhere, and from another scope.
    return Site("reference", either([variable, UNKNOWN]))


def is_patched_path(reader: "Reader", string: Node) -> bool:
    """As in `patch("shop.cart.total")`."""
    arguments = string.parent
    if arguments is None or arguments.type != "argument_list" or part(arguments, 0) != string:
        return False
    if not _DOTTED.fullmatch(reader.text(string)):
        return False
    return reader.text(part(arguments.parent, "function")).endswith(("patch", "monkeypatch.setattr"))


def _argument_site(reader: "Reader", call: Node, position: int, word: str) -> Site | None:
    function = part(call, "function")
    name = reader.text(function).rpartition(".")[2]
    assigned = part(call.parent, "left")
    if position == 0 and name in _SELF_NAMING and assigned and reader.text(assigned) == word:
        return Site("reference", reader.term(assigned))
    if position == 1 and name in _ON_ATTRIBUTES:
        return Site("reference", Member(reader.term(part(part(call, "arguments"), 0)), word))
    if position == 0 and name in _ON_KEYS:
        return Site("string", Member(reader.term(part(function, "object")), word))
    return None


def _tests_membership(comparison: Node) -> bool:
    return any(token.type in ("in", "not in") for token in comparison.children)


def _expected(reader: "Reader", dictionary: Node) -> Term:
    holder = dictionary.parent
    if holder is None or holder.type != "return_statement":
        return reader.term(part(holder, "type"))
    function = reader.scopes.enclosing(dictionary, reader.dialect.functions)
    stated = reader.stated_result(function) if function else None
    return stated or UNKNOWN
