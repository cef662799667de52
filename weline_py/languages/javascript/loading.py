"""What a JavaScript or TypeScript module does while it is imported."""

from collections.abc import Iterator

from tree_sitter import Node

from weline_py.languages.common.move_cycles import LoadStep, refuse_breaking_cycle
from weline_py.languages.common.move_model import CodeVersion, Move, MovingProject, Word
from weline_py.languages.javascript.declarations import declarations, declared_by, is_script_file
from weline_py.languages.javascript.import_edits import entries, local_exports
from weline_py.syntax.nodes import child

_FUNCTIONS = ("function_declaration", "generator_function_declaration", "function_expression", "arrow_function")
_TYPES = ("type_annotation", "type_arguments", "type_parameters", "interface_declaration", "type_alias_declaration")
_DEFERRED = (*_FUNCTIONS, *_TYPES, "method_definition", "function_signature", "import_statement", "export_clause")


def refuse_cycles(project: MovingProject, move: Move) -> None:
    refuse_breaking_cycle(project, move, _steps, lambda path: [LoadStep("load", path)])


def eager_nodes(code: CodeVersion, statement: Node) -> Iterator[Node]:
    """The names that running a statement reads, also in the file's functions that it calls."""
    pending = [statement]
    called = set()
    while pending:
        node = pending.pop()
        is_instance_field = node.type.endswith("field_definition") and not child(node, "static")
        if node.type in _DEFERRED or is_instance_field:
            continue
        if node.type in ("identifier", "shorthand_property_identifier"):
            yield node
        if node.type in ("call_expression", "new_expression"):
            callee = node.named_children[0]
            if callee.type == "parenthesized_expression":
                bodies = [one.child_by_field_name("body") for one in callee.named_children]
                pending += filter(None, bodies)
            elif callee.type == "identifier" and code.text(callee) not in called:
                called.add(code.text(callee))
                pending += _bodies(code, code.text(callee))
        pending += node.named_children


def eager_names(code: CodeVersion, statement: Node) -> set[str]:
    words = (Word(code.text(node), *node.byte_range) for node in eager_nodes(code, statement))
    return {word.text for word in words if code.is_free(word)}


def _bodies(code: CodeVersion, name: str) -> Iterator[Node]:
    for found in declarations(code):
        if found.name != name:
            continue
        declarator = child(found.node, "variable_declarator")
        function = declarator.child_by_field_name("value") if declarator else found.node
        body = function.child_by_field_name("body") if function else None
        if body is None or body.type != "class_body":
            yield from filter(None, [body])
            continue
        for member in body.named_children:
            if code.field(member, "name") == "constructor" or member.type.endswith("field_definition"):
                yield from filter(None, [member.child_by_field_name("body") or member.child_by_field_name("value")])


def _steps(project: MovingProject, code: CodeVersion) -> Iterator[LoadStep]:
    if not is_script_file(code.path):
        return
    yield from (
        LoadStep("define", name=found.name) for found in declarations(code) if found.is_hoisted and found.is_exported
    )
    found = [entry for entry in entries(code) if entry.statement.parent == code.root and not entry.wanted.is_type]
    files = {entry: file for entry in found for file in project.imported_files(code.path, entry.wanted.module)[:1]}
    for entry, file in files.items():
        if entry.wanted.form == "export" or (entry.wanted.form == "import" and _is_value(code, entry.wanted.local)):
            yield LoadStep("load", file)
    imported = {entry.wanted.local: entry for entry in files if entry.wanted.form != "export"}
    exported = list(local_exports(code))
    is_commonjs = any(not item.type.startswith("export_") for _, _, item in exported)
    for statement in code.root.named_children:
        for entry, file in files.items():
            if entry.statement == statement and entry.wanted.form == "require":
                yield LoadStep("load", file)
                yield LoadStep("need", file, entry.wanted.name)
        for node in eager_nodes(code, statement) if imported else ():
            used = imported.get(code.text(node))
            if used and code.is_free(Word(code.text(node), *node.byte_range)):
                name = code.field(node.parent, "property") if used.wanted.name == "*" else used.wanted.name
                yield LoadStep("need", _home(project, code, node, files[used], used.wanted.name), name)
        if is_commonjs:
            inside = (
                name for _, name, item in exported if statement.start_byte <= item.start_byte < statement.end_byte
            )
            yield from (LoadStep("define", name=name) for name in inside)
            continue
        for declared in declared_by(code, statement):
            yield LoadStep("define", name="default" if declared.is_default else declared.name)


def _home(project: MovingProject, code: CodeVersion, node: Node, file: str, name: str) -> str:
    """The file that declares a name, which `file` may only pass on."""
    if project.code(code.path) is not code:
        return file
    named = node.parent.child_by_field_name("property") if name == "*" and node.parent else None
    found = project.meaning(code.path, Word(code.text(named or node), *(named or node).byte_range))
    return found[0].path if found else file


def _is_value(code: CodeVersion, name: str) -> bool:
    """A compiler leaves out an import that only types use."""
    nodes = (code.node_at(word.start, word.end) for word in code.spelled(name))
    return any(node.type != "type_identifier" and not _is_imported(node) for node in nodes)


def _is_imported(node: Node) -> bool:
    return node.parent is not None and node.parent.type in ("import_specifier", "import_clause", "namespace_import")
