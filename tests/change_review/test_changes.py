import json
import os
import re
import subprocess
import time

import pytest

from tests.keys import pem
from tests.support import Repo
from weline_py import WelineError

CART = """\
def total(items):
    amount = 0
    for item in items:
        amount += item.price
    return amount


def discount(amount):
    return amount // 10
"""
PAY = "from cart import discount, total\n\n\ndef pay(items):\n    return total(items) - discount(5)\n"


@pytest.fixture
def shop(repo):
    return repo.commit({"cart.py": CART, "pay.py": PAY, "README.md": "# Shop\n\nCall `discount()` first.\n"}, "Start")


def files_in(bundle):
    return [file["path"] for file in bundle.data["changes"]["files"]]


def test_a_hunk_stands_in_its_whole_function_whose_guards_an_edit_takes(shop, project):
    shop.write({"cart.py": CART.replace("item.price", "item.net")})
    bundle = project.get_bundle(changes="HEAD")
    assert "def total(items):\n    amount = 0\n    for item in items:\n        amount += item.net\n" in bundle.text
    assert "@@ 4\n-        amount += item.price\n+        amount += item.net\n" in bundle.text
    assert "def discount" not in bundle.text
    digest = re.search(r"total digest=(\w+)", bundle.text)[1]
    operation = {"kind": "replace_symbol", "path": "cart.py", "target_ref": "total", "expected_digest": digest}
    project.apply({"operations": [operation | {"replacement": "def total(items):\n    return 0"}]})


@pytest.mark.parametrize(("budget", "is_whole"), [(8000, True), (400, False)])
def test_a_long_function_is_whole_while_the_diff_fits(repo, project, budget, is_whole):
    code = "def f():\n" + "".join(f"    step({number})\n" for number in range(200))
    repo.commit({"a.py": code}).write({"a.py": code.replace("step(100)", "skip(100)")})
    text = project.get_bundle(changes="HEAD", token_budget=budget).text
    assert ("1-201 f digest=" in text, "-    step(100)" in text) == (is_whole, True)


def test_uncommitted_has_untracked_files_and_staged_has_only_the_index(shop, project):
    shop.write({"cart.py": CART.replace("10", "20")}).git("add", "cart.py")
    shop.write({"cart.py": CART.replace("10", "30"), "new.py": "x = 1\n"})
    os.utime(shop.root / "pay.py", (1, 1))
    assert sorted(files_in(project.get_bundle(changes="HEAD"))) == ["cart.py", "new.py"]
    staged = project.get_bundle(changes="staged")
    assert (files_in(staged), "+    return amount // 20" in staged.text) == (["cart.py"], True)
    assert ("the disk differs" in staged.text, "digest=" in staged.text, "file=" in staged.text) == (True, False, False)


def test_before_the_first_commit_every_file_is_new(repo, project):
    repo.write({"a.py": "x = 1\n"})
    assert "[untracked]\n### 1" in project.get_bundle(changes="HEAD").text


@pytest.mark.parametrize(
    ("checked_out", "changes", "files"),
    [
        ("feature", "main", ["cart.py", "draft.py"]),
        ("feature", "feature", ["cart.py", "draft.py"]),
        ("main", "feature", ["cart.py"]),
        ("main", "main..feature", ["cart.py"]),
        ("main", "feature...main", ["pay.py"]),
        ("main", "HEAD~0", ["pay.py"]),
        ("main", "HEAD~1", ["README.md", "cart.py", "pay.py"]),
    ],
)
def test_a_branch_counts_from_its_merge_base(shop, project, checked_out, changes, files):
    shop.git("checkout", "-qb", "feature")
    shop.commit({"cart.py": CART.replace("10", "20")}, "Halve the discount").git("checkout", "-q", "main")
    shop.commit({"pay.py": PAY.replace("5", "6")}).git("checkout", "-q", checked_out)
    shop.write({"draft.py": "x = 1\n"})
    bundle = project.get_bundle(changes=changes)
    assert sorted(files_in(bundle)) == files
    assert ("Halve the discount" in bundle.text) == (files[0] == "cart.py")


def test_an_old_commit_is_shown_in_the_function_as_it_is_now(shop, project):
    shop.commit({"cart.py": CART.replace("10", "20")})
    shop.commit({"cart.py": "import os\n\n\n" + CART.replace("10", "20")})
    text = project.get_bundle(changes="HEAD~1").text
    assert "### 11-12 discount digest=" in text
    assert "@@ 12\n-    return amount // 10\n" in text


@pytest.mark.parametrize("revision", ["nope", "--output=stolen", "^HEAD", "HEAD..nope", "HEAD:cart.py", "a\0b"])
def test_an_unknown_revision_gets_a_clear_error_and_is_never_an_option(shop, project, revision):
    with pytest.raises(WelineError, match=r"REVISION_NOT_FOUND.*The latest are: main"):
        project.get_bundle(changes=revision)
    assert shop.status() == ""


@pytest.mark.parametrize("changes", ["HEAD", "staged", "HEAD~0", "main"])
def test_no_filter_converter_or_external_diff_is_run(shop, project, tmp_path, changes):
    shop.commit({".gitattributes": "*.py filter=a=b diff=x\n", "cart.py": CART + "\n"})
    command = f"touch {tmp_path}/ran; cat"
    for key in ("filter.a=b.clean", "filter.a=b.smudge", "diff.x.textconv", "diff.x.command", "diff.external"):
        shop.git("config", key, command)
    # Git reads the content of a file that is as new as its index.
    os.utime(shop.root / ".git/index", (1, 1))
    project.get_bundle(changes=changes)
    assert not (tmp_path / "ran").exists()
    shop.status()
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("is_committed", [False, True])
def test_callers_and_documents_that_the_change_left_behind_are_named(shop, project, is_committed):
    shop.write({"cart.py": CART.replace("def total(items)", "def total(items, tax)").replace("discount", "rebate")})
    if is_committed:
        shop.commit()
    text = project.get_bundle(changes="HEAD~0" if is_committed else "HEAD").text
    assert "discount is gone, but its name remains:\n  pay.py:1" in text
    assert re.search(r"total has a new signature.*\n  pay.py:5", text)
    assert "Documents made stale: README.md:3." in text


def test_a_commit_is_not_blamed_for_what_later_ones_left_behind(shop, project):
    shop.commit({"cart.py": CART.replace("10", "20")})
    shop.commit({"cart.py": CART.replace("10", "20").replace("total", "sum_of")})
    assert "total is gone" in project.get_bundle(changes="HEAD~0").text
    assert "is gone" not in project.get_bundle(changes="HEAD~1").text
    shop.commit({"cart.py": CART.replace("10", "30")})
    assert "not checked for what has changed again since: cart.py" in project.get_bundle(changes="HEAD~2").text


def test_a_removed_test_brings_no_mentions_of_its_name(shop, project):
    shop.commit({"test_cart.py": "def first():\n    pass\n"}).write({"test_cart.py": "\n"})
    assert "README" not in project.get_bundle(changes="HEAD").text


def test_a_moved_file_is_one_entry_and_its_importers_are_named(shop, project):
    (shop.root / "cart.py").unlink()
    shop.write({"basket.py": CART.replace("10", "20")})
    bundle = project.get_bundle(changes="HEAD")
    assert files_in(bundle) == ["basket.py"]
    assert "[moved from cart.py]" in bundle.text
    assert "cart.py has moved, but these references are as before:\n  pay.py:1" in bundle.text


def test_a_deleted_file_shows_its_lines_and_its_importers_also_under_paths(shop, project):
    (shop.root / "cart.py").unlink()
    shop.write({"new.py": "x = 1\n"})
    bundle = project.get_bundle(changes="HEAD", paths=["cart.py"])
    assert (files_in(bundle), "## cart.py [deleted]\n-def total" in bundle.text) == (["cart.py"], True)
    assert "cart.py is deleted, but still referred to:\n  pay.py:1" in bundle.text


def test_a_file_that_usually_changes_along_is_named_until_it_does(shop, project):
    for number in range(5):
        shop.commit({"cart.py": f"{CART}# {number}\n", "schema.sql": f"-- {number}\n"})
    shop.write({"cart.py": CART})
    assert "5 of the last 5 commits to cart.py: schema.sql" in project.get_bundle(changes="HEAD").text
    shop.write({"schema.sql": "-- new\n"})
    assert "Not changed" not in project.get_bundle(changes="HEAD").text


def test_lock_files_get_a_line_and_secrets_are_never_shown(shop, project):
    shop.commit({".env": "TOKEN=old-secret\n", "key.txt": pem(), "hidden.py": "a = 1\n", ".cursorignore": "hid*\n"})
    shop.write({".env": "TOKEN=new-secret\n", "key.txt": "gone\n", "hidden.py": "a = 2\n", "uv.lock": "pinned\n"})
    bundle = project.get_bundle(changes="HEAD")
    everything = bundle.text + json.dumps(bundle.data)
    assert "uv.lock: untracked; generated.\n" in bundle.text
    assert ".env: modified; holds secrets" in bundle.text
    assert [word for word in ("-secret", "PRIVATE KEY", "hidden.py", "pinned") if word in everything] == []
    assert "pinned" in project.get_bundle(changes="HEAD", paths=["uv.lock"]).text


def test_a_notebook_is_compared_by_its_cells(repo, project):
    def notebook(line, plot):
        return json.dumps({"cells": [{"cell_type": "code", "source": ["x = 1\n", line], "outputs": [plot * 9000]}]})

    repo.commit({"a.ipynb": notebook('y = "a"', "A")}).write({"a.ipynb": notebook('y = "b"', "B")})
    text = project.get_bundle(changes="HEAD").text
    assert ('-y = "a"\n+y = "b"\n' in text, "AAA" in text, "file=" in text) == (True, False, True)


def test_a_checkout_with_other_line_endings_shows_only_the_real_change(shop, project):
    shop.write({"cart.py": CART.replace("10", "20").replace("\n", "\r\n"), "pay.py": PAY.replace("\n", "\r\n")})
    assert "1 file, +1 -1." in project.get_bundle(changes="HEAD").text


@pytest.mark.parametrize("budget", [256, 450])
def test_a_large_diff_starts_with_the_riskiest_and_next_reaches_every_hunk(repo, project, budget):
    paths = ["docs/a.md", "tests/test_a.py", *(f"src/m{number}.py" for number in range(12))]
    repo.commit({path: f"def f():\n    return 'old {path}'\n" for path in paths})
    repo.write({path: f"def f():\n    return 'new {path}'\n" for path in paths})
    call = {"changes": "HEAD", "hints": ["m7"], "token_budget": budget}
    texts = []
    while call:
        bundle = project.get_bundle(**call)
        assert len(bundle.text.encode()) <= 4 * budget
        texts.append(bundle.text)
        call = bundle.data["continuation"]["next"]
    shown = re.findall(r"(?m)^-    return 'old (.*)'", "".join(texts))
    assert (sorted(shown), shown[0], shown[-2:]) == (sorted(paths), "src/m7.py", ["tests/test_a.py", "docs/a.md"])
    assert len(texts) > 1


def all_pages(project, **call):
    text = ""
    while call:
        bundle = project.get_bundle(**call)
        text += bundle.text
        call = bundle.data["continuation"]["next"]
    return text


def test_a_long_run_of_new_or_old_lines_comes_in_parts(repo, project):
    def lines(word):
        return [f"{word} {number} {'text ' * 12}" for number in range(60)]

    repo.commit({"old.md": "\n".join(lines("gone"))}).write({"new.md": "\n".join(lines("come"))})
    (repo.root / "old.md").unlink()
    text = all_pages(project, changes="HEAD", token_budget=300)
    assert [line for line in lines("gone") + lines("come") if line not in text] == []


def test_a_line_too_long_for_the_budget_is_named_and_passed(repo, project):
    repo.commit({"README.md": "a\n"}).write({"a.md": "word " * 400})
    assert "lines 1-1 have changed" in all_pages(project, changes="HEAD", token_budget=256)


def test_a_long_line_is_cut_around_its_change_and_a_removed_token_is_masked(repo, project):
    token = "ghp_" + "madeUp01" * 4
    repo.commit({"a.md": f"{'word ' * 200}limit is 10\n{token}\nsk-learn-pipeline-v1-model\n"}).write(
        {"a.md": f"{'word ' * 200}limit is 99\n"}
    )
    for call in ({"changes": "HEAD"}, {"read": ["a.md"], "history": True}):
        text = project.get_bundle(**call).text
        assert ("limit is 10" in text, token in text, "pipeline-v1" in text) == (True, False, True)


def test_staged_callers_are_judged_as_they_are_staged(shop, project):
    shop.write({"cart.py": CART.replace("discount", "rebate"), "pay.py": PAY.replace("discount", "rebate")})
    shop.git("add", "cart.py")
    assert "discount is gone, but its name remains:\n  pay.py:1" in project.get_bundle(changes="staged").text
    assert "pay.py:1" not in project.get_bundle(changes="HEAD").text


@pytest.mark.parametrize("changes", ["staged", "HEAD"])
def test_a_secret_file_is_named_among_many_generated_ones_and_not_shown_under_a_new_name(shop, project, changes):
    shop.commit({".env": "hunter2\n"}).git("mv", ".env", "settings.txt")
    shop.write({"z/.env": "A=1\n"} | {f"build/{number}.min.js": "x\n" for number in range(70)}).git("add", "-A")
    text = project.get_bundle(changes=changes).text
    assert ("z/.env: added" in text, "70 files in build/" in text, "hunter2" in text) == (True, True, False)


def test_what_only_the_index_or_a_submodule_has_is_not_called_none(shop, project, tmp_path):
    library = Repo.create(tmp_path / "library").commit({"l.py": "x = 1\n"})
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib")
    shop.commit()
    assert ": none." in project.get_bundle(changes="HEAD").text
    shop.write({"cart.py": "\n"}).git("add", "cart.py")
    shop.write({"cart.py": CART, "lib/l.py": "x = 2\n"})
    text = project.get_bundle(changes="HEAD").text
    assert ("cart.py: modified; the change is staged" in text, "lib: modified; submodule" in text) == (True, True)


def test_a_commit_that_the_disk_undoes_is_not_called_staged(shop, project):
    shop.git("checkout", "-qb", "feature")
    shop.commit({"cart.py": CART.replace("10", "20")}).write({"cart.py": CART})
    text = project.get_bundle(changes="main").text
    assert ("cart.py: modified; the change is committed" in text, "`staged` shows" in text) == (True, False)


def test_a_deleted_file_still_gets_its_tests(shop, project):
    shop.commit({"tests/test_cart.py": "from cart import total\n\n\ndef test_it():\n    total([])\n"})
    (shop.root / "cart.py").unlink()
    assert project.get_bundle(changes="HEAD").data["changes"]["tests"] == ["tests/test_cart.py"]


def test_changes_that_no_line_shows_are_named(shop, project):
    shop.git("mv", "pay.py", "buy.py")
    (shop.write({"buy.py": PAY.rstrip()}).root / "buy.py").chmod(0o755)
    assert (
        "[moved from pay.py; mode 644 to 755; the last line break differs]" in project.get_bundle(changes="HEAD").text
    )


def test_mid_merge_both_sides_and_the_base_are_shown(shop, project):
    shop.git("checkout", "-qb", "feature")
    agreed = CART.replace("= 0", "= 1")
    shop.commit({"cart.py": agreed.replace("10", "20").replace("\n\n\n", "\n\n# Off\n\n")}).git(
        "checkout", "-q", "main"
    )
    shop.commit({"cart.py": agreed.replace("10", "30")})
    with pytest.raises(Exception, match="merge"):
        shop.git("merge", "feature")
    text = project.get_bundle(changes="HEAD").text
    sides = "base, 9-9:\n     return amount // 10\nours (HEAD), 9-9:\n     return amount // 30\ntheirs, 10-10:\n"
    assert ("In conflict: cart.py." in text, f"{sides}     return amount // 20\n" in text) == (True, True)
    assert text.count("@@ conflict") == 1
    shop.git("checkout", "--ours", "cart.py")
    assert sides in project.get_bundle(changes="HEAD").text


def test_what_is_asked_by_name_comes_with_the_diff(shop, project):
    shop.write({"cart.py": CART.replace("10", "20")})
    text = project.get_bundle(changes="HEAD", read=["pay.py"]).text
    assert ("@@ 9" in text, "def pay(items)" in text) == (True, True)


@pytest.mark.parametrize(
    ("task", "is_diff"),
    [
        ("review my uncommitted changes", True),
        ("Can you look over my changes before I push?", True),
        ("Which tests should I run for my changes?", True),
        ("review the changes", True),
        ("code review of my code changes", True),
        ("what changed?", True),
        ("帮我审查一下我的改动", True),
        ("Add a dialog to review my changes in the cart", False),
        ("The total is wrong when the price changes", False),
        ("Where does the scheduler check changes?", False),
        ("Warn about uncommitted changes in the cart", False),
    ],
)
def test_a_task_that_speaks_of_the_users_changes_gets_them(shop, project, task, is_diff):
    shop.write({"cart.py": CART.replace("10", "20")})
    assert ("@@ 9" in project.get_bundle(task).text) == is_diff


def test_my_changes_are_the_branchs_once_they_are_committed(shop, project):
    assert "found no change of yours" in project.get_bundle("review my changes").text
    shop.git("checkout", "-qb", "feature")
    shop.commit({"cart.py": CART.replace("10", "20")})
    assert "Changes since main" in project.get_bundle("review my changes").text


def test_what_is_kept_between_calls_never_outlives_a_change(repo, project):
    repo.commit({"cart.py": CART, "pay.py": PAY})

    def changed(revision):
        time.sleep(0.06)  # Nothing is kept of a file that has only just changed.
        project.get_bundle(changes=revision)
        return [file["path"] for file in project.get_bundle(changes=revision).data["changes"]["files"]]

    assert changed("HEAD") == changed("staged") == []
    (repo.root / "new.py").write_text("x = 1\n")
    assert (changed("HEAD"), changed("staged")) == (["new.py"], [])
    repo.git("add", "new.py")
    assert changed("HEAD") == changed("staged") == ["new.py"]
    repo.git("commit", "-m", "Add it")
    assert changed("HEAD") == changed("staged") == []
    repo.git("reset", "--soft", "HEAD~1")
    assert changed("staged") == ["new.py"]


def test_a_copy_of_a_secret_file_is_not_shown_when_paths_name_only_the_copy(shop, project):
    shop.commit({".env": "PASSWORD=swordfish\n"}).git("mv", ".env", "settings.txt")
    text = project.get_bundle(changes="HEAD", paths=["settings.txt"]).text
    assert "has the content of a secret file" in text
    assert "swordfish" not in text


def test_a_changed_signature_in_a_test_brings_only_its_certain_calls(shop, project):
    test = "class Fake:\n    def charge(self): ...\n\n\nFake().charge()\n"
    shop.commit({"tests/test_pay.py": test, "bank.py": "def run(card):\n    card.charge()\n"})
    shop.write({"tests/test_pay.py": test.replace("(self)", "(self, amount)")})
    text = project.get_bundle(changes="HEAD").text
    assert "tests/test_pay.py:5" in text
    assert "bank.py" not in text


def test_a_new_fake_in_a_test_hides_no_caller_of_the_real_class(shop, project):
    cart = "class Cart:\n    def total(self): ...\n"
    test = "# Pays the total of a Cart.\n"
    shop.commit({"cart.py": cart, "tests/test_pay.py": test, "bank.py": "def run(basket):\n    basket.total()\n"})
    shop.write({"cart.py": cart.replace("(self)", "(self, tax)"), "tests/test_pay.py": test + cart})
    assert "bank.py:2" in project.get_bundle(changes="HEAD").text


@pytest.mark.parametrize("changes", ["HEAD", "staged"])
@pytest.mark.parametrize("deleting_branch", ["main", "other"])
def test_a_file_that_one_side_deleted_is_in_conflict(shop, project, deleting_branch, changes):
    shop.git("branch", "other")
    for branch in ("other", "main"):
        shop.git("checkout", "-q", branch)
        if branch == deleting_branch:
            shop.git("rm", "-q", "pay.py")
            shop.commit({"note.txt": "gone\n"})
        else:
            shop.commit({"pay.py": PAY + "# Later.\n"})
    with pytest.raises(subprocess.CalledProcessError):
        shop.git("merge", "other")
    assert "In conflict: pay.py." in project.get_bundle(changes=changes).text


def test_the_old_lines_are_those_of_the_commit_whatever_the_index_held_since(shop, project):
    for price in ("item.price", "item.gross", "item.net"):
        shop.write({"cart.py": CART.replace("item.price", price)})
        project.get_bundle(task="total amount")
    text = project.get_bundle(changes="HEAD").text
    assert "@@ 4\n-        amount += item.price\n+        amount += item.net\n" in text
