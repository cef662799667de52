"""Moving a Go file to another package, or a package to another folder."""

import re
from fnmatch import fnmatchcase

from weline_py.languages.code import decoded
from weline_py.languages.go.module_names import import_path, is_ignored, may_import
from weline_py.languages.go.package_files import GoFile
from weline_py.languages.go.package_moves import GoPackages
from weline_py.languages.go.qualifier_updates import QualifierUpdater
from weline_py.languages.go.start_up import start_up_code
from weline_py.languages.moving import MoveError, MoveRules, Moves, ProjectSources, some
from weline_py.languages.naming import folder_of, folders_above, is_within, join, name_of, nearest

_EMBED = re.compile(rb"^[ \t]*//go:embed[ \t]+([^\r\n]+)", re.MULTILINE)
_PATTERN = re.compile(rb"(?:all:)?([^\s\"`]+)")
_MAIN = re.compile(rb"^func main\(", re.MULTILINE)
_INIT = re.compile(rb"^func init\(", re.MULTILINE)


def update(moves: Moves) -> None:
    for path in moves.holding(["embed"], ".go"):
        _update_embedded(moves, path)
    packages = GoPackages(moves)
    packages.refuse_unsound()
    if not packages.leaving:
        return
    folders = {*packages.sources, *packages.leaving.values()}
    paths = {path for folder in folders for path in packages.members(folder)}
    for name in packages.by_import_path:
        quoted = f'"{name}"'.encode()
        paths.update(path for path in moves.holding([name_of(name)], ".go") if quoted in moves.before.content(path))
    updaters = [QualifierUpdater(moves, packages, path) for path in sorted(paths)]
    for updater in updaters:
        updater.export_shared_names()
    for updater in updaters:
        updater.update()
    if packages.exported:
        moves.notes.append(f"Exported, since another package now uses them: {some(packages.exported.values(), 10)}.")
    names = {}
    for name, folder in packages.by_import_path.items():
        if packages.final_folder(folder) != folder and folder:
            names[name] = import_path(moves.after, packages.final_folder(folder))
    for path, where, name in moves.spelled_out(names, "/"):
        data = moves.before.content(path)
        is_import = path.endswith(".go") and moves.before.code(path).around(where[0], "import_spec")
        if not is_import and not data.startswith(b"/", where[1]):
            moves.replace(path, where, name, certain=False)
    for path in packages.leaving:
        if packages.final_folder(folder_of(path)) != packages.new_folder(path):
            for match in _INIT.finditer(moves.before.content(path)):
                moves.point_out(path, match.span())


def check(moves: Moves) -> None:
    """Refuses a move that breaks an `internal` folder's rule, makes an import cycle, or stops start-up code."""
    moved = moves.moved(".go")
    _note_start_up_order(moves)
    if all(folder_of(old) == folder_of(new) for old, new in moved.items()):
        return
    graph = _ImportGraph(moves.after)
    folders = sorted({folder_of(path) for pair in moved.items() for path in pair})
    importers = {path for folder in filter(None, folders) for path in moves.after.holding(name_of(folder))}
    for path in sorted(importers.union(moved.values())):
        if not path.endswith(".go") or "testdata/" in path:
            continue
        for folder in graph.imported_by(path):
            if not may_import(path, folder) and (folder in folders or path in moved.values()):
                raise MoveError(f"{path} would import {folder}, which is internal. Choose another folder.")
    for folder in folders:
        if cycle := graph.cycle_through(folder):
            raise MoveError(
                f"The move would make an import cycle: {', '.join(cycle)}. Move the files that use each other together."
            )
    _check_still_run(moves, graph)


def _runs_at_start(moves: Moves, path: str) -> bool:
    return "/testdata/" not in f"/{path}" and bool(start_up_code(moves.before.code(path).root))


def _note_start_up_order(moves: Moves) -> None:
    """Go initializes the files of a package in the order of their names."""
    packages = GoPackages(moves)
    for old, new in moves.moved(".go").items():
        if name_of(old) == name_of(new) or not _runs_at_start(moves, old):
            continue
        for other in packages.members(folder_of(old)):
            theirs = moves.destination(other)
            if folder_of(theirs) != folder_of(new) or (old < other) == (new < theirs):
                continue
            if _runs_at_start(moves, other):
                order = "before" if new < theirs else "after"
                moves.notes.append(
                    f"Warning: Go initializes files in the order of their names, so the `init` functions or variables "
                    f"of {new} now run {order} those of {theirs}. Check if the order matters."
                )
                break


def _check_still_run(moves: Moves, after: "_ImportGraph") -> None:
    """A file that leaves its package runs only in the programs that import the new one."""
    packages = GoPackages(moves)
    before = _ImportGraph(moves.before)
    for path, new in packages.leaving.items():
        old = folder_of(path)
        if path.endswith("_test.go") or packages.final_folder(old) == new or not _runs_at_start(moves, path):
            continue
        if after.loads(packages.final_folder(old), new):
            continue
        subject = f"{path} has an `init` function or a variable set by a call"
        advice = f'Add `import _ "{import_path(moves.after, new)}"` where it must run, in the same plan.'
        for program in _programs(moves.before):
            if before.loads(folder_of(program), old) and not after.loads(folder_of(moves.destination(program)), new):
                raise MoveError(f"{subject}, which the program of {program} would no longer run. {advice}")
        files = [one for one in moves.after.holding("import") if one.endswith(".go") and not one.endswith("_test.go")]
        if packages.new_name(new) != "main" and not any(new in after.imported_by(one) for one in files):
            raise MoveError(f"{subject}, which would no longer run, since nothing imports its new package. {advice}")
        moves.notes.append(f"Warning: {subject}, which now runs only where its new package is imported.")


def _programs(sources: ProjectSources) -> list[str]:
    """The files that have `func main`."""
    paths = [path for path in sources.holding("main") if path.endswith(".go") and sources.has(path)]
    return sorted(path for path in paths if _MAIN.search(sources.content(path)) and not is_ignored(sources, path))


class _ImportGraph:
    def __init__(self, sources: ProjectSources) -> None:
        self._sources = sources
        self._imports: dict[str, list[str]] = {}

    def imported_by(self, path: str) -> list[str]:
        """The folders of its own module."""
        if path not in self._imports:
            self._imports[path] = []
            if manifest := nearest(self._sources, path, "go.mod"):
                module = import_path(self._sources, folder_of(manifest))
                names = [spec.path for spec in GoFile(self._sources.code(path)).imports if is_within(spec.path, module)]
                self._imports[path] = [join(folder_of(manifest), name[len(module) + 1 :]) for name in names]
        return self._imports[path]

    def loads(self, start: str, folder: str) -> bool:
        """Whether one package is the other or imports it, directly or not, outside of tests."""
        return start == folder or folder in self._reach(start, with_tests=False)

    def cycle_through(self, start: str) -> list[str]:
        """Tests inside a package count for that package alone, so each one on a way back is tried as the start too."""
        reached = self._reach(start)
        if start in reached:
            return reached[start]
        word = name_of(start) if start else "import"
        for path in self._sources.holding(word):
            folder = folder_of(path)
            may_close = path.endswith("_test.go") and folder in reached and start in self.imported_by(path)
            if not may_close:
                continue
            if cycle := self._reach(folder).get(folder):
                return cycle
        return []

    def _reach(self, start: str, *, with_tests: bool = True) -> dict[str, list[str]]:
        """Each folder that it imports, directly or not, with the shortest way there."""
        ways: dict[str, list[str]] = {}
        queue: list[tuple[str, list[str]]] = [(start, [])]
        for folder, way in queue:
            for path in self._members(folder, with_tests=with_tests and not way):
                for imported in self.imported_by(path):
                    if imported not in ways:
                        ways[imported] = [*way, f"{path} imports {imported or 'the root package'}"]
                        queue.append((imported, ways[imported]))
        return ways

    def _members(self, folder: str, *, with_tests: bool) -> list[str]:
        found = []
        for path in self._sources.files_in(folder):
            if not path.endswith(".go") or is_ignored(self._sources, path):
                continue
            is_test = path.endswith("_test.go")
            if not is_test or (with_tests and not GoFile(self._sources.code(path)).package.endswith("_test")):
                found.append(path)
        return found


def _update_embedded(moves: Moves, path: str) -> None:
    """A pattern cannot lead out of its file's folder."""
    data = moves.before.content(path)
    folder = folder_of(path)
    for line in _EMBED.finditer(data):
        for match in _PATTERN.finditer(data, *line.span(1)):
            pattern = decoded(match[1])
            new = moves.rebased(path, pattern)
            old_glob = join(folder, pattern)
            new_glob = join(folder_of(moves.destination(path)), new)
            lost = [old for old, to in moves.files.items() if _embeds(old_glob, old) and not _embeds(new_glob, to)]
            stays = join(folder_of(moves.destination(path)), pattern)
            if any(_embeds(old_glob, old) and _embeds(stays, to) for old, to in moves.files.items()):
                continue
            if new.startswith("..") or lost:
                raise MoveError(f"{path} embeds `{pattern}`, which must stay below its folder. Move the two together.")
            moves.replace(path, match.span(1), new)


def _embeds(glob: str, path: str) -> bool:
    return any(fnmatchcase(one, glob) for one in (path, *folders_above(path)))


RULES = MoveRules(update, check=check, manifests=r"go\.(mod|work)")
