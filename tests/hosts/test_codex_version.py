import json
import sys

import pytest

from tests.hosts.test_install import install, loaded, uninstall, written
from tests.support import learningctl
from weline_py.hosts import codex_plugin
from weline_py.hosts.table import HOSTS

pytestmark = pytest.mark.slow

READERS = {"get_edit_bundle", "health"}
FIVE = READERS | {"apply_compact_edit", "get_edit_status", "rollback_edit"}


@pytest.fixture
def fake_codex(private_path):
    if sys.platform == "win32":
        pytest.skip("The stand-in for Codex is a shell script.")

    def make(script):
        (private_path / "codex").write_text(f"#!/bin/sh\n{script}\n")
        (private_path / "codex").chmod(0o755)

    return make


def approved(entry):
    return {name for name, settings in entry["tools"].items() if settings.get("approval_mode") == "approve"}


def approved_in_config():
    return approved(loaded(HOSTS["codex"].config_file())["mcp_servers"]["weline"])


def problems(repo):
    findings = json.loads(learningctl(repo.root, "doctor", "--json").stdout)["findings"]
    return [found["message"] for found in findings if found["level"] == "problem"]


def test_approvals_follow_the_version_through_installs(settings, repo, fake_codex):
    path = written("codex", 'model = "m"\n')
    fake_codex("echo codex-cli 0.177.3")
    assert "editing.extra_writable_roots" in install(settings, "codex").text
    assert (approved_in_config(), problems(repo)) == (FIVE, [])
    fake_codex("echo codex-cli 0.145.0")
    version, approvals = problems(repo)
    assert "0.145.0" in version
    assert "apply_compact_edit" in approvals
    assert "Upgrade Codex" in install(settings, "codex").text
    assert (approved_in_config(), problems(repo)) == (READERS, [version])
    (settings.data_dir / "config.yaml").write_text("editing:\n  allow_unknown_sandbox: true\n")
    assert problems(repo) == []
    fake_codex("echo codex-cli 0.178.0-alpha.2")
    install(settings, "codex")
    assert approved_in_config() == FIVE
    uninstall(settings)
    assert path.read_text() == 'model = "m"\n'


def test_the_plugin_of_an_old_codex_approves_no_write(settings, fake_codex):
    fake_codex("echo codex-cli 0.99.0")
    install(settings, "codex", plugin=True)
    servers = loaded(codex_plugin.plugin_folder(settings.data_dir) / codex_plugin.SERVERS_FILE)
    assert approved(servers["mcpServers"]["weline"]) == READERS


def test_the_users_own_approval_stays_and_doctor_names_it(settings, repo, fake_codex):
    written("codex", '[mcp_servers.weline.tools.rollback_edit]\napproval_mode = "approve"\n')
    fake_codex("echo codex-cli 0.145.0")
    install(settings, "codex")
    assert approved_in_config() == READERS | {"rollback_edit"}
    assert problems(repo)[-1].endswith(": rollback_edit.")


@pytest.mark.parametrize("script", [None, "exit 1", "echo hello"])
def test_an_unknown_version_is_said_and_left_to_the_server(settings, fake_codex, script):
    if script:
        fake_codex(script)
    assert "gave no version" in install(settings, "codex").text
    assert approved_in_config() == FIVE


def test_the_hook_for_prompts_learns_the_profile_that_was_installed(private_home):
    learningctl(private_home, "install", "claude", "--profile", "learning")
    (group,) = loaded(HOSTS["claude"].hooks_file())["hooks"]["UserPromptSubmit"]
    assert group["hooks"][0]["command"].endswith("--profile learning")


def test_claude_codes_hooks_learn_another_server_name(private_home):
    learningctl(private_home, "install", "claude", "--server-name", "code")
    (group,) = loaded(HOSTS["claude"].hooks_file())["hooks"]["PreToolUse"]
    assert group["hooks"][0]["command"].endswith("--server-name code")
