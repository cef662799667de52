import json
import subprocess
import sys
import tomllib

import pytest

from tests.support import LEARNINGCTL, learningctl
from weline_py.errors import WelineError
from weline_py.hosts import installing
from weline_py.hosts.host import Launch
from weline_py.hosts.table import HOSTS

OWN = '# Mine.\nmodel = "m"  # Why.\n\n[mcp_servers.other]\ncommand = "o"\n\n[features]\napps = false\n'
PHP = 'mcp_optional_startup_grace_ms = 5\n[mcp_servers.weline]\ncommand = "php"\nargs = ["x"]\nenv = { A = "1" }\n'
JSON = '{\n\t"theme": "订单",\n\t"mcpServers": {\n\t\t"other": {\n\t\t\t"command": "o"\n\t\t}\n\t}\n}\n'


def written(host, text):
    path = HOSTS[host].config_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    if text is not None:
        path.write_bytes(text.encode())
    return path


def install(settings, host, profile=None, **options):
    options = {"plugin": False, "hooks": True, "dry_run": False} | options
    return installing.install(settings.data_dir, host, Launch.of(settings, profile), **options)


def uninstall(settings):
    return installing.uninstall(settings.data_dir, "", dry_run=False)


def loaded(path):
    return (tomllib if path.suffix == ".toml" else json).loads(path.read_text("utf-8-sig"))


@pytest.mark.parametrize(
    ("host", "text"),
    [
        *(("codex", text) for text in (None, "", OWN, PHP, "\ufeff" + OWN.replace("\n", "\r\n"), 'model = "m"')),
        ("codex", 'mcp_servers = { other = { command = "o" } }\n'),
        ("codex", 'mcp_servers.other.command = "o"\nmodel = "m"\n'),
        ("codex", '[mcp_servers.a]\ncommand = "a"\n[features]\n[mcp_servers.b]\ncommand = "b"\n'),
        *((host, text) for host in ("claude", "cursor") for text in (None, "", JSON, "\ufeff{}")),
    ],
)
def test_install_can_be_run_twice_and_uninstall_restores_every_byte(settings, host, text):
    path = written(host, text)
    install(settings, host)
    once = path.read_bytes()
    assert loaded(path)[HOSTS[host].servers_key]["weline"]["command"] == sys.executable
    assert loaded(path).get("model") == ("m" if 'model = "m"' in (text or "") else None)
    assert "nothing to change" in install(settings, host).text
    assert path.read_bytes() == once
    uninstall(settings)
    assert (path.read_bytes().decode() if path.exists() else None) == text


def test_comments_a_link_and_a_mode_are_kept_and_a_backup_is_made(settings, tmp_path):
    (real := tmp_path / "dotfiles.toml").write_text(OWN)
    real.chmod(0o640)
    mode = real.stat().st_mode
    written("codex", None).symlink_to(real)
    (result,) = install(settings, "codex").structured()["hosts"]
    assert set(OWN.splitlines()) <= set(real.read_text().splitlines())
    assert ("weline" in real.read_text(), real.stat().st_mode) == (True, mode)
    assert (settings.data_dir / result["backup"]).read_text() == OWN


@pytest.mark.parametrize("text", [OWN, PHP])
def test_what_the_user_changes_after_an_install_outlives_the_uninstall(settings, text):
    path = written("codex", text)
    install(settings, "codex", "full")
    path.write_text(path.read_text() + '\n[projects."/a"]\ntrust_level = "trusted"\n')
    install(settings, "codex")
    assert "inspect_symbol" not in path.read_text()
    path.write_text(path.read_text() + "more = 1\n")
    uninstall(settings)
    assert loaded(path) == tomllib.loads(text) | {"projects": {"/a": {"trust_level": "trusted", "more": 1}}}


def test_only_the_five_and_read_only_tools_are_approved(settings):
    text = install(settings, "codex", "full").text
    approved = loaded(HOSTS["codex"].config_file())["mcp_servers"]["weline"]["tools"].keys()
    assert {"apply_compact_edit", "inspect_symbol"} <= approved
    assert not {"apply_edit", "validate_change", "record_index_feedback"} & approved
    assert all(name in text for name in approved)


def test_a_dry_run_shows_the_diff_and_writes_nothing(settings):
    path = written("codex", OWN)
    assert "+[mcp_servers.weline]" in install(settings, "codex", dry_run=True).text
    assert (path.read_text(), settings.data_dir.exists()) == (OWN, False)


def test_the_php_programs_installer_does_the_same(private_home):
    subprocess.run([LEARNINGCTL.with_name("weline-mcp-install"), "--register-codex"], check=True, capture_output=True)
    assert "nothing to change" in learningctl(private_home, "install", "codex").stdout


@pytest.mark.slow
def test_doctor_starts_the_registered_command_and_names_each_fix(settings, repo):
    path = written("codex", None)
    install(settings, "codex")
    (settings.data_dir / "config.yaml").write_text("index:\n  sidecar_enabled: true\n")
    well = learningctl(repo.root, "doctor")
    assert well.returncode == 0
    assert "Codex: It starts, with 5 tools." in well.stdout
    assert "no effect: index.sidecar_enabled." in well.stdout
    assert "Codex is not on PATH.\n        Fix: Install Codex, or set `knowledge.codex.binary`" in well.stdout
    path.write_text(path.read_text().replace(sys.executable, "/gone/python").replace('"deferred", ', ""))
    (settings.data_dir / "config.yaml").write_text("idnex: {}\n")
    ill = learningctl(repo.root, "doctor", "--json")
    problems = [found for found in json.loads(ill.stdout)["findings"] if found["level"] == "problem"]
    assert (ill.returncode, [found["subject"] for found in problems]) == (1, ["config", "Codex", "Codex"])
    assert all(found["fix"] for found in problems)


def test_project_says_where_the_data_is(repo):
    fields = json.loads(learningctl(repo.root, "project", "--json").stdout)
    assert fields["project_id"] == repo.workspace.project_id
    assert repo.workspace.key in fields["index"]


def test_a_second_install_keeps_what_the_user_put_into_the_entry(settings):
    path = written("codex", '[mcp_servers.weline]\nurl = "http://x"\nargs = ["--config=/my.yaml"]\n')
    install(settings, "codex")
    path.write_text(path.read_text().replace('"approve"', '"prompt"', 1) + '[mcp_servers.weline.env]\nMY = "1"\n')
    assert (
        "Kept your mcp_servers.weline.tools.get_edit_bundle.approval_mode." in install(settings, "codex", "full").text
    )
    entry = loaded(path)["mcp_servers"]["weline"]
    assert (entry["env"], entry["tools"]["get_edit_bundle"]["approval_mode"]) == ({"MY": "1"}, "prompt")
    assert (entry["args"][-2:], "url" in entry) == (["--config", "/my.yaml"], False)


def test_comments_beside_the_entry_stay_where_they_are(settings):
    path = written("codex", '[mcp_servers.a]\ncommand = "a"\n\n# Work.\n[profiles.w]\n')
    install(settings, "codex", "full")
    path.write_text(
        path.read_text() + '[mcp_servers.weline.env]\nMY = "1"\n\n# Notes.\n[mcp_servers.b]\ncommand = "b"\n'
    )
    for step in (lambda: install(settings, "codex"), lambda: uninstall(settings)):
        answer = step()
        assert "# Work.\n[profiles.w]" in path.read_text()
        assert "# Notes.\n[mcp_servers.b]" in path.read_text()
    assert "in the backup: env.MY." in answer.text
    assert "weline" not in path.read_text()


def test_an_entry_with_the_users_own_command_stays_whole(settings):
    path = written("cursor", None)
    install(settings, "cursor")
    path.write_text(path.read_text().replace(json.dumps(sys.executable), '"/my/wrapper"'))
    before = loaded(path)
    uninstall(settings)
    assert loaded(path) == before


def test_the_plugin_takes_the_place_of_an_entry_until_it_is_uninstalled(settings):
    path = written("codex", PHP)
    install(settings, "codex")
    for profile in (None, "full"):
        assert "Codex: changed" in install(settings, "codex", profile, plugin=True).text
        assert "weline" not in loaded(path).get("mcp_servers", {})
    uninstall(settings)
    assert path.read_text() == PHP


def test_a_dry_run_shows_nothing_of_other_servers_and_a_doubled_key_is_refused(settings):
    written("cursor", '{"mcpServers": {"other": {"env": {"TOKEN": "made-up"}}}}')
    assert "made-up" not in install(settings, "cursor", dry_run=True).text
    written("cursor", '{"mcpServers": {"a": {}}, "mcpServers": {"b": {}}}')
    with pytest.raises(WelineError, match="given twice"):
        install(settings, "cursor")


@pytest.mark.parametrize("host", ["codex", "claude"])
@pytest.mark.parametrize("has_changed_since", [False, True])
def test_hooks_go_in_beside_the_users_own_and_come_out_again(settings, host, has_changed_since):
    own = {"hooks": [{"type": "command", "command": "mine"}]}
    (path := HOSTS[host].hooks_file()).parent.mkdir()
    path.write_text(text := json.dumps({"hooks": {"Stop": [own]}}))
    assert "model calls" in install(settings, host).text
    hooks = loaded(path)["hooks"]
    assert (hooks["Stop"][0], "PostToolUseFailure" in hooks) == (own, host == "claude")
    if has_changed_since:
        path.write_text(json.dumps({"hooks": hooks | {"Stop": [*hooks["Stop"], own]}}))
        assert "nothing to change" in install(settings, host).text
        text = json.dumps({"hooks": {"Stop": [own, own]}})
    install(settings, host, hooks=False)
    assert path.read_text() == text
