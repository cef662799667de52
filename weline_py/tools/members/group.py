"""The repositories that a call without `repository` means, and which of them a path belongs to."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from weline_py.errors import ErrorCode, WelineError
from weline_py.platforms.paths import relative_path
from weline_py.spelling import folded, real_path
from weline_py.tools.arguments import InRepository
from weline_py.tools.calling import Caller
from weline_py.tools.toolbox import Toolbox, working_folder
from weline_py.words.phrases import listed
from weline_py.workspace.clones import CloneScan, clones_below
from weline_py.workspace.home import holds_home
from weline_py.workspace.windows_names import is_on_other_machine

if TYPE_CHECKING:
    from weline_py.tools.project import OpenProject

MOST_MEMBERS = 50


@dataclass(frozen=True, slots=True)
class MemberRepository:
    project: "OpenProject"
    prefix: str  # From the group's base, with a closing slash: "api/" or "../api/". The base itself has "".

    @property
    def root(self) -> Path:
        return self.project.workspace.root

    @property
    def name(self) -> str:
        return self.prefix or "./"


@dataclass(frozen=True, slots=True)
class Group:
    base: Path  # Paths start here: the working folder's repository, or else the working folder.
    members: tuple[MemberRepository, ...]
    remarks: tuple[str, ...] = ()  # On the clones that are left out.
    skipped: tuple[Path, ...] = ()  # Clones that are too deep, or where dependencies are kept.

    @classmethod
    def of_one(cls, project: "OpenProject") -> "Group":
        return cls(project.workspace.root, (MemberRepository(project, ""),))

    @property
    def main(self) -> MemberRepository | None:
        """The repository whose paths have no prefix."""
        return next((member for member in self.members if not member.prefix), None)

    def holder(self, place: Path) -> MemberRepository | None:
        """The innermost member that holds an absolute path."""
        holders = [member for member in self.members if place.is_relative_to(member.root)]
        return max(holders, key=lambda member: len(member.root.parts), default=None)

    def locate(self, spelling: str) -> tuple[MemberRepository, str] | None:
        """The member, and the path as that member takes it. Its own policy then judges links."""
        if "\0" in spelling or all(is_on_other_machine(spelling, member.root) for member in self.members):
            return None
        place = Path(os.path.normpath(self.base / spelling))
        real = Path(real_path(place.parent), place.name)
        misspells_member = self.holder(real) is not self.holder(place) and folded(str(real)) == folded(str(place))
        if misspells_member or self.holder(place) is None:
            place = real
        member = self.holder(place)
        if member is None:
            return None
        if not member.prefix:
            return member, spelling
        ending = "/" if spelling.endswith(("/", os.sep)) else ""
        return member, place.relative_to(member.root).as_posix() + ending

    def advice_for(self, spelling: str) -> str:
        """What to do about a path in a clone that is no member. Empty for any other path."""
        if "\0" in spelling or self.locate(spelling):
            return ""
        place = Path(os.path.normpath(self.base / spelling))
        for folder in (place, *place.parents):
            if self.base in folder.parents and os.path.exists(folder / ".git"):
                return f"{spelling[:200]} is in a clone that the workspace skips. Pass {folder} as `repository`."
        return ""

    def skipped_remarks(self) -> list[str]:
        if not self.skipped:
            return []
        names = [relative_path(clone, self.base) + "/" for clone in self.skipped]
        return [f"Skipped clones, not searched: {listed(names, 3)}. Pass one as `repository`."]

    def names(self) -> str:
        return ", ".join(member.name for member in self.members)


def group_for(toolbox: Toolbox, caller: Caller, arguments: InRepository) -> Group | None:
    """None when the call means one repository."""
    folder = working_folder(caller)
    if arguments.repository or arguments.project_id or folder is None or holds_home(folder):
        return None
    folder = Path(real_path(folder))
    main = _repository_at(toolbox, caller, folder)
    if main and main.workspace.home_scope:
        return None
    base = main.workspace.root if main else folder
    scans = [_roots_from(folder, main)]
    stated = () if caller.scope_is_inferred else caller.workspaces
    for place in stated:
        if not (holds_home(place) or place == folder):
            scans.append(_roots_from(place, _repository_at(toolbox, caller, place)))
    found = {root for scan in scans for root in scan.clones}
    if not found or found == {base}:
        return None
    if len(found) > MOST_MEMBERS:
        cause = f"The workspace has {len(found)} repositories, and one call serves at most {MOST_MEMBERS}."
        if main is None:
            raise WelineError(
                ErrorCode.REPOSITORY_REQUIRED, f"{cause} Pass `repository`, or start in a folder with fewer."
            )
        remark = f"{cause} Only {base} is served. Pass `repository` for another."
        return Group(base, (MemberRepository(main, ""),), (remark,))
    skipped = {clone for scan in scans for clone in scan.skipped} - found
    return replace(_opened(toolbox, caller, base, found), skipped=tuple(sorted(skipped)))


def _repository_at(toolbox: Toolbox, caller: Caller, place: Path) -> "OpenProject | None":
    try:
        return toolbox.open(place, caller=caller)
    except WelineError as error:
        if error.code not in (ErrorCode.NOT_A_REPOSITORY, ErrorCode.REPOSITORY_NOT_FOUND):
            raise
        return None


def _roots_from(place: Path, project: "OpenProject | None") -> CloneScan:
    if project is None:
        return clones_below(place, in_repository=False)
    if project.workspace.home_scope:
        return CloneScan()
    root = project.workspace.root
    nested = [clone for clone in clones_below(root, in_repository=True).clones if _is_open(project, clone)]
    return CloneScan([root, *nested])


def _is_open(outer: "OpenProject", clone: Path) -> bool:
    policy = outer.index.policy
    policy.refresh()
    return policy.may_show(clone.relative_to(outer.workspace.root).as_posix())


def _opened(toolbox: Toolbox, caller: Caller, base: Path, found: set[Path]) -> Group:
    members = []
    remarks = []
    toolbox.keep_open(len(found))
    for root in sorted(found, key=lambda root: (root != base, root)):
        prefix = "" if root == base else relative_path(root, base) + "/"
        try:
            project = toolbox.open(root, caller=caller)
        except WelineError as error:
            remarks.append(f"{prefix} is left out: {error.message}")
            continue
        if project.workspace.root != root or project.workspace.home_scope:
            remarks.append(f"{prefix} is left out: git does not take it for a work tree of its own.")
            continue
        members.append(MemberRepository(project, prefix))
    if not members:
        raise WelineError(ErrorCode.NOT_A_REPOSITORY, " ".join(remarks))
    return Group(base, tuple(members), tuple(remarks))
