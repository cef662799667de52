"""Whose a generated skill is: among teammates, among one user's clones, and after the first release."""

import json
import shutil

import pytest

from tests.learned_skills import mend_builds, mend_tests, skill_files, untagged
from tests.sessions import Session, as_person, call, configure, query, stored
from tests.support import Repo
from weline_py.editing.generated_markers import json_with_digest, text_hash
from weline_py.skills.grouping import LessonGroup
from weline_py.skills.rendering import LearnedSkill

SKILL = ".agents/skills/when-running-tests/SKILL.md"
FRAMEWORK = {"app/code/Acme/Cart/register.php": "<?php\n"}
START, END = (f"<!-- weline:mcp-learning-skills:index:{word} -->" for word in ("start", "end"))


def become_a_teammate(settings):
    """Whose clone has the same path, and so the same project key."""
    shutil.rmtree(settings.data_dir)
    configure()


def contents(repo):
    return {path: repo.read(path) for path in repo.git("-c", "core.quotePath=false", "ls-files").splitlines()}


def as_the_first_release(repo, folder, prefix):
    """Put its files and its record in place of today's. It wrote a skill for every trigger."""
    repo.git("clean", "-fdq")
    lessons = stored()
    entries = []
    for trigger in dict.fromkeys(lesson.trigger for lesson in lessons):
        own = [lesson for lesson in lessons if lesson.trigger == trigger]
        group = LessonGroup((trigger,), tuple(lesson.id for lesson in own))
        skill = LearnedSkill(prefix + group.key, group, own)
        path = f"{skill.name}/SKILL.md"
        repo.write({f"{folder}/{path}": skill.text()})
        entry = {"name": skill.name, "relative_path": path, "experience_ids": group.lesson_ids}
        entries.append(entry | {"file_hash": text_hash(skill.text().encode())})
    manifest = json_with_digest(
        {"owner": lessons[0].project, "index_hash": text_hash(b"\n- list\n"), "skills": entries}
    )
    index = f"# Mine\n{START}\n- list\n{END}\n"
    repo.write({f"{folder}/MCP-LEARNING-INDEX.json": manifest, f"{folder}/_index.md": index})
    query("UPDATE published SET folders = ?", json.dumps([str(repo.root / folder)]))


@pytest.mark.parametrize("layout", [{"README.md": "Shop.\n"}, FRAMEWORK])
def test_teammates_commits_merge_and_neither_touches_the_others_skills(session, repo, settings, layout):
    repo.commit(layout).git("branch", "second")
    mend_tests(session).stop()
    first = contents(repo.commit())
    repo.git("switch", "-q", "second")
    become_a_teammate(settings)
    mend_tests(Session(repo.root)).stop()
    repo.commit().git("merge", "-q", "--no-edit", "-")
    assert untagged(skill_files(repo)).count(SKILL) == 2
    assert len(call(repo, "resolve_skill", task="run the tests")["skills"]) == 1
    assert not mend_builds(Session(repo.root)).stop()[-1].failed
    as_person(repo.root, "delete", "project", "--id", repo.root, "--yes")
    assert contents(repo.commit()) == first


def test_a_second_clone_and_a_moved_folder_keep_their_own_skills(session, repo, tmp_path):
    mend_tests(session).stop()
    repo.commit().git("clone", "-q", ".", tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    mend_builds(Session(clone.root)).stop()
    assert (len(skill_files(clone)), contents(clone.commit())) == (2, contents(repo.commit()))
    moved = Repo(repo.root.rename(tmp_path / "moved"))
    as_person(moved.root, "delete", "project", "--id", moved.root, "--yes")
    assert skill_files(moved) == skill_files(clone) == []


def test_a_skill_that_came_without_its_manifest_is_not_written_twice(session, repo):
    mend_tests(session).stop()
    next(repo.root.glob(".agents/skills/*.json")).unlink()
    as_person(repo.root, "skills", "sync")
    assert untagged(skill_files(repo)) == [SKILL]


@pytest.mark.parametrize(("folder", "prefix"), [(".agents/skills", "when-"), ("dev/ai/skills", "MCP学习-")])
def test_the_next_session_moves_the_first_releases_skills_and_drops_its_one_liners(session, repo, folder, prefix):
    mend_tests(session).run("npm run build", 1).run("pnpm run build").stop()
    (skill,) = skill_files(repo)
    as_the_first_release(repo, folder, prefix)
    notes = f"{folder}/{prefix}running-tests/notes.md"
    repo.write({notes: "Mine.\n"})
    Session(repo.root).run("make check").stop()
    assert (skill_files(repo), repo.read(notes), repo.read(f"{folder}/_index.md")[:7]) == (
        [skill],
        b"Mine.\n",
        b"# Mine\n",
    )
    assert START.encode() not in repo.read(f"{folder}/_index.md")
    assert not (repo.root / folder / "MCP-LEARNING-INDEX.json").exists()


def test_the_first_releases_skills_stay_if_changed_by_hand_and_get_no_twin(session, repo):
    mend_tests(session).run("npm run build", 1).run("pnpm run build").stop()
    as_the_first_release(repo, ".agents/skills", "when-")
    changed = {path: repo.read(path) + b"Mine.\n" for path in skill_files(repo)}
    repo.write(changed)
    for _ in range(2):
        as_person(repo.root, "skills", "sync")
        assert {path: repo.read(path) for path in skill_files(repo)} == changed
    assert as_person(repo.root, "loop", "status")["stages"][-1]["colour"] == "green"


@pytest.mark.parametrize("what", ["project", "session"])
def test_a_deletion_right_after_the_upgrade_takes_the_first_releases_skills(session, repo, what):
    mend_tests(session).stop()
    as_the_first_release(repo, ".agents/skills", "when-")
    as_person(repo.root, "delete", what, "--id", {"project": repo.root, "session": session.id}[what], "--yes")
    assert skill_files(repo) == []


def test_a_teammates_skills_from_the_first_release_stay_and_block_nothing(session, repo, settings):
    mend_tests(session).stop()
    as_the_first_release(repo, ".agents/skills", "when-")
    theirs = contents(repo.commit())
    become_a_teammate(settings)
    assert not mend_tests(Session(repo.root)).stop()[-1].failed
    assert len(skill_files(repo)) == 2
    as_person(repo.root, "delete", "project", "--id", repo.root, "--yes")
    assert (repo.status(), contents(repo)) == ("", theirs)
