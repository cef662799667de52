"""Read, add and remove the imports of a Go file."""

import re
from typing import NamedTuple

from tree_sitter import Node

from weline_py.languages.common.move_model import CodeVersion, MoveEdit, MovingProject, Word, descendants
from weline_py.languages.common.move_text import after_line, removal
from weline_py.languages.go.module_names import declared_package
from weline_py.syntax.nodes import child, children


class Spec(NamedTuple):
    path: str
    alias: str
    local: str
    node: Node | None = None

    @property
    def line(self) -> str:
        return f'{self.alias} "{self.path}"'.lstrip()

    @property
    def is_standard(self) -> bool:
        return "." not in self.path.partition("/")[0]


def specs(project: MovingProject, code: CodeVersion) -> list[Spec]:
    found = []
    for declaration in children(code.root, "import_declaration"):
        for node in descendants(declaration, "import_spec"):
            path = code.field(node, "path")[1:-1]
            alias = code.field(node, "name")
            found.append(Spec(path, alias, alias or _package_name(project, code, path), node))
    return found


def _package_name(project: MovingProject, code: CodeVersion, path: str) -> str:
    """Another module's package need not be named like its folder, so the file's own words choose among guesses."""
    if files := project.imported_files(code.path, path):
        packages = (declared_package(project, file) for file in files)
        return next((package for package in packages if package != "main"), "main")
    last = re.sub(r"[./]v\d+$", "", path).rpartition("/")[2]
    guesses = [last, path.rpartition("/")[2], re.sub(r"\W", "", last), *reversed(re.split(r"\W", last))]
    guesses = [guess for guess in guesses if guess.isidentifier()]
    if guesses == [last] * 4:
        return last
    return next((guess for guess in guesses if qualifiers(code, guess)), last)


def qualifiers(code: CodeVersion, name: str) -> list[Word]:
    return [word for word in code.uses(name) if code.data.startswith(b".", word.end)]


def add(project: MovingProject, path: str, wanted: Spec) -> None:
    code = project.code(path)
    present = specs(project, code)
    if any(spec.line == wanted.line for spec in present):
        return
    declarations = children(code.root, "import_declaration")
    if not declarations:
        clause = child(code.root, "package_clause") or code.root
        project.edit(path, [after_line(code, clause.end_byte, f"\nimport {wanted.line}")])
        return
    group = next(filter(None, (child(node, "import_spec_list") for node in declarations)), None)
    if group is None or group.start_point[0] == group.end_point[0] or not child(group, "import_spec"):
        last = declarations[-1]
        lines = [f"\t{code.text(node)}\n" for node in descendants(last, "import_spec")]
        if lines and "C" not in [spec.path for spec in present]:
            project.edit(path, [MoveEdit(*last.byte_range, f"import (\n{''.join(lines)})")])
            add(project, path, wanted)
        else:
            project.edit(path, [after_line(code, last.end_byte, f"import {wanted.line}")])
        return
    nodes = [(spec, spec.node) for spec in present if spec.node and spec.node.parent == group]
    alike = [(spec, node) for spec, node in nodes if spec.is_standard == wanted.is_standard]
    earlier = [node for spec, node in alike if spec.path < wanted.path]
    if earlier:
        edit = after_line(code, earlier[-1].end_byte, f"\t{wanted.line}")
    elif alike or wanted.is_standard:
        start = (alike or nodes)[0][1].start_byte
        gap = "\n" if alike else "\n\n"
        edit = MoveEdit(start, start, f"{wanted.line}{gap}\t")
    else:
        edit = after_line(code, nodes[-1][1].end_byte, f"\n\t{wanted.line}")
    project.edit(path, [edit])


def drop_unused(project: MovingProject, path: str, name: str) -> None:
    code = project.code(path)
    spec = next((spec for spec in specs(project, code) if spec.local == name), None)
    if spec is None or spec.node is None or qualifiers(code, name):
        return
    declaration = next(node for node in code.around(spec.node) if node.type == "import_declaration")
    is_alone = len(list(descendants(declaration, "import_spec"))) == 1
    removed = declaration if is_alone else spec.node
    project.edit(path, [removal(code, *removed.byte_range)])
