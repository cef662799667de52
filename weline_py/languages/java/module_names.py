"""How a Java file names another: by the package that its folder stands for, and its type."""

import re

from weline_py.languages.naming import (
    NamingProject,
    UnnameableError,
    folder_of,
    folders_above,
    is_within,
    parts_below,
    stem_of,
    text_of,
)

_PACKAGE = re.compile(r"(?:\s|//[^\n]*|/\*.*?\*/|@[\w.]+(?:\([^)]*\))?)*+package\s+([\w.]+)\s*;", re.DOTALL)
_SOURCE_ROOT = re.compile(r"(?:.*/)?src/[^/]+/java[\w-]*(?=/)")
_KEYWORDS = frozenset(
    [
        "abstract",
        "assert",
        "boolean",
        "break",
        "byte",
        "case",
        "catch",
        "char",
        "class",
        "const",
        "continue",
        "default",
        "do",
        "double",
        "else",
        "enum",
        "extends",
        "false",
        "final",
        "finally",
        "float",
        "for",
        "goto",
        "if",
        "implements",
        "import",
        "instanceof",
        "int",
        "interface",
        "long",
        "native",
        "new",
        "null",
        "package",
        "private",
        "protected",
        "public",
        "return",
        "short",
        "static",
        "strictfp",
        "super",
        "switch",
        "synchronized",
        "this",
        "throw",
        "throws",
        "transient",
        "true",
        "try",
        "void",
        "volatile",
        "while",
    ]
)


def module_name(project: NamingProject, importer: str, target: str, like: str = "") -> str:
    """The full name of the type that the file is named after."""
    if project.has(target):
        package = declared_package(project, target)
    else:
        package = package_for(project, target, importer)
    return f"{package}.{stem_of(target)}".lstrip(".")


def declared_package(project: NamingProject, path: str) -> str:
    line = _PACKAGE.match(text_of(project, path))
    return line[1] if line else ""


def source_root(project: NamingProject, path: str) -> str | None:
    """The folder at which a file's package starts. None when its package does not follow its folder."""
    folder = folder_of(path)
    inner = declared_package(project, path).replace(".", "/")
    if inner and not f"/{folder}".endswith(f"/{inner}"):
        return None
    return folder.removesuffix(inner).rstrip("/")


def package_for(project: NamingProject, path: str, relative: str = "") -> str:
    """The package of a new file. `relative` is an existing file that may share its source root."""
    folder = folder_of(path)
    for neighbour in project.files_in(folder):
        if neighbour.endswith(".java"):
            return declared_package(project, neighbour)
    parts = parts_below(folder, _root_for(project, path, relative))
    for part in parts:
        if not part.isidentifier() or part in _KEYWORDS:
            raise UnnameableError(f"`{part}` cannot be part of a Java package's name. Choose another folder.")
    return ".".join(parts)


def _root_for(project: NamingProject, path: str, relative: str) -> str:
    if customary := _SOURCE_ROOT.match(path):
        return customary[0]
    nearby = (file for folder in folders_above(path) for file in project.files_in(folder))
    nearest_source = next((file for file in nearby if file.endswith(".java")), "")
    for file in filter(None, (relative, nearest_source)):
        root = source_root(project, file)
        if root is not None and is_within(path, root):
            return root
    raise UnnameableError(f"{path} is in no Java source folder, so its package is unknown. Choose another folder.")
