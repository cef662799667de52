"""The modules of Rust crates, as their `mod` declarations make them, and the modules that a name can mean."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from weline_py.languages.moving import ProjectSources
from weline_py.languages.naming import folder_of, join, name_of
from weline_py.languages.rust.module_files import Inner, ModuleDeclaration, RustFile, UseDeclaration, UseTree
from weline_py.languages.rust.module_names import crate_roots, is_2015, library_name


@dataclass(eq=False)
class CrateModule:
    file: RustFile
    inner: Inner  # Empty for the module of a whole file.
    folder: str  # Where the files of its own modules are.
    parent: "CrateModule | None" = None
    declaration: ModuleDeclaration | None = None
    children: list["CrateModule"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.declaration.name.text if self.declaration else ""

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.parent.path, self.name) if self.parent else ()

    @property
    def root(self) -> "CrateModule":
        return self.parent.root if self.parent else self

    @property
    def uses(self) -> list[UseDeclaration]:
        return [use for use in self.file.uses if use.inner == self.inner]

    def walk(self) -> Iterator["CrateModule"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def use_leaves(self) -> list[tuple[UseDeclaration, tuple[str, ...], UseTree]]:
        """Each thing that the module imports: its declaration, its whole path and its leaf of the `use` tree."""
        found = []
        for use in self.uses:
            found += [(use, names, leaf) for names, leaf in use.tree.leaves() if names]
        return found

    def lineage(self) -> list["CrateModule"]:
        """The modules from the crate's root down to this one."""
        if not self.parent:
            return [self]
        return [*self.parent.lineage(), self]


class PathStep(NamedTuple):
    """Where a segment of a path leads."""

    target: CrateModule
    is_declared: bool = False  # By its own `mod`, and not by a `use` that gives it a name.
    binder: CrateModule | None = None  # The module with that `use`, if the name is the target's own.


class Crates:
    def __init__(self, sources: ProjectSources) -> None:
        self._sources = sources
        self._files: dict[str, RustFile] = {}
        self._roots: dict[str, CrateModule] = {}
        self._steps: dict[tuple[CrateModule, str], PathStep | None] = {}
        self.libraries: dict[str, CrateModule] = {}  # Those whose paths matter, by the name that other crates use.

    def around(self, path: str) -> list[CrateModule]:
        """The crates of the package that holds a file."""
        return [self.crate(root) for root in crate_roots(self._sources, path)]

    def crate(self, root: str) -> CrateModule:
        if root not in self._roots:
            self._roots[root] = CrateModule(self.file(root), (), folder_of(root))
            self._add_children(self._roots[root])
        return self._roots[root]

    def file(self, path: str) -> RustFile:
        if path not in self._files:
            self._files[path] = RustFile(self._sources.code(path))
        return self._files[path]

    def library_name(self, root: CrateModule) -> str | None:
        return library_name(self._sources, root.file.code.path)

    def is_2015(self, module: CrateModule) -> bool:
        return is_2015(self._sources, module.root.file.code.path)

    def _add_children(self, module: CrateModule) -> None:
        code = module.file.code
        for declaration in module.file.declarations:
            if declaration.inner != module.inner:
                continue
            name = declaration.name.text
            folder = join(module.folder, name.removeprefix("r#"))
            if declaration.body is not None:
                child = CrateModule(module.file, (*module.inner, name), folder, module, declaration)
            else:
                paths = [f"{folder}.rs", join(folder, "mod.rs")]
                if declaration.path_attribute:
                    base = module.folder if module.inner else folder_of(code.path)
                    paths = [join(base, code.between(*declaration.path_attribute))]
                    folder = folder_of(paths[0])
                path = next(filter(self._sources.has, paths), None)
                if (
                    path is None
                    or not path.endswith(".rs")
                    or any(one.file.code.path == path for one in module.lineage())
                ):
                    continue
                child = CrateModule(self.file(path), (), folder, module, declaration)
            module.children.append(child)
            self._add_children(child)

    def first_step(self, here: CrateModule, name: str, *, from_root: bool) -> PathStep | None:
        if name in ("crate", "$crate"):
            return PathStep(here.root)
        starts_at_root = from_root and name not in ("self", "super")
        start = here.root if starts_at_root else here
        step = self.step(start, name)
        if step is None and name in self.libraries:
            return PathStep(self.libraries[name])
        return step

    def step(self, module: CrateModule, name: str) -> PathStep | None:
        if name in ("self", "super"):
            target = module if name == "self" else module.parent
            return PathStep(target) if target else None
        if (module, name) not in self._steps:
            self._steps[module, name] = None  # Imports may lead in a circle.
            self._steps[module, name] = self._find(module, name)
        return self._steps[module, name]

    def _find(self, module: CrateModule, name: str) -> PathStep | None:
        for child in module.children:
            if child.name == name:
                return PathStep(child, is_declared=True)
        leaves = module.use_leaves()
        named = [
            (use, names, leaf) for use, names, leaf in leaves if not leaf.is_glob and (leaf.alias or names[-1]) == name
        ]
        for use, names, leaf in named:
            if last := self.last_step(module, names):
                is_own_name = last.is_declared and not leaf.alias and use.visibility[0] == use.keyword
                binder = module if is_own_name else None
                return PathStep(last.target, binder=binder)
        if named:
            return None
        for _, names, leaf in leaves:
            if not leaf.is_glob or names[0] == name:
                continue
            source = self.resolve(module, names)
            if source is None:
                continue
            step = self.step(source, name)
            if step and (source in module.lineage() or not _is_private(step)):
                return step
        return None

    def resolve(self, here: CrateModule, names: tuple[str, ...]) -> CrateModule | None:
        """The path of a `use`."""
        step = self.last_step(here, names)
        return step.target if step else None

    def last_step(self, here: CrateModule, names: tuple[str, ...]) -> PathStep | None:
        step = self.first_step(here, names[0], from_root=self.is_2015(here))
        for name in names[1:]:
            step = step and self.step(step.target, name)
        return step


def _is_private(step: PathStep) -> bool:
    declaration = step.target.declaration
    if step.is_declared and declaration:
        return declaration.visibility[0] == declaration.keyword
    return step.binder is not None


def own_folder(path: str) -> str:
    """The folder that holds a file's submodules, unless the file is a crate's root."""
    if name_of(path) == "mod.rs":
        return folder_of(path)
    return path.removesuffix(".rs")
