"""The job that makes a work tree's generated skills equal to its project's lessons."""

import json
import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from weline_py.config import Settings
from weline_py.editing.generated import GeneratedFiles, Rewrite
from weline_py.errors import WelineError
from weline_py.index import Index
from weline_py.learning.inbox import project_key
from weline_py.learning.records import Lesson
from weline_py.learning.skill_jobs import skill_lessons
from weline_py.learning.store import Store
from weline_py.skills.folder import MANIFEST, Folder, Heading
from weline_py.skills.grouping import Plan, plan_for
from weline_py.skills.library import forget_stamps
from weline_py.skills.rendering import LearnedSkill
from weline_py.skills.shelves import DEFAULT_FOLDER, FRAMEWORK_FOLDER
from weline_py.storage import exclusive
from weline_py.workspace import Workspace, open_workspace

_TASK = "Update the learned skills"
_MODULE = re.compile(r"app/code/([A-Z]\w*)/([A-Z]\w*)")
_PROJECT_SCHEMA, _CHOSEN_SCHEMA = "learning-skill-manifest.v2", "learning-skill-manifest.v3"
_MODULE_SCHEMA = "learning-module-skill-manifest.v1"
Layout = dict[Path, tuple[str, list[LearnedSkill]]]  # By folder: its manifest's schema, and its skills.


def publish(
    store: Store, settings: Settings, project: str, root: str, before_call: Callable[[float], None] | None = None
) -> str:
    """Returns what it did. It raises unless the index, or the disk outside the work tree, has every file."""
    workspace = open_workspace(root) if os.path.exists(f"{root}/.git") else None
    if workspace is None or project_key(str(workspace.common_dir)) != project:
        store.run("DELETE FROM published WHERE root = ?", os.fsencode(root))
        return f"{root} is gone."
    if not (settings.knowledge.learning_skills.enabled and settings.editing.enabled):
        return "Writing skills is turned off."
    with exclusive(settings.data_dir / "skill-locks" / project):
        lessons = ripe_lessons(store, settings, project)
        plan = plan_for(store, settings, project, lessons, before_call)
        earlier = folders_of(store, workspace.root)
        notes = _publish_in(store, settings, workspace, plan, lessons, earlier)
        # A work tree that got its skills by a checkout is in no record yet.
        inner = [folder.relative_to(workspace.root) for folder in earlier if folder.is_relative_to(workspace.root)]
        for other in workspace.other_work_trees():
            copies = [other / folder for folder in inner if (other / folder / MANIFEST).exists()]
            if copies and not folders_of(store, other):
                notes += _publish_in(store, settings, open_workspace(other), plan, lessons, copies)
    return " ".join([f"Skills in {root}: {len(plan.groups)}.", *dict.fromkeys(notes)])


def folders_of(store: Store, root: Path) -> list[Path]:
    return list(
        map(Path, json.loads(store.value("SELECT folders FROM published WHERE root = ?", os.fsencode(root)) or "[]"))
    )


def forget_history(store: Store, settings: Settings, project: str) -> None:
    """The journal holds the earlier texts of the skills, and with them any lesson that is deleted."""
    for root in store.column("SELECT root FROM work_trees WHERE project = ?", project):
        GeneratedFiles(Workspace.of_folder(Path(os.fsdecode(root))), settings).forget(_TASK)


def _publish_in(
    store: Store, settings: Settings, workspace: Workspace, plan: Plan, lessons: list[Lesson], earlier: list[Path]
) -> list[str]:
    root, project = workspace.root, project_key(str(workspace.common_dir))
    layout = _layout(root, settings, plan, lessons) if lessons else {}
    everything = {folder: (_PROJECT_SCHEMA, list[LearnedSkill]()) for folder in earlier} | layout
    by_base: dict[Path, Layout] = {}
    for folder, contents in everything.items():
        by_base.setdefault(root if folder.is_relative_to(root) else folder, {})[folder] = contents
    # Before the files, so that a folder is known even if this is killed.
    _remember(store, root, project, everything)
    heading = Heading("", project, workspace.project_id, plan.planner)
    notes = [note for base, part in by_base.items() for note in _write(workspace, base, settings, heading, part)]
    _remember(store, root, project, layout)
    return notes


def ripe_lessons(store: Store, settings: Settings, project: str) -> list[Lesson]:
    ripe = (lesson for lesson in skill_lessons(store, project) if _is_ripe(lesson, settings))
    return list(islice(ripe, settings.knowledge.learning_skills.max_experiences))


def _is_ripe(lesson: Lesson, settings: Settings) -> bool:
    has_examples = lesson.positive_example and lesson.negative_example not in ("", lesson.positive_example)
    is_sure = lesson.confidence >= settings.knowledge.learning_skills.minimum_confidence
    return bool(has_examples and is_sure and not lesson.known_in)


def _layout(root: Path, settings: Settings, plan: Plan, lessons: Sequence[Lesson]) -> Layout:
    limits, by_id = settings.knowledge.learning_skills, {lesson.id: lesson for lesson in lessons}
    is_framework = not limits.output_directory and any(
        _MODULE.fullmatch(str(one.relative_to(root))) for one in root.glob("app/code/*/*/")
    )
    prefix = "MCP学习-" if is_framework else "when-"
    skills = [
        LearnedSkill(prefix + group.key, group, [by_id[one] for one in group.lesson_ids]) for group in plan.groups
    ]
    if limits.output_directory:
        chosen = Path(os.path.expanduser(limits.output_directory))
        return {
            chosen.resolve() if chosen.is_absolute() else Path(os.path.normpath(root / chosen)): (
                _CHOSEN_SCHEMA,
                skills,
            )
        }
    layout: Layout = {root / (FRAMEWORK_FOLDER if is_framework else DEFAULT_FOLDER): (_PROJECT_SCHEMA, skills)}
    copies = [(module, skill) for skill in skills for module in _modules_of(skill.lessons) if (root / module).is_dir()]
    for module, skill in copies[: limits.max_module_skill_projections]:
        own = [lesson for lesson in skill.lessons if module in _modules_of([lesson])]
        copy = replace(skill, lessons=own, module="_".join(module.split("/")[2:]))
        layout.setdefault(root / module / "doc/ai/skills", (_MODULE_SCHEMA, []))[1].append(copy)
    return layout


def _modules_of(lessons: Sequence[Lesson]) -> list[str]:
    texts = (text for lesson in lessons for text in (*lesson.paths, lesson.positive_example))
    return sorted({match[0] for text in texts for match in _MODULE.finditer(text)})


def _write(workspace: Workspace, base: Path, settings: Settings, heading: Heading, layout: Layout) -> list[str]:
    is_inside = base == workspace.root
    if not is_inside and any(skills for _, skills in layout.values()):
        base.mkdir(parents=True, exist_ok=True)
    elif not base.exists():
        return []
    files = GeneratedFiles(workspace if is_inside else Workspace.of_folder(base), settings)
    files.settle()
    wanted, kept = list[Rewrite](), list[str]()
    for path, (schema, skills) in layout.items():
        try:
            folder = Folder("/".join(path.relative_to(base).parts), files.read, replace(heading, schema_version=schema))
        except WelineError:
            if skills:
                raise
            continue
        folder.fill(skills)
        wanted, kept = wanted + folder.files, kept + folder.kept
    changes = [file for file in wanted if file.before != file.after]
    notes = [f"Written as {files.write(changes, _TASK)}."] if changes else []
    for gone in (base / file.path for file in changes if file.after is None):
        with suppress(OSError):
            for parent in gone.parents[: len(gone.relative_to(base).parents) - 1]:
                parent.rmdir()
    _confirm(workspace if is_inside else None, settings, files, wanted)
    forget_stamps(settings.data_dir)
    return notes + [f"Left alone, since it was changed by hand: {base / path}." for path in kept]


def _confirm(workspace: Workspace | None, settings: Settings, files: GeneratedFiles, wanted: list[Rewrite]) -> None:
    paths = [files.resolve(file.path) for file in wanted]
    found = list(map(files.read, paths))
    if workspace:
        with closing(Index(workspace, settings)) as index:
            index.include(paths)
            skipped = index.skipped()
            found = [data if path in skipped else index.content(path) for path, data in zip(paths, found, strict=True)]
    if wrong := [file.path for file, data in zip(wanted, found, strict=True) if data != file.after]:
        raise WelineError(
            "SKILL_NOT_CONFIRMED", f"The index does not have what was written to {wrong[0]}.", retryable=True
        )


def _remember(store: Store, root: Path, project: str, layout: Layout) -> None:
    with store.change():
        store.run("DELETE FROM published WHERE root = ?", key := os.fsencode(root))
        if layout:
            store.insert(
                "published", root=key, project=project, at=time.time(), folders=json.dumps(list(map(str, layout)))
            )
