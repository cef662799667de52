"""What users do to a host's files, before an install and after it."""

import hashlib
import json
import os
import sys

import pytest

from tests.hosts.test_install import install, loaded, uninstall, written
from weline_py.errors import WelineError
from weline_py.hosts import installing
from weline_py.hosts.host import Launch
from weline_py.hosts.learning_checks import check_hooks
from weline_py.hosts.obstacles import obstacles
from weline_py.hosts.plain_hosts import VSCODE_LIMIT
from weline_py.hosts.strict_json import unreadable_files
from weline_py.hosts.table import HOSTS


def make_records_as_released(settings, name):
    """Named by the real path, and without the path in them."""
    place = hashlib.sha256(os.fsencode(os.path.realpath(HOSTS[name].config_file()))).hexdigest()[:12]
    for record in list((settings.data_dir / "hosts").glob(f"{name}-*.json")):
        fields = json.loads(record.read_text())
        fields.pop("path", None)
        record.unlink()
        record.with_name(f"{name}-{place}{''.join(record.suffixes)}").write_text(json.dumps(fields))


@pytest.mark.parametrize("name", ["codex", "claude", "gemini"])
@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize("was_link", [False, True])
def test_the_record_is_found_after_a_file_and_a_link_swap(settings, tmp_path, name, is_released, was_link):
    path = written(name, "\n")
    dotfile = tmp_path / "dotfile"
    if was_link:
        path.symlink_to(path.rename(dotfile))
    install(settings, name)
    if is_released:
        make_records_as_released(settings, name)
    if was_link:
        dotfile.replace(path)
    else:
        path.symlink_to(path.rename(dotfile))
    uninstall(settings)
    assert path.read_text() == "\n"
    assert list((settings.data_dir / "hosts").glob("*.json")) == []


@pytest.mark.parametrize("name", ["codex", "claude", "gemini", "zed"])
def test_each_profile_behind_one_link_has_its_own_record(settings, tmp_path, name):
    path = written(name, None)
    profiles = [tmp_path / "work", tmp_path / "private"]
    for profile in profiles:
        profile.write_text("\n")
        path.unlink(missing_ok=True)
        path.symlink_to(profile)
        install(settings, name)
    for profile in profiles:
        path.unlink()
        path.symlink_to(profile)
        uninstall(settings)
        assert profile.read_text() == "\n"


def test_the_record_is_found_after_a_copy_takes_the_place_of_a_link(settings, tmp_path):
    path = written("zed", "{}")
    path.symlink_to(path.rename(tmp_path / "dotfile"))
    install(settings, "zed")
    path.unlink()
    path.write_bytes((tmp_path / "dotfile").read_bytes())
    uninstall(settings)
    assert path.read_text() == "{}"


def test_a_home_has_one_record_under_any_name_and_another_home_has_its_own(settings, tmp_path, monkeypatch):
    (tmp_path / "a").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "a", target_is_directory=True)
    for home in ("link", "b"):
        monkeypatch.setenv("CODEX_HOME", str(tmp_path / home))
        install(settings, "codex")
    for home in ("a", "b"):
        monkeypatch.setenv("CODEX_HOME", str(tmp_path / home))
        assert (tmp_path / home / "config.toml").exists()
        uninstall(settings)
        assert list((tmp_path / home).iterdir()) == []


@pytest.mark.parametrize(
    ("name", "text", "level"),
    [
        ("claude", '{\n"a": 1 // b\n}', "problem"),
        ("codex", '{\n"a": 1,\n}', "problem"),
        ("gemini", '{\n"a": 1,\n}', "problem"),
        ("gemini", '{\n"a": 1 // b\n}', None),
        ("claude", '{\n"a": "// b,}"\n}', None),
        ("cursor", '{\n"a": 1 // b\n}', "note"),
    ],
)
def test_syntax_that_the_host_refuses_is_named(settings, name, text, level):
    path = HOSTS[name].hooks_file()
    path.parent.mkdir()
    path.write_text(text)
    assert (f"WARNING: {path} has" in install(settings, name).text) == bool(level)
    assert [finding.level for finding in unreadable_files(HOSTS[name])] == ([level] if level else [])


@pytest.mark.parametrize(
    ("text", "is_refused"),
    [('{"a": 1, "a": 2}', False), (f'{{"{VSCODE_LIMIT}": 1, "{VSCODE_LIMIT}": 2}}', False), ("{oops", True)],
)
def test_vs_codes_settings_never_stop_its_entry(settings, text, is_refused):
    path = written("vscode", None)
    other = path.with_name("settings.json")
    other.write_text(text)
    answer = install(settings, "vscode")
    assert ("weline" in path.read_text(), "WARNING" in answer.text) == (True, is_refused)
    assert ("33000" in other.read_text()) == ('"a"' in text)
    assert not uninstall(settings).is_error
    assert (path.exists(), other.read_text()) == (False, text)


def test_settings_that_break_after_the_install_are_restored_once_mended(settings):
    path = written("vscode", None)
    other = path.with_name("settings.json")
    install(settings, "vscode")
    good = other.read_text()
    other.write_text(good + "oops")
    assert ("WARNING" in uninstall(settings).text, path.exists()) == (True, False)
    other.write_text(good)
    uninstall(settings)
    assert not other.exists()


def test_a_second_table_of_servers_does_not_hide_the_entry_from_uninstall(settings):
    path = written("zed", None)
    install(settings, "zed")
    path.write_text(path.read_text().rstrip().removesuffix("}") + ', "context_servers": {}}')
    with pytest.raises(WelineError, match=r"given twice \(line \d+\)"):
        uninstall(settings)


@pytest.mark.parametrize(
    ("name", "lists", "is_blocked"),
    [
        ("gemini", {"allowed": ["other"]}, True),
        ("gemini", {"allowed": ["weline"], "excluded": ["other"]}, False),
        ("gemini", {"excluded": ["weline"]}, True),
        ("qwen", {"excluded": ["we*"]}, True),
        ("qwen", {"allowed": ["*"]}, False),
    ],
)
def test_a_list_that_keeps_the_server_out_is_found(settings, name, lists, is_blocked):
    assert bool(list(obstacles(settings, HOSTS[name], {"mcp": lists}, "weline"))) == is_blocked


@pytest.mark.parametrize(("limit", "is_low"), [(None, True), (5000, True), (33_000, False)])
def test_a_low_limit_in_vs_code_is_found(settings, limit, is_low):
    written("vscode", None).with_name("settings.json").write_text(json.dumps({VSCODE_LIMIT: limit}))
    assert bool(list(obstacles(settings, HOSTS["vscode"], {}, "weline"))) == is_low


def test_hooks_that_gemini_has_turned_off_are_found(settings):
    written("gemini", '{"hooksConfig": {"enabled": false}}')
    install(settings, "gemini")
    (finding,) = check_hooks(settings, HOSTS["gemini"])
    assert (finding.level, "hooksConfig.enabled" in finding.message) == ("problem", True)


@pytest.mark.parametrize(("name", "field"), [("gemini", "httpUrl"), ("qwen", "httpUrl"), ("windsurf", "serverUrl")])
def test_a_remote_address_gives_way_to_the_command_until_the_uninstall(settings, name, field):
    text = json.dumps({"mcpServers": {"weline": {field: "https://example.com", "type": "http"}}})
    path = written(name, text)
    assert field in install(settings, name).text
    install(settings, name, "full")
    assert not {field, "type"} & loaded(path)["mcpServers"]["weline"].keys()
    uninstall(settings)
    assert path.read_text() == text


def test_allow_rules_follow_the_server_to_a_new_name(settings):
    install(settings, "claude", allow="edits")
    path = HOSTS["claude"].hooks_file()
    rules = loaded(path)["permissions"]["allow"]
    launch = Launch.of(settings, None, "wl")
    installing.install(settings.data_dir, "claude", launch, plugin=False, hooks=True, dry_run=False)
    assert loaded(path)["permissions"]["allow"] == [rule.replace("weline", "wl") for rule in rules]
    uninstall(settings)
    assert not path.exists()


@pytest.mark.parametrize("name", ["codex", "claude", "cursor", "gemini"])
def test_a_raised_timeout_stays(settings, name):
    install(settings, name)
    path = HOSTS[name].hooks_file()
    path.write_text(path.read_text().replace('"timeout": 10', '"timeout": 60', 1))
    install(settings, name, "full")
    assert path.read_text().count('"timeout": 60') == 1


def test_a_hard_link_stays_one(settings, tmp_path):
    path = written("zed", "{}")
    os.link(path, tmp_path / "dotfile")
    install(settings, "zed")
    assert "weline" in (tmp_path / "dotfile").read_text()
    uninstall(settings)
    assert (tmp_path / "dotfile").read_text() == "{}"


@pytest.mark.skipif(sys.platform == "win32" or os.getuid() != 0, reason="Only root can give a file away.")
def test_a_file_keeps_its_owner(settings):
    path = written("zed", "{}")
    os.chown(path, 1234, 1234)
    install(settings, "zed")
    assert (path.stat().st_uid, path.stat().st_gid, "weline" in path.read_text()) == (1234, 1234, True)


@pytest.mark.parametrize("order", [("a", "b"), ("b", "a")])
def test_two_homes_with_one_linked_config_keep_their_own_hooks(settings, tmp_path, monkeypatch, order):
    shared = tmp_path / "config.toml"
    shared.write_text("\n")
    for home in ("a", "b"):
        (tmp_path / home).mkdir()
        (tmp_path / home / "config.toml").symlink_to(shared)
    (tmp_path / "b" / "hooks.json").write_text("{}\n")
    for home in ("a", "b"):
        monkeypatch.setenv("CODEX_HOME", str(tmp_path / home))
        install(settings, "codex")
    for home in order:
        monkeypatch.setenv("CODEX_HOME", str(tmp_path / home))
        uninstall(settings)
    assert not (tmp_path / "a" / "hooks.json").exists()
    assert (tmp_path / "b" / "hooks.json").read_text() == "{}\n"
    assert shared.read_text() == "\n"
    assert list((settings.data_dir / "hosts").glob("*.json")) == []
