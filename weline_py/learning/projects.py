"""Which project a repository belongs to. A moved folder and a clone keep theirs, and no other repository gets it."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from weline_py.errors import WelineError
from weline_py.git_folders import common_dir_of
from weline_py.learning.inbox import digest, place_key
from weline_py.learning.store import Store, projects
from weline_py.learning.store.projects import ProjectLocation, WorkTree
from weline_py.spelling import real_path


def project_at(store: Store, root: str) -> str:
    """It only reads, and runs git only for a repository that is new to the store."""
    repository = _Repository(root)
    known = repository.place_in(store)
    if known:
        return known.project
    return _project_of_new(store, repository)


def register(store: Store, root: str) -> str:
    """Returns its project, and records what the project can be recognised by."""
    repository = _Repository(root)
    known = repository.place_in(store)
    project = known.project if known else _project_of_new(store, repository)
    if known and known.first_commit and known.config_time == repository.config_time:
        return project
    place = repository.as_place(project)
    if place == known:
        return project
    # It may have got its remote or its history only after it was first seen.
    relative = None
    if not projects.has_lessons(store, project):
        relative = next((one for one in _relatives(store, repository) if one != project), None)
    with store.change():
        if relative and not projects.has_lessons(store, project):
            projects.absorb(store, project, relative)
            place = replace(place, project=relative)
        projects.put_place(store, place)
    return place.project


def project_of_event(store: Store, key: str, root: str) -> str:
    """`key` is the place at which a hook saw the event. The folder may be gone by now."""
    common_dir = common_dir_of(root)
    if common_dir and place_key(common_dir) == key:
        return register(store, root)
    earlier = projects.places(store, key)
    return earlier[-1].project if earlier else key


def register_earlier(store: Store) -> None:
    """The first release knew a project by its path alone."""
    for tree in projects.work_trees_without_place(store):
        project_of_event(store, tree.project, tree.root)


def project_id_of(store: Store, project: str, root: str) -> str:
    """That of the work tree at `root`, or else of the project's first."""
    trees = [tree for tree in projects.work_trees(store, project) if tree.project_id]
    trees.sort(key=lambda tree: tree.root != root)
    return trees[0].project_id if trees else ""


def work_tree_named(store: Store, project_id: str) -> WorkTree | None:
    from weline_py.workspace import open_workspace

    for tree in projects.work_trees(store):
        # A hook cannot afford to ask git for an id, so some are still to be found.
        if not tree.project_id:
            try:
                tree = replace(tree, project_id=open_workspace(tree.root).project_id)
            except WelineError:
                import logging  # Only now: hooks import this module.

                logging.getLogger(__name__).debug("Cannot open %s", tree.root, exc_info=True)
                continue
            projects.put_work_tree(store, tree)
        if tree.project_id == project_id:
            return tree
    return None


class _Repository:
    """What is known of the repository at a root. Git is asked only when a fact is needed."""

    def __init__(self, root: str) -> None:
        self.root = Path(root)
        self.folder = real_path(common_dir_of(root) or f"{root}/.git")
        self.key = place_key(self.folder)
        self.stamp = _stamp_of(self.folder)
        self.config_time = _time_of(f"{self.folder}/config")

    @cached_property
    def remote(self) -> str:
        from weline_py.workspace.lineage import remote_of

        return remote_of(self.root)

    def place_in(self, store: Store) -> ProjectLocation | None:
        return next((place for place in projects.places(store, self.key) if place.stamp == self.stamp), None)

    def as_place(self, project: str) -> ProjectLocation:
        from weline_py.workspace.lineage import first_commit_of

        first_commit = first_commit_of(self.root)
        return ProjectLocation(self.key, self.stamp, project, self.folder, self.remote, first_commit, self.config_time)

    def is_related_to(self, place: ProjectLocation) -> bool:
        from weline_py.workspace.lineage import has_commit, may_have_commit

        is_moved = place.stamp == self.stamp
        is_clone = self.remote in (place.remote, place.folder) and bool(self.remote)
        is_cloned = place.remote == self.folder
        if is_moved or is_clone or is_cloned:
            return not place.first_commit or may_have_commit(self.root, place.first_commit)
        # A move to another disk, or a restored backup. Under another name, or while the first is still there, it may
        # as well be a second copy of one template.
        if Path(place.folder).parts[-2:] != Path(self.folder).parts[-2:]:
            return False
        if self.remote or place.remote or not place.first_commit or _stamp_of(place.folder) == place.stamp:
            return False
        return has_commit(self.root, place.first_commit)


def _project_of_new(store: Store, repository: _Repository) -> str:
    is_path_taken = bool(projects.places(store, repository.key))
    # The first release's key for a project was that of its place.
    if not is_path_taken and projects.has_lessons(store, repository.key):
        return repository.key
    relative = next(_relatives(store, repository), None)
    if relative:
        return relative
    if is_path_taken:
        return digest(repository.key, repository.stamp)
    return repository.key


def _relatives(store: Store, repository: _Repository) -> Iterator[str]:
    places = projects.places(store)
    places.sort(key=lambda place: (place.stamp != repository.stamp, not projects.has_lessons(store, place.project)))
    for place in places:
        if repository.is_related_to(place):
            yield place.project
    # Of a folder that was moved before the upgrade, only the id is left: a hash of its remote and its old path.
    for tree in projects.work_trees_without_place(store):
        from weline_py.workspace.worktree import project_id_for

        if repository.remote and tree.project_id == project_id_for(repository.remote, Path(tree.root)):
            yield tree.project


def _stamp_of(folder: str) -> str:
    """The same after a move, and another for a new repository at the same path. Git writes `description` once."""
    try:
        inode = os.stat(folder).st_ino
    except OSError:
        return ""
    return f"{inode}:{_time_of(f'{folder}/description')}"


def _time_of(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0
