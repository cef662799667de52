"""Answers the questions of uses.py with jedi: JSON in, JSON out. Arguments: jedi's folder, the repository.

A word is a use when jedi leads from it to the symbol, or to that name in the same module, class or a subclass.
"""

import ast
import contextlib
import json
import re
import sys
from functools import cache, lru_cache
from pathlib import Path

sys.path.insert(0, sys.argv[1])
import jedi
from jedi.inference.gradual import typeshed

ROOT = Path(sys.argv[2])
PROJECT = jedi.Project(ROOT)
KEYWORDS = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+")
Position = tuple[Path, int, int]
classes: dict[tuple[Path, int], ast.ClassDef] = {}

# jedi brings stubs of its own for Django, and would lead there instead of into the repository.
typeshed.DJANGO_INIT_PATH = typeshed.DJANGO_INIT_PATH.with_name("absent.pyi")


@lru_cache(maxsize=8)
def script(path: Path) -> jedi.Script:
    return jedi.Script(path=path, project=PROJECT, environment=jedi.InterpreterEnvironment())


def definitions_of(path: Path, line: int, column: int) -> list[Position]:
    """Where jedi says that the name at a position is defined."""
    try:
        names = script(path).goto(line, column, follow_imports=True)
    except Exception:  # jedi fails in many ways on code that it cannot follow.
        return []
    return [(name.module_path, name.line, name.column) for name in names]


@cache
def declarations(path: Path | None) -> dict[Position, ast.Module | ast.ClassDef]:
    """Each name that a module or a class declares, or that a method assigns through `self`, with its owner."""
    if path is None or not path.is_relative_to(ROOT):
        return {}
    found, lines = {}, path.read_text(errors="replace").split("\n")

    def visit(holder: ast.AST, owner: ast.Module | ast.ClassDef, in_function: bool) -> None:
        for node in ast.iter_child_nodes(holder):
            is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
            if (is_function or isinstance(node, ast.ClassDef)) and not in_function:
                found[path, node.lineno, KEYWORDS.match(lines[node.lineno - 1]).end()] = owner
            elif is_stored and isinstance(node, ast.Name) and not in_function:
                found[path, node.lineno, node.col_offset] = owner
            elif is_stored and isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self":
                found[path, node.lineno, node.end_col_offset - len(node.attr)] = owner
            if isinstance(node, ast.ClassDef):
                classes[path, node.lineno] = node
                visit(node, node, in_function=False)
            else:
                visit(node, owner, in_function or is_function or isinstance(node, ast.comprehension))

    with contextlib.suppress(SyntaxError):
        visit(tree := ast.parse(path.read_bytes()), tree, in_function=False)
    return found


@cache
def ancestry(path: Path, owner: ast.Module | ast.ClassDef) -> frozenset[ast.AST]:
    found = {owner}
    for base in getattr(owner, "bases", ()):
        for file, line, _ in definitions_of(path, base.end_lineno, base.end_col_offset):
            if declarations(file) and (above := classes.get((file, line))) not in (None, owner):
                found |= ancestry(file, above)
    return frozenset(found)


def position_of(file: str, line: int, byte: int) -> Position:
    before = (ROOT / file).read_bytes()[:byte].rpartition(b"\n")[2]
    return ROOT / file, line, len(before.decode("utf-8-sig", "replace"))


def answer(_name: str, symbol: list, place: list) -> bool | None:
    wanted, (path, line, column) = position_of(*symbol), position_of(*place)
    # From a declaration, jedi goes on to the one that it overrides.
    is_declaration = (path, line, column) in declarations(path)
    found = [(path, line, column)] if is_declaration else definitions_of(path, line, column + 1)
    if not found or wanted in found:
        return bool(found) or None
    owner = declarations(wanted[0]).get(wanted)
    return any((heir := declarations(at[0]).get(at)) and owner in ancestry(at[0], heir) for at in found)


questions = json.load(sys.stdin)
by_file = sorted(range(len(questions)), key=lambda number: questions[number][2])
answers = {number: answer(*questions[number]) for number in by_file}
json.dump([answers[number] for number in range(len(questions))], sys.stdout)
