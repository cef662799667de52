"""What the project's own Java types declare, as far as the choice of an overload needs it."""

import re

from tree_sitter import Node

from weline_py.languages.common.signature_model import ancestors, child_of, field, text
from weline_py.languages.common.signature_rules import TypesNamed
from weline_py.syntax.nodes import children

_NO_PART_OF_ERASURE = re.compile(r"@\w+(?:\([^)]*\))?|<.*>|\b\w+\.|\s", re.DOTALL)
_MOST_BASES = 20


def erasure(written: str) -> str:
    return _NO_PART_OF_ERASURE.sub("", written)


def type_meant(name: str, place: Node, types: TypesNamed) -> Node | None:
    """None unless the name surely means one type of the project there."""
    found = types(name)
    if len(found) != 1:
        return None
    home = _package(found[0])
    imports = [text(node) for node in _root(place).named_children if node.type == "import_declaration"]
    named = [line for line in imports if line.endswith(f".{name};")]
    if named:
        return found[0] if f" {home}." in named[0] else None
    is_top_level = found[0].parent == _root(found[0])
    is_near = _root(found[0]) == _root(place) or (is_top_level and home == _package(place))
    return found[0] if is_near else None


def bases(owner: Node) -> list[str]:
    clauses = [node for node in owner.children if node.type in ("superclass", "super_interfaces", "extends_interfaces")]
    lists = [child_of(clause, "type_list") or clause for clause in clauses]
    return [erasure(text(node)) for holder in lists for node in holder.named_children]


def lineage(owner: Node, types: TypesNamed) -> tuple[list[Node], list[str]]:
    """The type with its bases in the project, and the names of its other bases."""
    known = [owner]
    foreign = []
    for node in known:
        for name in bases(node):
            base = type_meant(name, node, types)
            if base is None or len(known) > _MOST_BASES:
                foreign.append(name)
            else:
                known.append(base)
    return known, foreign


def may_be_a(owner: Node, expected: str, types: TypesNamed) -> bool:
    known, foreign = lineage(owner, types)
    if foreign or expected in ("Enum", "Record", "Comparable", "Serializable", "Annotation", "Constable"):
        return True
    return any(text(field(node, "name")) == expected for node in known)


def result_type(owner: Node, method: str, types: TypesNamed) -> str:
    """Empty unless all its methods of that name return one type, which is no type variable."""
    known, foreign = lineage(owner, types)
    members = [node for one in known for node in _members(one)]
    methods = [node for node in members if text(field(node, "name")) == method]
    results = {erasure(text(field(node, "type"))) for node in methods}
    if len(results) != 1 or set(foreign) - {"Serializable", "Cloneable"}:
        return ""
    result = results.pop()
    declared = " ".join(text(field(node, "type_parameters")) for node in (*methods, *known, *ancestors(owner)))
    is_type_variable = result.rstrip("[]") in re.findall(r"\w+", declared)
    return "" if is_type_variable else result


def _members(owner: Node) -> list[Node]:
    body = field(owner, "body")
    body = child_of(body, "enum_body_declarations") or body
    return children(body, "method_declaration")


def _root(node: Node) -> Node:
    return [node, *ancestors(node)][-1]


def _package(node: Node) -> str:
    return text(child_of(child_of(_root(node), "package_declaration"), "scoped_identifier", "identifier"))
