import json

import pytest
import yaml

from tests.sessions import Session, as_person, configure, learn, query, stored
from tests.support import Repo

SKILL = ".agents/skills/when-running-tests/SKILL.md"


def mend_build(session):
    return session.run("npm run build", 1).run("pnpm run build").stop()


def files(repo):
    return [line[3:] for line in repo.git("-c", "core.quotePath=false", "status", "--porcelain", "-uall").splitlines()]


def test_a_fix_becomes_a_skill_with_an_index_and_a_manifest_in_one_edit(session, repo, project):
    session.mend_pytest().stop()
    assert files(repo) == [".agents/skills/MCP-LEARNING-INDEX.json", ".agents/skills/_index.md", SKILL]
    _, front_matter, body = repo.read(SKILL).decode().split("---\n")
    assert yaml.safe_load(front_matter)["name"] == "when-running-tests"
    assert "Positive example: `python -m pytest tests/test_cart.py -q`\n- Negative example: `pytest tests" in body
    assert json.loads(repo.read(files(repo)[0]))["skills"][0]["experience_ids"] == [stored()[0].id]
    assert SKILL in Session(repo.root).say("Get the tests to pass")
    assert [skill["path"] for skill in project.get_bundle("the tests are red").data["skills"]] == [SKILL]
    (edit,) = project.status().data["edits"]
    project.rollback(edit["edit_id"])
    assert not repo.status()


def test_a_read_only_session_writes_nothing(session, repo):
    Session(repo.root, sandbox="read-only").mend_pytest().stop()
    Session(repo.root).teach("Add a page")
    assert (len(stored()), repo.status()) == (1, "")
    as_person(repo.root, "skills", "sync")
    assert SKILL in files(repo)


def test_hand_written_and_hand_changed_files_stay(session, repo):
    repo.commit({SKILL: "Mine.\n", ".agents/skills/_index.md": "# My skills\n"})
    session.mend_pytest().stop()
    learned = SKILL.replace("tests/", "tests-learned/")
    repo.write({learned: (changed := repo.read(learned) + b"And mine.\n")})
    assert "changed by hand" in mend_build(session)[-1].note
    assert as_person(repo.root, "delete", "project", "--id", repo.root, "--yes")["experiences"] == 2
    assert (files(repo), repo.read(learned)) == ([learned], changed)


def test_a_checkout_with_other_line_endings_is_no_change_by_hand(session, repo):
    session.mend_pytest().stop()
    repo.write({path: repo.read(path).replace(b"\n", b"\r\n") for path in files(repo)})
    as_person(repo.root, "delete", "session", "--id", session.id, "--yes")
    assert not repo.status()


@pytest.mark.parametrize("link", [".agents", SKILL])
def test_no_link_leads_a_skill_elsewhere(session, repo, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    (repo.root / link).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / link).symlink_to(outside if link == ".agents" else repo.root / ".mcp.json")
    assert session.mend_pytest().stop()[-1].failed
    assert (list(outside.iterdir()), files(repo)) == ([], [link])


def test_one_project_owns_a_folder_outside_the_work_tree(session, repo, tmp_path):
    configure(knowledge={"learning_skills": {"output_directory": str(tmp_path / "skills")}})
    session.mend_pytest().stop()
    failure = mend_build(Session(Repo.create(tmp_path / "other").root))[-1]
    assert (failure.failed, "belongs to another project" in failure.note) == (True, True)
    assert ([path.parent.name for path in tmp_path.glob("skills/*/SKILL.md")], files(repo)) == (
        ["when-running-tests"],
        [],
    )
    configure()
    as_person(repo.root, "skills", "sync")
    assert (list((tmp_path / "skills").iterdir()), SKILL in files(repo)) == ([], True)


def test_a_framework_layout_gets_project_and_module_skills(session, repo):
    repo.commit({"app/code/Acme/Cart/register.php": "<?php\n"})
    session.run("phpunit app/code/Acme/Cart/Test", 127).run("vendor/bin/phpunit app/code/Acme/Cart/Test").stop()
    assert [path for path in files(repo) if path.endswith("SKILL.md")] == [
        "app/code/Acme/Cart/doc/ai/skills/MCP学习-running-tests/SKILL.md",
        "dev/ai/skills/MCP学习-running-tests/SKILL.md",
    ]


def test_a_lesson_that_ends_leaves_the_skills_of_every_work_tree(session, repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    session.mend_pytest().stop()
    mend_build(Session(tmp_path / "linked"))
    as_person(tmp_path, "review", "mark", "--id", stored()[0].id, "--status", "deprecated", "--reason", "Old.")
    assert [[path.split("/")[2] for path in files(tree)[2:]] for tree in (repo, Repo(tmp_path / "linked"))] == [
        ["when-building"]
    ] * 2
    query("UPDATE lessons SET valid_until = (SELECT max(at) FROM published) + 0.001")
    learn()
    assert not repo.status()


def test_the_job_does_not_end_until_the_index_has_the_files(session, repo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("weline_py.index.Index.include", lambda *_: None)
        assert "SKILL_NOT_CONFIRMED" in session.mend_pytest().stop()[-1].note
    query("UPDATE jobs SET due_at = 0")
    assert [done.failed for done in learn()] == [False]


def test_a_new_lesson_goes_beside_a_skill_that_was_changed_by_hand(session, repo):
    session.mend_pytest().stop()
    repo.write({SKILL: (changed := repo.read(SKILL) + b"And mine.\n")})
    session.run("npm test", 1).run("pnpm test").stop()
    assert (repo.read(SKILL), b"pnpm test" in repo.read(SKILL.replace("tests/", "tests-learned/"))) == (changed, True)


def test_a_deleted_lesson_leaves_a_work_tree_that_checked_its_skill_out(session, repo, tmp_path):
    session.mend_pytest().stop()
    repo.commit().git("worktree", "add", "-q", tmp_path / "linked")
    as_person(repo.root, "memory", "delete", stored()[0].id)
    assert Session(tmp_path / "linked").say("Run the tests with pytest") == ""
