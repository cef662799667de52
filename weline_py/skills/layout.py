"""Which folders of a work tree get which generated skills."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from weline_py.config.settings import LearningSkillSettings
from weline_py.learning.records import Lesson
from weline_py.skills.locations import DEFAULT_FOLDER, FRAMEWORK_FOLDER, HOST_FOLDERS
from weline_py.skills.manifest import SHARED_MANIFEST, Owner
from weline_py.skills.rendering import LearnedSkill

Layout = dict[Path, list[LearnedSkill]]
_MODULE = re.compile(r"app/code/([A-Z]\w*)/([A-Z]\w*)")
_IN_MODULE = "doc/ai/skills"


def installed_hosts(data_dir: Path) -> set[str]:
    """`learningctl install` keeps a record for each, and `uninstall` removes it."""
    records = data_dir / "hosts"
    hosts = {host for host in HOST_FOLDERS if any(records.glob(f"{host}-*"))}
    # Gemini CLI reads the same folder as Codex.
    if any(records.glob("gemini-*")):
        hosts.add("codex")
    return hosts


def layout_of(root: Path, limits: LearningSkillSettings, hosts: Collection[str], skills: list[LearnedSkill]) -> Layout:
    if not skills:
        return {}
    if limits.output_directory:
        return {_chosen_folder(root, limits): skills}
    layout = {root / folder: skills for folder in _host_folders(hosts)}
    if not any(_MODULE.fullmatch(one.relative_to(root).as_posix()) for one in root.glob("app/code/*/*/")):
        return layout
    layout[root / FRAMEWORK_FOLDER] = skills
    copies = []
    for skill in skills:
        copies += [(module, skill) for module in _modules_of(skill.lessons) if (root / module).is_dir()]
    for module, skill in copies[: limits.max_module_skill_projections]:
        own = [lesson for lesson in skill.lessons if module in _modules_of([lesson])]
        copy = replace(skill, lessons=own, module="_".join(module.split("/")[2:]))
        layout.setdefault(root / module / _IN_MODULE, []).append(copy)
    return layout


def folders_with_manifest(root: Path, limits: LearningSkillSettings, owner: Owner) -> list[Path]:
    """A clone, a work tree or a moved folder may hold skills that no record names."""
    folders = [root / folder for folder in (*HOST_FOLDERS.values(), FRAMEWORK_FOLDER)]
    folders += root.glob(f"app/code/*/*/{_IN_MODULE}")
    if limits.output_directory:
        folders.append(_chosen_folder(root, limits))
    names = (owner.manifest_name, SHARED_MANIFEST)
    return [folder for folder in folders if any(os.path.isfile(folder / name) for name in names)]


def is_read_by_a_host(root: Path, folder: Path) -> bool:
    return any(folder == root / one for one in HOST_FOLDERS.values())


def _host_folders(hosts: Collection[str]) -> list[str]:
    """Codex and Claude Code each read only their own. Cursor reads both, so a third would only repeat them."""
    return [HOST_FOLDERS[host] for host in ("codex", "claude") if host in hosts] or [DEFAULT_FOLDER]


def _chosen_folder(root: Path, limits: LearningSkillSettings) -> Path:
    chosen = Path(os.path.expanduser(limits.output_directory))
    if chosen.is_absolute():
        return chosen.resolve()
    return Path(os.path.normpath(root / chosen))


def _modules_of(lessons: Sequence[Lesson]) -> list[str]:
    texts = (text for lesson in lessons for text in (*lesson.paths, lesson.positive_example))
    return sorted({match[0] for text in texts for match in _MODULE.finditer(text)})
