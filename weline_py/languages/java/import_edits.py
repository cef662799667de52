"""Read, add and remove the imports of a Java file."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from weline_py.languages.common.move_model import CodeVersion, MovingProject, Word
from weline_py.languages.common.move_text import after_line, file_start, in_sorted_lines, paragraph_at, removal
from weline_py.languages.java.module_names import declared_package
from weline_py.languages.naming import folder_of
from weline_py.syntax.nodes import child, children


class JavaImport(NamedTuple):
    path: str  # It ends in ".*" for a wildcard.
    is_static: bool = False
    node: Node | None = None

    @property
    def local(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def line(self) -> str:
        if self.is_static:
            return f"import static {self.path};"
        return f"import {self.path};"


def entries(code: CodeVersion) -> list[JavaImport]:
    found = []
    for node in children(code.root, "import_declaration"):
        path = code.text(child(node, "scoped_identifier", "identifier"))
        if child(node, "asterisk"):
            path += ".*"
        is_static = child(node, "static") is not None
        found.append(JavaImport(path, is_static, node))
    return found


def add(project: MovingProject, path: str, wanted: JavaImport) -> None:
    code = project.code(path)
    present = entries(code)
    is_own = not wanted.is_static and wanted.path.rpartition(".")[0] == declared_package(project, path)
    if is_own or any(entry.line == wanted.line for entry in present):
        return
    alike = [entry.node for entry in present if entry.node and entry.is_static == wanted.is_static]
    package = child(code.root, "package_declaration")
    if alike:
        project.edit(path, [in_sorted_lines(code, alike, wanted.line)])
    elif present and present[-1].node:
        project.edit(path, [after_line(code, present[-1].node.end_byte, f"\n{wanted.line}")])
    else:
        header_end = package.end_byte if package else file_start(code)
        project.edit(path, [paragraph_at(code, header_end, wanted.line)])


def remove(project: MovingProject, path: str, wanted: JavaImport) -> None:
    code = project.code(path)
    nodes = [entry.node for entry in entries(code) if entry.node and entry.line == wanted.line]
    project.edit(path, [removal(code, *node.byte_range) for node in nodes[:1]])


def bare_words(code: CodeVersion, name: str) -> list[Word]:
    """In code, and in the links of doc comments, which imports serve too."""
    return [word for word in code.spelled(name) if is_bare(code, word)]


def is_bare(code: CodeVersion, word: Word) -> bool:
    if code.data.endswith(b".", 0, word.start) and not code.data.endswith(b"...", 0, word.start):
        return False
    before = code.data[max(0, word.start - 20) : word.start].rstrip()
    if before.endswith((b"@link", b"@linkplain", b"@see", b"@throws", b"@exception", b"@value")):
        return True
    return code.is_free(word) and not code.is_in(word, ("import_declaration", "package_declaration"))


def drop_unused(project: MovingProject, path: str, name: str) -> None:
    code = project.code(path)
    if bare_words(code, name):
        return
    for entry in entries(code):
        if entry.local == name:
            remove(project, path, entry)


def package_files(project: MovingProject, path: str) -> list[str]:
    """The files of the same package as `path`, in every source folder."""
    package = declared_package(project, path)
    others: Sequence[str]
    if package:
        others = project.holding(package.rpartition(".")[2])
    else:
        others = project.files_in(folder_of(path))
    return [other for other in others if other.endswith(".java") and declared_package(project, other) == package]
