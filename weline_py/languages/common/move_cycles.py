"""Whether an import cycle breaks a program: load its modules on paper, before the move and after it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Literal, NamedTuple

from weline_py.languages.common.move_model import CannotMoveError, CodeVersion, Move, MovingProject

_MOST_ENTRIES = 40


class LoadStep(NamedTuple):
    """One thing that a module does while it loads."""

    action: Literal["load", "need", "define"]
    path: str = ""
    name: str = ""


class Fault(NamedTuple):
    cycle: tuple[str, ...]
    name: str


Steps = Callable[[str], Sequence[LoadStep]]
StepReader = Callable[[MovingProject, CodeVersion], Iterable[LoadStep]]


def refuse_breaking_cycle(project: MovingProject, move: Move, read_steps: StepReader, start: Steps) -> None:
    """Any of the edited files may be imported first, and so may those that they load. `start` imports one."""

    @cache
    def after(path: str) -> list[LoadStep]:
        return list(read_steps(project, project.code(path)))

    @cache
    def before(path: str) -> list[LoadStep]:
        code = project.original(path)
        if code is project.code(path):
            return after(path)
        return list(read_steps(project, code)) if code else []

    edited = [move.source, move.destination]
    looping = [path for path in edited if shortest_cycle(path, lambda one: _loaded(after(one)))]
    if not looping:
        return
    old = [path for path in looping if project.original(path)]
    old_faults = [_first_fault(start(path), before) for path in old]
    known = {fault.name for fault in old_faults if fault}
    neighbours = [other for path in looping for other in _loaded(after(path))]
    for entry in list(dict.fromkeys([*looping, *neighbours]))[:_MOST_ENTRIES]:
        fault = _first_fault(start(entry), after)
        if fault is None or fault.name in known or (project.original(entry) and _first_fault(start(entry), before)):
            continue
        raise CannotMoveError(
            f"It would make an import cycle that breaks the program: {' -> '.join(fault.cycle)}. "
            f"{fault.cycle[-2]} would need `{fault.name}` before {fault.cycle[0]} has defined it. "
            "Move what the symbol uses along with it in the same plan, or choose another file."
        )


def shortest_cycle(start: str, edges: Callable[[str], Iterable[str]]) -> list[str]:
    """From `start` back to it; empty if there is none."""
    routes = [[start]]
    seen = set()
    for route in routes:
        for following in edges(route[-1]):
            if following == start and len(route) > 1:
                return [*route, start]
            if following not in seen and following != start:
                seen.add(following)
                routes.append([*route, following])
    return []


def _loaded(steps: Sequence[LoadStep]) -> list[str]:
    return [step.path for step in steps if step.action == "load"]


def _first_fault(entry: Sequence[LoadStep], steps: Steps) -> Fault | None:
    defined: dict[str, set[str]] = {}
    stack = [("", iter(entry))]
    while stack:
        path, remaining = stack[-1]
        step = next(remaining, None)
        if step is None:
            stack.pop()
        elif step.action == "define":
            defined[path].add(step.name)
        elif step.action == "load" and step.path not in defined:
            defined[step.path] = set()
            stack.append((step.path, iter(steps(step.path))))
        elif step.action == "need" and step.path != path:
            loading = [one for one, _ in stack]
            is_missing = step.path in loading and step.name not in defined[step.path]
            if is_missing and LoadStep("define", name=step.name) in steps(step.path):
                return Fault((*loading[loading.index(step.path) :], step.path), step.name)
    return None
