"""Guess what a name means among the arguments of a Rust macro, which the grammar leaves as plain tokens."""

import re

from tree_sitter import Node

from weline_py.syntax.sites.dialect import part, words
from weline_py.syntax.sites.reader import Reader
from weline_py.syntax.sites.terms import FOREIGN, UNKNOWN, CallTerm, Key, Member, Name, Term, either

_STARTS_BLOCK = re.compile(rb"->[^{]*\Z|\b(?:struct|enum|union|impl|trait|if|while|match)\b[^{=]*\Z")
_WORD_FRAGMENT = re.compile(r"\$\w+\s*:\s*(?:ident|tt|meta|pat|pat_param)\b")
_MAX_TOKENS = 8
_BEFORE_ARGUMENT = words("( [ { , ; =>")
_AFTER_ARGUMENT = words(") ] } , ; =>")
_EVALUATING_MACROS = words("""
    assert assert_eq assert_ne dbg eprint eprintln format format_args matches panic print println todo unreachable vec
    write writeln
""")


def meaning(reader: Reader, token: Node | None, budget: int = _MAX_TOKENS) -> Term:
    """Reads a path or a chain of calls backwards from its last token, for at most `budget` steps."""
    if token is None or not budget:
        return UNKNOWN
    before = token.prev_sibling
    after = token.next_sibling
    if token.type == "token_tree":
        return CallTerm(meaning(reader, before, budget - 1))
    word = reader.text(token)
    if before and before.type in (".", "::"):
        called = is_called(reader, token) if before.type == "." else None
        return Member(meaning(reader, before.prev_sibling, budget - 1), word, called)
    if word in ("crate", "$crate", "super"):
        return Name(word.removeprefix("$"), token.start_byte)
    if (before and before.type in ("fn", "const", "type")) or (after and after.type in (":", "=", "|")):
        return either([reader.term(token), Key(UNKNOWN, word)])
    if _may_be_pasted(reader, token):
        return either([reader.term(token), UNKNOWN])
    return reader.term(token)


def struct_field(reader: Reader, token: Node) -> Term | None:
    """The field that `x` names in `Point { x: 1 }` and in `Point { x }`. None if the token is no such name."""
    braces = token.parent
    before = first_mode(token).prev_sibling
    after = token.next_sibling
    if braces is None or braces.type != "token_tree" or before is None or after is None:
        return None
    starts_entry = before.type in ("{", ",") and after.type in (":", ",", "}")
    if not starts_entry or reader.data[braces.start_byte] != ord("{"):
        return None
    owner = braces.prev_sibling
    if owner is None or owner.type != "identifier" or not reader.text(owner)[0].isupper():
        return None
    field = Member(meaning(reader, owner), reader.text(token), False)
    line_start = reader.data.rfind(b"\n", 0, owner.start_byte) + 1
    if _STARTS_BLOCK.search(reader.data[line_start : owner.start_byte]):
        return either([field, FOREIGN])
    return field


def is_called(reader: Reader, token: Node) -> bool:
    return reader.data[token.end_byte : token.end_byte + 1] == b"("


def first_mode(name: Node) -> Node:
    """The `ref` of `ref mut x`, or the name itself."""
    while name.prev_sibling and name.prev_sibling.text in (b"ref", b"mut"):
        name = name.prev_sibling
    return name


def _may_be_pasted(reader: Reader, token: Node) -> bool:
    """A macro can put a lone word anywhere: after a dot, or as the name of something new."""
    before = token.prev_sibling
    after = token.next_sibling
    if not (before and after and before.type in _BEFORE_ARGUMENT and after.type in _AFTER_ARGUMENT):
        return False
    macro = token.parent.parent if token.parent else None
    if macro is None or macro.type != "macro_invocation":
        return False
    name = reader.text(part(macro, "macro")).rpartition("::")[2]
    return name.removeprefix("debug_") not in _EVALUATING_MACROS and not _takes_no_word(reader, name)


def _takes_no_word(reader: Reader, macro: str) -> bool:
    """Whether this file defines the macro, and none of its fragments, such as `$x:ident`, takes a bare name."""
    names = reader.scopes.nodes_spelled(macro.encode(), reader.root)
    definitions = [name.parent for name in names if name.parent and name.parent.type == "macro_definition"]
    return bool(definitions) and not any(_WORD_FRAGMENT.search(reader.text(one)) for one in definitions)
