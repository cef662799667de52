"""Rewrite the paths and `use` trees of a Rust module, so that each leads where it did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from weline_py.languages.moving import MoveError, Moves
from weline_py.languages.rust.crate_tree import CrateModule, Crates, PathStep
from weline_py.languages.rust.module_files import Token, UseDeclaration, UseTree
from weline_py.languages.rust.module_moves import ModulePath
from weline_py.languages.rust.module_names import path_between


@dataclass
class PathTargets:
    """What a module's paths lead to, which must stay visible to it."""

    modules: set[CrateModule] = field(default_factory=set)
    names: set[tuple[CrateModule, str]] = field(default_factory=set)  # Each with the module that it is looked up in.
    globbed: set[CrateModule] = field(default_factory=set)


class PathUpdater:
    def __init__(
        self, moves: Moves, crates: Crates, new: Callable[[CrateModule], ModulePath], here: CrateModule
    ) -> None:
        self._moves = moves
        self._crates = crates
        self._new = new
        self._here = here
        self._code = here.file.code
        self._is_2015 = crates.is_2015(here)
        self._from_root = False
        self._is_rooted = False
        self.reach = PathTargets()

    def update(self, gained: set[str]) -> None:
        """`gained` has the names of the modules that this one will declare, and did not."""
        for use in self._here.uses:
            self._is_rooted = use.tree.is_rooted
            self._from_root = self._is_2015
            self._update_use(use)
            for names, leaf in use.tree.leaves():
                if names and not leaf.is_glob:
                    self._refuse_hidden(leaf.alias or names[-1], gained, self._crates.resolve(self._here, names))
                if names and not self._from_root and not self._is_rooted:
                    self._refuse_hidden(names[0], gained, self._crates.resolve(self._here, names[:1]))
        for path in self._here.file.paths:
            if path.inner == self._here.inner:
                self._is_rooted = path.is_rooted
                self._from_root = path.is_rooted and self._is_2015
                written = _texts(path.segments)
                if path.is_open:
                    self._replace(path.segments, self._respell(written))
                else:
                    self._replace(path.segments, self._respell(written[:-1], written[-1]) + written[-1:])
                if not path.is_rooted:
                    step = self._crates.step(self._here, written[0])
                    target = step.target if step else None
                    self._refuse_hidden(written[0], gained, target)

    def _refuse_hidden(self, name: str, gained: set[str], meaning: CrateModule | None) -> None:
        if name not in gained:
            return
        is_that_module = meaning and self._new(meaning) == (*self._new(self._here), name)
        if not is_that_module and not (meaning and meaning.parent is self._here):
            raise MoveError(f"A module `{name}` would hide what {self._code.path} means by that name. Choose another.")

    def _replace(self, segments: Sequence[Token], names: list[str]) -> None:
        if names != _texts(segments):
            self._moves.replace(self._code.path, (segments[0].start, segments[-1].end), "::".join(names))

    def _respell(self, names: list[str], following: str = "") -> list[str]:
        result: list[str] = []
        current = self._here
        if self._from_root and names[:1] not in (["self"], ["super"]):
            current = self._here.root
        for position, name in enumerate(names):
            if position:
                step = self._crates.step(current, name)
            elif self._is_rooted and not self._is_2015:
                library = self._crates.libraries.get(name)
                step = PathStep(library) if library else None
            else:
                step = self._crates.first_step(self._here, name, from_root=self._from_root)
            if step is None:
                self.reach.names.add((current, name))
                return result + names[position:]
            if step.is_declared:
                self.reach.modules.add(step.target)
            elif name not in ("self", "super"):
                self.reach.names.add((current, name))
            result = self._extended(result, name, current, step, names[0])
            current = step.target
        if following:
            self.reach.names.add((current, following))
        return result

    def _extended(self, result: list[str], name: str, current: CrateModule, step: PathStep, first: str) -> list[str]:
        target = self._new(step.target)
        if name == "super":
            if self._new(current)[:-1] == target and self._new(current) and set(result) <= {"self", "super"}:
                return [*result, name]
            return self._spelled(step.target, first)
        if step.is_declared and step.target.parent:
            owner = self._new(step.target.parent)
            is_below = target[: len(owner)] == owner and len(target) > len(owner)
            if is_below and (step.target.parent is current or len(target) == len(owner) + 1):
                return [*result, *target[len(owner) :]]
            return self._spelled(step.target, first)
        if step.binder and name == step.target.name:
            return [*result, self._bound_name(step.binder, step.target)]
        return [*result, name]

    def _bound_name(self, binder: CrateModule, target: CrateModule) -> str:
        """What a private `use` of a module calls it: its new name, if that is free."""
        name = self._new(target)[-1]
        is_taken = any(name in one.file.words for one in binder.walk())
        return target.name if is_taken else name

    def _spelled(self, target: CrateModule, first: str) -> list[str]:
        path = self._new(target)
        if target.root is not self._here.root:
            return [self._crates.library_name(target.root) or first, *path]
        if first == "$crate":
            return [first, *path]
        if self._is_rooted or (self._from_root and path and first not in ("crate", "self", "super")):
            return list(path)
        like = "super" if first in ("self", "super") else "crate"
        return path_between(self._new(self._here), path, like)

    def _update_use(self, use: UseDeclaration) -> None:
        code = self._code
        extracted: list[str] = []
        text = self._rendered(use, use.tree, [], [], extracted)
        root = "::" if use.tree.is_rooted else ""
        trees = [root + tree for tree in extracted]
        if text is None and not trees:
            self._moves.replace(code.path, code.with_line(use.start, use.end), "")
            return
        if text is None:
            text = trees.pop(0)
        self._moves.replace(code.path, (use.tree.start, use.tree.end), text)
        head = code.between(use.start, use.tree.start)
        end = use.end
        if code.between(use.end, code.line_end(use.end)).lstrip().startswith("//"):
            end = code.line_end(use.end)
        for tree in trees:
            self._moves.insert(code.path, end, f"{code.newline}{code.indent(use.start)}{head}{tree};")

    def _rendered(
        self, use: UseDeclaration, tree: UseTree, old: list[str], new: list[str], extracted: list[str]
    ) -> str | None:
        """A tree's text below a prefix that was `old` and is `new`. What no longer fits there is `extracted`."""
        own = _texts(tree.segments)
        is_self = own == ["self"] and bool(old) and tree.branches is None and not tree.is_glob
        names = old if is_self else old + own
        full = self._respell(names)
        root = "::" if tree.is_rooted else ""
        tail_start = tree.segments[-1].end if own else tree.start + len(root)
        tail = self._code.between(tail_start, tree.end)
        target = self._crates.resolve(self._here, tuple(names)) if names else None
        if tree.branches is not None:
            body = self._group(use, tree, names, full, extracted)
            if body is None:
                return None
            tail = tail[: tail.index("{")] + body
        elif tree.is_glob:
            if target:
                self.reach.globbed.add(target)
        elif target and target.parent and full != names:
            if not is_self and self._is_also_a_value(target):
                if any(path.segments[0].text == (tree.alias or target.name) for path in self._here.file.paths):
                    extracted.append("::".join(full) + (tail or self._alias(use, target, full, names)))
                full = [*self._respell(names[:-1]), names[-1]]
            elif not tree.alias and self._new(target) == (*self._new(self._here), target.name):
                return None
            elif not tree.alias:
                tail = self._alias(use, target, full, names)
        elif target and not tree.alias and self._is_declared_anew(target):
            return None
        if full[: len(new)] != new or (own and not is_self and len(full) == len(new)):
            extracted.append("::".join(full) + tail)
            return None
        if is_self:
            return f"{root}self{tail}"
        return root + "::".join(full[len(new) :]) + tail

    def _is_declared_anew(self, target: CrateModule) -> bool:
        return target.parent is not self._here and self._new(target) == (*self._new(self._here), target.name)

    def _alias(self, use: UseDeclaration, target: CrateModule, full: list[str], names: list[str]) -> str:
        step = self._crates.last_step(self._here, tuple(names))
        name = names[-1]
        if step and step.is_declared and use.visibility[0] == use.keyword:
            name = self._bound_name(self._here, target)
        return "" if name == full[-1] else f" as {name}"

    def _is_also_a_value(self, target: CrateModule) -> bool:
        """`use crate::parse;` takes a function of that name along with the module."""
        if target.parent is None:
            return False
        file = target.parent.file
        for _, names, leaf in target.parent.use_leaves():
            if not leaf.is_glob and (leaf.alias or names[-1]) == target.name:
                return True
        functions = (node for node in file.code.root.children if node.type == "function_item")
        return any(file.code.field(node, "name") == target.name for node in functions)

    def _group(
        self, use: UseDeclaration, tree: UseTree, old: list[str], new: list[str], extracted: list[str]
    ) -> str | None:
        code = self._code
        branches = tree.branches or []
        texts = {(one.start, one.end): self._rendered(use, one, old, new, extracted) for one in branches}
        gone = [where for where, text in texts.items() if text is None]
        if gone and len(gone) == len(texts):
            return None
        edits = [(where, text) for where, text in texts.items() if text is not None]
        if gone:
            edits += [(where, "") for where in code.without_items(list(texts), gone)]
        pieces = []
        position = code.data.index(b"{", tree.start)
        for (start, end), text in sorted(edits):
            pieces += [code.between(position, start), text]
            position = max(position, end)
        return "".join([*pieces, code.between(position, tree.end)])


def _texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]
