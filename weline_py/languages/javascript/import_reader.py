"""`import`, `export ... from`, `require()` and `import()`."""

from collections.abc import Iterator

from tree_sitter import Node

from weline_py.syntax.model import Import
from weline_py.syntax.nodes import child, children, field_text, imported, leaves, text, unquoted

_CLAUSES = frozenset({"import_clause", "named_imports", "export_clause"})


def read_imports(node: Node, data: bytes) -> Iterator[Import]:
    if node.type == "call_expression":
        if is_module_call(node, data):
            yield from _module_call(node, data)
    elif source := node.child_by_field_name("source"):
        yield from _statement(node, unquoted(source, data), data)
    elif clause := child(node, "import_require_clause"):
        yield imported(node, unquoted(child(clause, "string"), data), None, text(child(clause, "identifier"), data))


def is_module_call(node: Node, data: bytes) -> bool:
    callee = node.child_by_field_name("function")
    return (
        callee is not None and callee.end_byte - callee.start_byte < 8 and text(callee, data) in ("require", "import")
    )


def _statement(node: Node, module: str, data: bytes) -> Iterator[Import]:
    reexport = node.type == "export_statement"
    clauses = children(node, "*", "namespace_export", *_CLAUSES)
    items = [item for clause in clauses for item in leaves(clause, _CLAUSES) if not item.is_extra]
    if not items:
        yield imported(node, module)
    for item in items:
        if item.type == "*":
            yield imported(node, module, "*", reexport=True)
        elif item.type == "identifier":
            yield imported(node, module, "default", text(item, data))
        elif item.type in ("namespace_import", "namespace_export"):
            yield imported(node, module, None, unquoted(item.children[-1], data), reexport=reexport)
        elif name := item.child_by_field_name("name"):
            alias = unquoted(item.child_by_field_name("alias"), data)
            yield imported(node, module, unquoted(name, data), alias, reexport=reexport)


def _module_call(call: Node, data: bytes) -> Iterator[Import]:
    module = unquoted(child(call.child_by_field_name("arguments"), "string"), data)
    holder = call.parent
    name = None
    if holder and holder.type == "await_expression":
        holder = holder.parent
    elif holder and holder.type == "member_expression" and field_text(call, "function", data) == "require":
        name = field_text(holder, "property", data)
        holder = holder.parent
    target = None
    if holder and holder.type == "variable_declarator":
        target = holder.child_by_field_name("name")
    if holder is None or target is None:
        reexport = holder is not None and field_text(holder, "left", data) == "module.exports" and name is None
        yield imported(call, module, "*" if reexport else name, reexport=reexport)
    elif target.type == "identifier":
        alias = text(target, data)
        yield imported(holder, module, name, None if alias == name else alias)
    elif name or target.type != "object_pattern":
        yield imported(holder, module, name)
    else:
        for item in target.named_children:
            if item.type == "pair_pattern":
                value = item.child_by_field_name("value")
                alias = text(value, data) if value and value.type == "identifier" else ""
                yield imported(holder, module, unquoted(item.child_by_field_name("key"), data), alias)
            elif item.type.startswith(("shorthand", "object_assignment")):
                yield imported(holder, module, text(item.child_by_field_name("left") or item, data))
