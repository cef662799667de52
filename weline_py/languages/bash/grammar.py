"""Bash, and the POSIX shell."""

import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_bash
from tree_sitter import Node

from weline_py.syntax.grammar import Declared, Grammar
from weline_py.syntax.literal_patterns import HASH_COMMENTS_ONLY
from weline_py.syntax.model import Import, SymbolKind
from weline_py.syntax.nodes import field_text, imported, unquoted

_CLOSER = re.compile(rb"(?:^|;)[ \t]*+(\}|fi|done|esac)(?![\w=-])", re.MULTILINE)


def _variable(node: Node, kind: SymbolKind, _data: bytes) -> Iterator[Declared]:
    name = node.child_by_field_name("name")
    parent = node.parent
    # `LC_ALL=C sort` sets the variable for that one command.
    if name and name.type == "variable_name" and parent and parent.type != "command":
        yield Declared(node, name, kind)


def _imports(node: Node, data: bytes) -> Iterator[Import]:
    path = node.child_by_field_name("argument")
    if path and field_text(node, "name", data) in ("source", "."):
        yield imported(node, unquoted(path, data))


def _closers_as_commands(root: Node, data: bytes) -> Iterator[Node]:
    """The grammar takes a stray `}` or `fi` for the name of a program."""
    for closer in _CLOSER.finditer(data):
        word = root.descendant_for_byte_range(*closer.span(1))
        if word and word.byte_range == closer.span(1) and word.parent and word.parent.type == "command_name":
            yield word


GRAMMAR = Grammar(
    language="bash",
    load=tree_sitter_bash.language,
    queries=(Path(__file__).with_name("outline.scm"),),
    read_imports=_imports,
    names=frozenset({"word"}),
    name_paths={"command_name": 0},
    declarers={"variable_assignment": _variable},
    wrappers={"variable_assignment": ("declaration_command",)},
    keywords=frozenset({"source", ".", ":"}),
    literals=HASH_COMMENTS_ONLY,
    cr_ends_lines=False,
    has_export=True,
    has_heredocs=True,
    blocks_without_brackets=True,
    closers=(b"\nfi\n", b"\ndone\n", b"\n}\n", b"\nesac\n", b"}", b")", b" {\n"),
    find_hidden_errors=_closers_as_commands,
    has_tested_recovery=True,
)
