import json
from contextlib import closing

import pytest

from tests.support import Repo
from weline_py import WelineError, open_project
from weline_py.doc_drift.git_history import GitHistory
from weline_py.index import Index
from weline_py.platforms.paths import with_drive_as_folder
from weline_py.tools.calling import Caller
from weline_py.tools.table import tool_named
from weline_py.tools.toolbox import Toolbox
from weline_py.workspace import host_rules
from weline_py.workspace.policy import PathPolicy

FILES = {"private/payroll.py": "def salary_table():\n    return 7\n", "shop.py": "def price():\n    return 7\n"}


def deny(*rules):
    return json.dumps({"permissions": {"deny": rules}})


def access(repo, settings, path):
    policy = PathPolicy(repo.workspace, settings)
    allowed = []
    for name, attempt in {"read": policy.readable, "write": lambda path: policy.writable([path])}.items():
        try:
            attempt(path)
            allowed.append(name)
        except WelineError as error:
            assert error.code.endswith("PATH_DENIED")
    return allowed


@pytest.mark.parametrize(
    "pattern",
    ["./private/**", "private/", "/private/*.py", "payroll.py", "**/PAY*", "/{root}/private/**", "~/link/private/**"],
)
def test_a_read_rule_hides_and_an_edit_rule_forbids_writes(repo, settings, private_home, pattern):
    if "link" in pattern:
        (private_home / "link").symlink_to(repo.root)
    pattern = pattern.format(root=with_drive_as_folder(repo.root))
    for tool, allowed in {"Read": [], "Edit": ["read"]}.items():
        repo.write({**FILES, ".claude/settings.json": deny(f"{tool}({pattern})")})
        assert access(repo, settings, "private/payroll.py") == allowed
        assert access(repo, settings, "shop.py") == ["read", "write"]


@pytest.mark.parametrize("rule", ["Read", "Edit", "Read(*)", "Bash(cat *)", "Read(/payroll.py)", "Read(~/private/**)"])
def test_a_rule_that_names_no_such_file_hides_nothing(repo, settings, rule):
    repo.write({**FILES, ".claude/settings.json": deny(rule)})
    assert access(repo, settings, "private/payroll.py") == ["read", "write"]


@pytest.mark.parametrize(
    "file", [".claude/settings.json", "managed/managed-settings.json", "managed/managed-settings.d/10-team.json"]
)
def test_user_and_managed_settings_count(repo, settings, private_home, monkeypatch, file):
    monkeypatch.setattr(host_rules, "MANAGED_FOLDER", str(private_home / "managed"))
    Repo(private_home).write({file: deny("Read(./private/**)")})
    assert access(repo.write(FILES), settings, "private/payroll.py") == []


def test_a_linked_work_tree_obeys_the_local_settings_of_the_main_checkout(repo, settings, tmp_path):
    repo.commit(FILES).write({".claude/settings.local.json": deny("Read(/private/**)")})
    repo.git("worktree", "add", tmp_path / "linked")
    assert access(Repo(tmp_path / "linked"), settings, "private/payroll.py") == []


def test_a_rule_holds_for_a_link_and_for_its_target(repo, settings):
    repo.write({**FILES, ".cursorignore": "\ufeffprivate/\r\n"})
    (repo.root / "open.py").symlink_to("private/payroll.py")
    (repo.root / "private/link.py").symlink_to("../shop.py")
    assert access(repo, settings, "open.py") == access(repo, settings, "private/link.py") == []


@pytest.mark.parametrize("text", ['{"permissions": {"deny": [', '{"permissions": {"deny": "Read(a)"}}', '["deny"]'])
def test_malformed_settings_stop_calls_only_if_they_mention_deny(repo, project, text):
    repo.commit(FILES).write({".claude/settings.json": text})
    for _ in range(2):
        with pytest.raises(WelineError, match=r"CONFIG_INVALID.*settings\.json"):
            project.get_bundle(search=["price"])
    repo.write({".claude/settings.json": "{"})
    assert "def price" in project.get_bundle(search=["price"]).text


@pytest.mark.parametrize("is_ignored", [False, True])
def test_the_next_call_forgets_a_hidden_file_and_finds_it_again(repo, project, is_ignored):
    repo.commit({**FILES, ".gitignore": "private/" if is_ignored else ""})
    assert "salary_table" in project.get_bundle(read=["private/payroll.py"]).text
    repo.write({".cursorignore": "private/\n"})
    for arguments in (
        {"task": "fix the salary table"},
        {"outline": True},
        {"symbols": ["salary_tabel"]},
        {"search": ["return 7"]},
        {"read": ["shop.py", "private", "**/*.py", "payrol.py"]},
    ):
        text = project.get_bundle(**arguments).text
        assert "payroll" not in text
        assert "salary_table" not in text
    if not is_ignored:
        assert "Not searched: 1 file (hidden" in project.get_bundle(search=["return 7"]).text
    (repo.root / ".cursorignore").unlink()
    assert "def salary_table" in project.get_bundle(search=["return 7"]).text


def test_history_forgets_a_hidden_file(repo, settings):
    repo.commit(FILES).commit({"private/payroll.py": "", "shop.py": "", ".cursorignore": "private/\n"})
    with closing(Index(repo.workspace, settings)) as index:
        index.refresh()
        assert [version.path for version, _ in GitHistory(index).old_code()] == ["shop.py"]


def test_symbols_can_be_read_where_all_but_a_few_files_are_hidden(repo):
    repo.commit({**FILES, ".cursorignore": "*\n!shop.py\n"})
    with open_project(repo.root) as project:
        assert "def price" in project.get_bundle(read=["price", "shop.py:price"]).text


HOST_SETTINGS = """
.cursorignore .claude.json .vscode/mcp.json web/.VSCode/settings.json .zed/settings.json opencode.json opencode.jsonc
.gemini/settings.json .qwen/settings.json .copilot/mcp-config.json .codeium/windsurf/mcp_config.json
.config/zed/settings.json .config/Code/User/mcp.json shared/claude.json .github/hooks/a.json
.github/copilot/settings.local.json .zed/tasks.json .opencode/plugin/a.js .windsurf/hooks.json .devin/hooks.json
.geminiignore web/.qwenignore .codeiumignore AppData/Roaming/Zed/settings.json
"""


@pytest.mark.parametrize("path", HOST_SETTINGS.split())
def test_no_plan_writes_the_settings_of_a_host(repo, settings, path):
    repo.write({"shared/claude.json": "{}", ".claude/notes.md": ""})
    (repo.root / ".claude/settings.json").symlink_to("../shared/claude.json")
    assert access(repo, settings, path) == ["read"]


@pytest.mark.parametrize("variable", ["COPILOT_HOME", "QWEN_HOME", "OPENCODE_CONFIG_DIR", "XDG_CONFIG_HOME"])
def test_no_plan_writes_settings_that_a_variable_has_moved(repo, settings, monkeypatch, variable):
    monkeypatch.setenv(variable, str(repo.root / "moved"))
    repo.write({"moved/zed/settings.json": "{}"})
    assert access(repo, settings, "moved/zed/settings.json") == ["read"]


@pytest.mark.parametrize("name", [".geminiignore", "private/.qwenignore", ".aiignore", ".codeiumignore", "global"])
def test_each_hosts_ignore_file_hides(repo, settings, private_home, name):
    repo.write(FILES)
    path = private_home / ".codeium/.codeiumignore" if name == "global" else repo.root / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"\xef\xbb\xbfpayroll.py\r\n")
    assert access(repo, settings, "private/payroll.py") == []
    assert access(repo, settings, "shop.py") == ["read", "write"]


@pytest.mark.parametrize("path", [".vscode/tasks.json", ".husky/pre-commit", "config/settings.json"])
def test_other_tools_settings_stay_writable(repo, settings, path):
    assert access(repo, settings, path) == ["read", "write"]


def test_hidden_files_inside_and_outside_paths_are_counted_once(repo, project):
    repo.commit({**FILES, "src/private/b.py": "", ".cursorignore": "private/\n"})
    with pytest.raises(WelineError, match="Not searched: 2 files") as raised:
        project.get_bundle(search=["salary"], paths=["private/*.py"])
    assert str(raised.value).count("Not searched") == 1


def test_an_edit_of_a_file_that_is_hidden_later_is_neither_shown_nor_rolled_back(repo, project, settings):
    repo.commit(FILES)
    operations = [{"kind": "replace_text", "path": path, "search": "7", "replacement": "8"} for path in FILES]
    edit_id = project.apply({"operations": operations}).data["edit_id"]
    repo.write({".cursorignore": "private/\n"})
    status = project.status(edit_id)
    assert "def price" in status.text
    assert "No diff is shown" in status.text
    assert "salary_table" not in f"{status.text}{status.data}"
    arguments = {"repository": str(repo.root), "edit_id": edit_id}
    with closing(Toolbox(settings)) as toolbox, pytest.raises(WelineError, match=r"PATH_DENIED.*\.cursorignore"):
        toolbox.call(tool_named("rollback_edit"), arguments, Caller(is_host=True))
    assert b"8" in repo.read("shop.py")
    project.rollback(edit_id)
    assert repo.read("private/payroll.py") == FILES["private/payroll.py"].encode()


def test_the_rules_of_the_main_checkout_hold_for_a_work_tree_inside_it(repo, settings):
    repo.commit(FILES).git("worktree", "add", ".claude/worktrees/w1")
    repo.write({".claude/settings.json": deny("Read(./private/payroll.py)")})
    assert access(repo, settings, ".claude/worktrees/w1/private/payroll.py") == []
    assert access(repo, settings, ".claude/worktrees/w1/shop.py") == ["read"]


@pytest.mark.parametrize("file", [".cursorignore", "private/.cursorignore"])
def test_a_linked_work_tree_obeys_an_untracked_cursorignore_of_the_main_checkout(repo, settings, file):
    repo.commit(FILES).git("worktree", "add", ".claude/worktrees/w1")
    repo.write({file: "payroll.py\n.claude/\n"})
    linked = Repo(repo.root / ".claude/worktrees/w1")
    assert access(linked, settings, "private/payroll.py") == []
    assert access(linked, settings, "shop.py") == ["read", "write"]


def test_closing_the_main_checkout_leaves_a_linked_work_tree_open(repo, settings, private_home, tmp_path):
    repo.commit(FILES).git("worktree", "add", tmp_path / "linked")
    root = with_drive_as_folder(repo.root)
    rules = deny(f"Edit(/{root}/**)", f"Read(/{root}/private/**)")
    Repo(private_home).write({".claude/settings.json": rules})
    assert access(Repo(tmp_path / "linked"), settings, "shop.py") == ["read", "write"]
    assert access(Repo(tmp_path / "linked"), settings, "private/payroll.py") == []


def test_a_submodule_obeys_its_superproject(repo, settings, tmp_path):
    library = Repo.create(tmp_path / "library").commit({**FILES, "gen/a.py": ""})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib")
    repo.write({".cursorignore": "lib/private/\n/shop.py\n", ".claude/settings.json": deny("Edit(/lib/gen/**)")})
    found = [access(Repo(repo.root / "lib"), settings, path) for path in (*FILES, "gen/a.py")]
    assert found == [[], ["read", "write"], ["read"]]


@pytest.mark.parametrize(
    ("file", "text"), [(".cursorignore", "/private/\n"), (".claude/settings.local.json", deny("Read(./private/*.py)"))]
)
def test_ignored_rule_files_in_a_subfolder_count_from_the_next_call(repo, project, settings, file, text):
    repo.commit({"pkg/private/wages.py": "def wages(): ...\n", **FILES, ".gitignore": ".c*\n"})
    assert "wages.py" in project.get_bundle(outline=True, paths=["pkg"]).text
    repo.write({f"pkg/{file}": text})
    assert "wages" not in project.get_bundle(outline=True).text
    assert access(repo, settings, "pkg/private/wages.py") == []
    assert access(repo, settings, "private/payroll.py") == ["read", "write"]
    (repo.root / "pkg" / file).unlink()
    assert "def wages" in project.get_bundle(search=["wages"]).text


def test_a_relative_rule_of_the_user_starts_in_any_folder(repo, settings, private_home):
    Repo(private_home).write({".claude/settings.json": deny("Read(./conf/db.yml)")})
    assert access(repo.write({"pkg/conf/db.yml": ""}), settings, "pkg/conf/db.yml") == []


@pytest.mark.parametrize(
    ("text", "path"),
    [("a\rreal/\r", "real/a.py"), ("\u00e9.md", "e\u0301.md"), ("e\u0301.md", "\u00e9.md"), ("link/\n", "real/a.py")],
)
def test_other_spellings_in_a_cursorignore_hide_too(repo, settings, text, path):
    repo.write({".cursorignore": text, path: ""})
    (repo.root / "link").symlink_to("real")
    assert access(repo, settings, path) == []


def test_a_cursorignore_in_utf16_stops_calls(repo, project):
    repo.commit({**FILES, ".cursorignore": "private/\n".encode("utf-16")})
    with pytest.raises(WelineError, match=r"CONFIG_INVALID.*UTF-8"):
        project.get_bundle(search=["price"])


def test_a_null_deny_list_is_empty(repo, settings):
    repo.write({**FILES, ".claude/settings.json": '{"permissions": {"deny": null}}'})
    assert access(repo, settings, "shop.py") == ["read", "write"]


@pytest.mark.parametrize(
    ("folder", "path", "allowed"),
    [
        (".config", "gh/hosts.yml", []),
        (".config/gh", "hosts.yml", []),
        (".aws", "credentials", []),
        (".codex", "hooks.json", ["read"]),
        (".claude", "settings.json", ["read"]),
        (".config", "nvim/init.lua", ["read", "write"]),
        (".codex/worktrees/1a/shop", "hooks.json", ["read", "write"]),
        ("shop/.claude/worktrees/w1", "hooks.json", ["read", "write"]),
    ],
)
def test_a_repository_that_is_a_tools_folder_is_judged_as_one(private_home, settings, folder, path, allowed):
    (private_home / folder).parent.mkdir(parents=True, exist_ok=True)
    repo = Repo.create(private_home / folder).commit({path: "{}"})
    assert access(repo, settings, path) == allowed
    with closing(Index(repo.workspace, settings)) as index:
        index.refresh()
        assert index.has(path) == bool(allowed)
