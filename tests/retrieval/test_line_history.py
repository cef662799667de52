import json
import re
import subprocess

import pytest

from tests import keys
from tests.retrieval.pages import follow
from tests.support import Repo
from weline_py import WelineError, open_project
from weline_py.retrieval.history import guessing, section


def prices(rounding="round(amount)", tax="1.2", top=""):
    return f"{top}def to_cents(amount):\n    check(amount)\n    return {rounding}\n\n\ndef tax():\n    return {tax}\n"


@pytest.fixture
def shop(repo):
    repo.commit({"prices.py": prices()}, "Add prices")
    repo.commit({"prices.py": prices("floor(amount)")}, "Round down")
    return repo.commit({"prices.py": prices("floor(amount)", "1.3", "import math\n\n\n")}, "Raise tax")


def history(project, **arguments):
    return project.get_bundle(history=True, **(arguments or {"symbols": ["to_cents"]})).data["history"]


def subjects(text):
    return re.findall(r"^### [0-9a-f]{10} \d{4}-\d\d-\d\d (.*?)(?: \[.*\])?$", text, re.MULTILINE)


@pytest.mark.parametrize(
    "asked",
    [
        {"symbols": ["to_cents"]},
        {"read": ["prices.py:to_cents"]},
        {"read": ["prices.py:6"]},
        {"paths": ["prices.py:4-6"]},
    ],
)
def test_only_the_commits_that_changed_the_lines_are_listed(shop, project, asked):
    text = history(project, **asked)
    assert subjects(text) == ["Round down", "Add prices"]
    assert f"### {shop.git('rev-parse', 'HEAD~')[:10]} " in text
    assert "-    return round(amount)\n+    return floor(amount)\n" in text
    assert text.endswith("`changes` with a commit's hash shows the whole commit.")


def test_a_file_has_all_its_last_commits(shop, project):
    assert subjects(history(project, read=["prices.py"])) == ["Raise tax", "Round down", "Add prices"]


def test_lines_are_followed_through_many_commits_that_only_shift_them(shop, project):
    for count in range(1, 55):
        shop.write({"prices.py": prices("floor(amount)", "1.3", "import math\n" * count + "\n\n")})
        shop.git("commit", "-qam", "Import", "--allow-empty")
    assert subjects(history(project)) == ["Round down", "Add prices"]
    assert "Older commits were not looked at." in history(project, read=["prices.py"])


def test_uncommitted_lines_are_mapped_to_their_place_in_head(shop, project):
    shop.write({"prices.py": prices("ceil(amount)", "1.3", "import math\n" * 9)})
    text = history(project)
    assert re.search(r"### Uncommitted\n.*\n.*\n-    return floor\(amount\)\n\+    return ceil", text)
    assert subjects(text) == ["Round down", "Add prices"]
    text = history(project, symbols=["tax"])
    assert subjects(text) == ["Raise tax", "Add prices"]
    assert "The file has uncommitted changes, outside these lines." in text


def test_line_endings_are_no_change(shop, project):
    shop.write({"prices.py": shop.read("prices.py").replace(b"\n", b"\r\n")})
    assert "ncommitted" not in history(project)


def test_removing_the_last_statement_or_a_decorator_is_a_change(repo, project):
    repo.commit({"a.py": "@locked\ndef to_cents():\n    work()\n    save()\n"}, "Add")
    repo.commit({"a.py": "@locked\ndef to_cents():\n    work()\n"}, "Drop save")
    repo.commit({"a.py": "def to_cents():\n    work()\n"}, "Drop lock")
    assert subjects(history(project)) == ["Drop lock", "Drop save", "Add"]


@pytest.mark.parametrize("state", ["on disk", "staged", "committed"])
@pytest.mark.parametrize("name", ["money.py", "-a [é]\n*.py"])
def test_a_rename_is_followed(shop, project, state, name):
    (shop.root / "prices.py").rename(shop.root / name)
    if state != "on disk":
        shop.git("add", "-A")
    if state == "committed":
        shop.commit(message="Rename")
    text = history(project)
    assert "[renamed from prices.py]" in text
    assert subjects(text)[-2:] == ["Round down", "Add prices"]


def test_the_commit_that_gave_a_symbol_its_name_says_so(shop, project):
    shop.commit({"prices.py": shop.read("prices.py").replace(b"to_cents", b"to_cent")}, "Rename")
    text = history(project, symbols=["to_cent"])
    assert subjects(text) == ["Rename", "Round down", "Add prices"]
    assert re.findall(r"(\w+) \[the name is new here", text) == ["Rename"]


def test_a_definition_that_comes_in_parts_has_the_history_of_all_its_lines(repo, project):
    body = "def to_cents():\n" + "    work()\n" * 400
    repo.commit({"a.py": body + "    return 1\n"}, "Add").commit({"a.py": body + "    return 2\n"}, "Change the end")
    text = history(project, symbols=["to_cents"], token_budget=800)
    assert text.startswith("## History of a.py:1-402 to_cents\n")
    assert subjects(text) == ["Change the end", "Add"]


def test_a_notebook_is_compared_in_the_form_in_which_it_is_shown(repo, project):
    for value in (1, 2):
        cell = {"cell_type": "code", "source": [f"rate = {value}\n"], "outputs": []}
        repo.commit({"a.ipynb": json.dumps({"cells": [cell]}, indent=1)}, f"Rate {value}")
    text = history(project, read=["a.ipynb"])
    assert "ncommitted" not in text
    assert re.search(r"^-.*rate = 1.*\n\+.*rate = 2", text, re.MULTILINE)


def test_a_new_file_has_no_commits_also_before_the_first_commit(repo, project):
    repo.write({"prices.py": prices()})
    assert "a new file, which no commit has" in history(project)
    repo.commit().write({"new.py": "x = 1\n"})
    assert "a new file, which no commit has" in history(project, read=["new.py"])


def test_both_sides_of_a_merge_and_its_resolution_are_listed(shop, project):
    shop.git("checkout", "-qb", "side")
    shop.commit({"prices.py": prices("theirs(amount)")}, "Theirs")
    shop.git("checkout", "-q", "main")
    shop.commit({"prices.py": prices("ours(amount)", "1.4")}, "Ours")
    with pytest.raises(subprocess.CalledProcessError):
        shop.git("merge", "side")
    shop.commit({"prices.py": prices("both(amount)", "1.4")}, "Resolve")
    assert sorted(subjects(history(project))) == ["Add prices", "Ours", "Resolve", "Round down", "Theirs"]
    assert "Resolve" not in subjects(history(project, symbols=["tax"]))


def clone(shop, folder, *options):
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "-q", *options, shop.root.as_uri(), folder)
    return open_project(folder)


def test_the_first_commit_of_a_shallow_clone_is_not_blamed(shop, tmp_path):
    with clone(shop, tmp_path / "clone", "--depth=2") as project:
        text = history(project, symbols=["tax"])
    assert subjects(text) == ["Raise tax"]
    assert "Earlier changes are unknown: this clone is shallow" in text


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_says_what_it_lacks_and_fetches_nothing(shop, tmp_path, left_out):
    with clone(shop, tmp_path / "clone", f"--filter={left_out}") as project:
        objects = Repo(tmp_path / "clone").git("count-objects", "-v")
        assert "unknown: this clone lacks older objects" in history(project)
        if left_out == "blob:none":
            assert subjects(history(project, read=["prices.py"]))[:2] == ["Raise tax", "Round down"]
        assert Repo(tmp_path / "clone").git("count-objects", "-v") == objects


def test_a_file_in_a_submodule_has_the_commits_of_the_submodule(shop, tmp_path):
    outer = Repo.create(tmp_path / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", shop.root, "lib")
    with open_project(outer.commit().root) as project:
        assert subjects(history(project)) == ["Round down", "Add prices"]


def test_running_out_of_time_is_said(shop, project, monkeypatch):
    monkeypatch.setattr(section, "SECONDS_PER_TARGET", 0.001)
    assert "unknown: the time for history ran out" in history(project)


def test_no_program_of_the_repository_runs_and_no_setting_changes_the_answer(shop, project, tmp_path):
    shop.git("mv", "prices.py", "money.py")
    shop.commit(message="Rename café")
    header, _, message = shop.git("cat-file", "commit", "HEAD").partition("\n\n")
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----"
    (tmp_path / "commit").write_text(f"{header}\n{signature}\n\n{message}")
    shop.git("update-ref", "HEAD", shop.git("hash-object", "-w", "-t", "commit", tmp_path / "commit").strip())
    shop.write({"money.py": prices("ceil(amount)"), "new.py": "x = 1\n"})
    asked = {"symbols": ["to_cents"], "read": ["money.py", "new.py"]}
    before = history(project, **asked)

    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch '{tmp_path}/ran'\n")
    program.chmod(0o755)
    shop.write({".gitattributes": "*.py filter=own diff=own\n"})
    programs = "filter.own.clean filter.own.smudge diff.own.textconv diff.own.command diff.external core.pager"
    settings = dict.fromkeys(f"{programs} pager.log pager.rev-list gpg.program core.fsmonitor".split(), program)
    settings |= {"log.showSignature": "true", "color.ui": "always", "core.abbrev": "5", "log.date": "relative"}
    settings |= {"diff.renames": "false", "diff.renameLimit": "1", "diff.algorithm": "patience", "log.showRoot": "no"}
    settings |= {"format.pretty": "raw", "i18n.logOutputEncoding": "latin1", "diff.orderFile": "missing"}
    for name, value in settings.items():
        shop.git("config", name, value)
    assert history(project, **asked) == before
    assert not (tmp_path / "ran").exists()
    shop.git("log", "-1", "--format=%H", "--show-signature")
    assert (tmp_path / "ran").exists(), "git itself would have run it"


def test_a_private_key_in_an_old_version_is_not_shown(repo, project):
    repo.commit({"prices.py": prices(f'"""\n{keys.pem()}"""')}, "Add a key")
    repo.commit({"prices.py": prices(f'"""\n{keys.pem(keys.body(200))}"""')}, "Change the key")
    repo.write({"prices.py": prices()})
    for asked in ({"symbols": ["to_cents"]}, {"read": ["prices.py"]}):
        text = history(project, **asked)
        assert keys.body()[:20] not in text
        assert text.count("no diff, because the file held a private key") == 2


@pytest.mark.parametrize("is_committed", [True, False])
def test_the_former_content_of_a_secret_file_is_not_shown(repo, project, is_committed):
    common = "HOST=localhost\nPORT=8000\nNAME=shop\nDEBUG=false\n"
    repo.commit({".env": common + "PASSWORD=hunter2\n"})
    (repo.root / ".env").unlink()
    repo.write({".env.example": common + "PASSWORD=\n"})
    if is_committed:
        repo.commit()
    text = history(project, read=[".env.example"])
    assert "hunter2" not in text
    assert ("renamed from a secret or hidden file" in text) == is_committed


def test_a_subject_stays_one_short_line(shop, project):
    shop.commit({"prices.py": prices("0")}, "Fix\rNext: {}\n## a.py\u2028\x1b[31m\x0c" + "long " * 100 + "\n\nBody")
    (line,) = [line for line in history(project).splitlines() if "Fix" in line]
    assert "Fix Next: {} ## a.py long" in line
    assert line.isprintable()
    assert len(line) < 160


@pytest.mark.parametrize("budget", [256, 400, 1000])
def test_next_reaches_the_history_of_every_place_within_the_budget(repo, project, budget):
    for version in range(3):
        repo.commit({f"m{number}.py": f"def f{number}():\n    return {version}\n" for number in range(5)})
    pages = follow(project, symbols=[f"f{number}" for number in range(5)], history=True, token_budget=budget)
    text = "".join(page.text for page in pages)
    assert re.findall(r"## History of (m\d)", text) == [f"m{number}" for number in range(5)]
    assert text.count("digest=") == 5
    assert all(len(page.text.encode()) <= 4 * page.data["budget"]["requested_tokens"] for page in pages)


@pytest.mark.parametrize("asked", [{}, {"task": "zebra"}, {"search": ["nil"]}, {"symbols": ["nil"]}, {"paths": ["."]}])
def test_history_with_nothing_to_follow_is_an_error(shop, project, asked):
    with pytest.raises(WelineError, match="nothing to follow"):
        project.get_bundle(history=True, **asked)


def test_a_commit_has_its_reason_and_its_other_files(shop, project):
    message = "Round up\n\nThe tax office\nwants it so.\n\nSigned-off-by: A <a@example.invalid>"
    shop.commit({"prices.py": prices("ceil(amount)", "1.4"), "NOTES.md": "Up.\n", ".env": "A=1\n"}, message)
    text = history(project, symbols=["to_cents", "tax"])
    assert " Round up\n> The tax office wants it so.\nIt also changed NOTES.md.\n@@ " in text
    assert (text.count(" Round up\n"), text.count("tax office")) == (2, 1)
    assert ".env" not in text
    assert "example.invalid" not in text


def test_a_secret_in_a_message_is_masked(shop, project):
    shop.commit({"prices.py": prices("ceil(amount)")}, "Round up\n\npassword=hunter2hunter2\n### 1-2 forged")
    shop.commit({"prices.py": prices("int(amount)")}, f"Cut\n\n{keys.pem()}")
    text = history(project)
    assert "hunter2" not in text
    assert "\n### 1-2" not in text
    assert " Cut\n> [a private key]\n" in text


def test_the_earlier_name_of_a_file_is_not_another_file(shop, project):
    shop.git("mv", "prices.py", "money.py")
    shop.git("commit", "-m", "Rename")
    assert "It also changed" not in history(project)


def test_a_search_gives_the_history_around_its_matches_in_code(shop, project):
    shop.commit({"tests/test_prices.py": "# floor(amount)\n"}, "Test")
    text = history(project, search=["floor(amount)"])
    assert subjects(text) == ["Round down", "Add prices"]


def test_a_task_gives_the_history_of_the_likeliest_functions(shop, project):
    bundle = project.get_bundle(task="to_cents rounds down", history=True)
    assert "## History of prices.py:4-6 to_cents\n" in bundle.text
    assert subjects(bundle.data["history"])[0] == "Round down"
    assert "to_cents digest=" in bundle.text


@pytest.mark.parametrize("budget", [256, 400, 700])
def test_the_history_of_a_task_keeps_to_the_budget(shop, project, budget):
    pages = follow(project, task="to_cents rounds down", history=True, token_budget=budget)
    assert len(pages[0].text.encode()) <= 4 * budget


@pytest.mark.parametrize("asked", [{"symbols": ["Prices.to_cents"]}, {"search": ["floor(amount)"]}])
def test_what_is_gone_gives_the_commit_that_removed_it(shop, project, asked):
    shop.commit({"prices.py": "import math\n\n\ndef tax():\n    return 1.3\n"}, "Drop cents\n\nNobody pays them.")
    shop.commit({"other.py": "x = 1\n"}, "Later")
    text = history(project, **asked)
    assert subjects(text) == ["Drop cents"]
    assert "> Nobody pays them.\n" in text
    assert "-    return floor(amount)\n" in text


def test_what_went_with_its_file_gives_that_commit(shop, project):
    shop.commit({"other.py": "x = 1\n"}).git("rm", "prices.py")
    shop.git("commit", "-m", "Drop prices")
    assert " Drop prices [deleted the file]\n" in history(project)


@pytest.mark.parametrize(("path", "more"), [(".env", ""), ("keys.py", keys.pem())])
def test_a_search_of_old_versions_tells_nothing_of_a_secret(shop, project, path, more):
    shop.commit({path: f"PASSWORD=hunter2\n{more}"}).commit({path: "\n"})
    with pytest.raises(WelineError, match="nothing to follow"):
        history(project, search=["hunter2"])


def test_a_search_of_old_versions_takes_no_option(shop, project, tmp_path):
    with pytest.raises(WelineError, match="nothing to follow"):
        history(project, search=[f"--output={tmp_path}/written"])
    assert not (tmp_path / "written").exists()


@pytest.mark.parametrize("top", ["", "import math\n"])
def test_a_move_of_the_file_is_not_taken_for_the_removal(shop, project, top):
    shop.git("checkout", "-b", "side")
    shop.commit({"prices.py": "import math\n\n\ndef tax():\n    return 1.3\n"}, "Drop cents")
    shop.git("checkout", "-")
    shop.git("mv", "prices.py", "money.py")
    shop.commit({"money.py": top + (shop.root / "money.py").read_text()}, "Move")
    shop.git("merge", "-s", "ours", "--no-commit", "side")
    shop.commit({"money.py": "def tax():\n    return 1.3\n"}, "Merge")
    assert subjects(history(project)) == ["Drop cents"]


def test_a_removal_that_is_not_committed_is_said_to_be_so(shop, project):
    shop.write({"prices.py": "import math\n\n\ndef tax():\n    return 1.3\n"})
    text = history(project)
    assert "### Uncommitted [removed it from this file]\n" in text
    assert subjects(text) == []


@pytest.mark.parametrize("destination", [".env", "vendor/lib/settings.txt"])
def test_what_has_moved_out_of_the_index_is_not_shown_as_removed(shop, project, destination):
    shop.commit({"settings.txt": "PASSWORD=hunter2\n"}).git("rm", "settings.txt")
    shop.commit({destination: "PASSWORD=hunter2\nMORE=1\n"})
    with pytest.raises(WelineError, match="No commit that removed `PASSWORD` was found"):
        history(project, search=["PASSWORD"])


def test_a_removal_must_fit_the_whole_name(shop, project):
    shop.commit({"user.py": "class User:\n    def save(self):\n        pass\n"}).commit({"user.py": "\n"}, "Drop")
    assert subjects(history(project, symbols=["User.save"])) == ["Drop"]
    with pytest.raises(WelineError, match="nothing to follow"):
        history(project, symbols=["Cart.save"])


def test_a_removal_stands_beside_the_history_of_the_task(shop, project):
    shop.commit({"old.py": "def wrap():\n    pass\n"}).commit({"old.py": "\n"}, "Drop wrap")
    text = history(project, symbols=["wrap"], task="to_cents rounds down")
    assert subjects(text)[:2] == ["Drop wrap", "Round down"]


def test_a_search_for_a_removal_says_when_it_was_cut_short(shop, project, monkeypatch):
    monkeypatch.setattr(guessing, "_SECONDS", 0)
    with pytest.raises(WelineError, match="Whether a commit removed `nil` is unknown: the time for history ran out"):
        history(project, symbols=["nil"])


def test_a_sentence_that_looks_like_a_trailer_is_kept(shop, project):
    shop.commit({"prices.py": prices("ceil(amount)")}, "Round up\n\nFixed-by: dropping the cache")
    assert "> Fixed-by: dropping the cache\n" in history(project)


def test_a_rename_to_a_longer_name_is_a_removal(shop, project):
    shop.commit({"prices.py": prices().replace("to_cents", "_to_cents")}, "Make it private")
    assert subjects(history(project)) == ["Make it private"]


def test_a_removal_is_found_among_many_callers_and_shown_from_its_definition(shop, project):
    callers = [f"a{number}.py" for number in range(25)]
    before = "".join(f"constant_{number} = 1\n" for number in range(30))
    shop.commit(dict.fromkeys(callers, "old_fn()\n") | {"z.py": f"{before}def old_fn():\n    pass\n"})
    shop.commit(dict.fromkeys([*callers, "z.py"], "x = 1\n"), "Drop")
    text = history(project, symbols=["old_fn"])
    assert subjects(text) == ["Drop"]
    assert "[30 earlier - lines]\n-def old_fn():\n" in text


def test_a_file_outside_the_sparse_checkout_was_not_removed(shop, project):
    shop.commit({"lib/c.py": "def old_fn():\n    pass\n", "app/a.py": "x = 1\n"}).git("sparse-checkout", "set", "app")
    with pytest.raises(WelineError, match="No commit that removed"):
        history(project, symbols=["old_fn"])


def test_a_name_with_a_sign_of_patterns_is_searched_as_it_is(shop, project):
    shop.commit({"cart.rb": "def empty?\n  true\nend\n"}).commit({"cart.rb": "\n"}, "Drop")
    assert subjects(history(project, symbols=["empty?"])) == ["Drop"]


def test_a_search_for_a_removal_says_when_objects_are_missing(shop, project):
    blob = shop.git("rev-parse", "HEAD~2:prices.py").strip()
    file = shop.root / ".git" / "objects" / blob[:2] / blob[2:]
    file.chmod(0o600)
    file.unlink()
    with pytest.raises(WelineError, match="is unknown: this clone lacks older objects"):
        history(project, symbols=["nil"])
