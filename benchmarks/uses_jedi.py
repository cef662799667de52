"""Answers the questions of uses.py with jedi: JSON in, JSON out. Arguments: jedi's folder, the repository.

A word is a use when jedi leads from it to the symbol, or to a member of that name in a subclass of its class.
"""

import ast
import json
import sys
from functools import cache, lru_cache
from pathlib import Path

sys.path.insert(0, sys.argv[1])
import jedi

ROOT = Path(sys.argv[2])
PROJECT = jedi.Project(ROOT)
Line = tuple[Path, int]


@lru_cache(maxsize=8)
def script(path: Path) -> jedi.Script:
    return jedi.Script(path=path, project=PROJECT, environment=jedi.InterpreterEnvironment())


def lines_of(path: Path, line: int, column: int) -> list[Line]:
    """Where jedi says that the name at a position is defined."""
    try:
        names = script(path).goto(line, column, follow_imports=True)
    except Exception:  # jedi fails in many ways on code that it cannot follow.
        return []
    return [(name.module_path, name.line) for name in names]


@cache
def classes(path: Path) -> list[ast.ClassDef]:
    inside = path is not None and path.is_relative_to(ROOT)
    return [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ClassDef)] if inside else []


@cache
def class_with_member(path: Path, line: int, name: str) -> Line | None:
    """The class whose member is declared, or assigned through `self`, on a line."""
    for owner in reversed(classes(path)):
        if owner.lineno < line <= (owner.end_lineno or 0):
            assigned = [n for n in ast.walk(owner) if isinstance(n, ast.Attribute) and n.attr == name]
            members = owner.body + [node for node in assigned if isinstance(node.ctx, ast.Store)]
            return (path, owner.lineno) if any(member.lineno == line for member in members) else None
    return None


@cache
def ancestry(owner: Line) -> frozenset[Line]:
    path, line = owner
    bases = [base for node in classes(path) if node.lineno == line for base in node.bases]
    found = [above for base in bases for above in lines_of(path, base.end_lineno or 0, base.end_col_offset or 0)]
    return frozenset({owner}).union(*(ancestry(above) for above in found if above != owner))


def answer(name: str, symbol: list, place: list) -> bool | None:
    path, wanted = ROOT / place[0], (ROOT / symbol[0], symbol[1])
    before = path.read_bytes()[: place[2]].rpartition(b"\n")[2]
    found = lines_of(path, place[1], len(before.decode("utf-8-sig", "replace")) + 1)
    if not found or wanted in found:
        return bool(found) or None
    owner = class_with_member(*wanted, name)
    heirs = (class_with_member(*definition, name) for definition in found)
    return owner is not None and any(heir and owner in ancestry(heir) for heir in heirs)


questions = json.load(sys.stdin)
by_file = sorted(range(len(questions)), key=lambda number: questions[number][2])
answers = {number: answer(*questions[number]) for number in by_file}
json.dump([answers[number] for number in range(len(questions))], sys.stdout)
