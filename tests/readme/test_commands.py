"""The README's commands, as they stand, in a private home."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support import CHECKOUT

# How pip reaches its index. Nothing else of the environment is passed on.
PACKAGE_SETTINGS = ("PIP_", "SSL_CERT_", "REQUESTS_CA_BUNDLE", "HTTPS_PROXY", "https_proxy")


def blocks(name, language):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", (CHECKOUT / name).read_text("utf-8"))
    return [text for kind, text in found if kind == language]


def commands(name):
    return [line.partition("#")[0].strip() for block in blocks(name, "sh") for line in block.splitlines()]


def without_places(bundle):
    return re.sub(r"=[0-9a-f]{12}|\d+", "", bundle)


def test_every_command_runs_and_the_bundle_is_what_it_prints(private_home):
    (private_home / ".cursor").mkdir()
    (tools := private_home / ".local/bin").mkdir(parents=True)
    (tools / "pipx").symlink_to(Path(sys.executable).with_name("pipx"))
    environment = {name: value for name, value in os.environ.items() if name.startswith(PACKAGE_SETTINGS)} | {
        "HOME": str(private_home),
        "PATH": f"{tools}:{Path(sys.base_prefix, 'bin')}:{os.defpath}",
        "WELINE_VENV": sys.prefix,
        "PYTEST_ADDOPTS": "--collect-only",  # The run that this test is part of has the rest.
    }
    for command in commands("README.md"):
        done = subprocess.run(command, shell=True, cwd=CHECKOUT, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, command + done.stdout + done.stderr
    assert [without_places(done.stdout)] == list(map(without_places, blocks("README.md", "")))
    assert "pipx" in (private_home / ".cursor/mcp.json").read_text()


def test_the_chinese_readme_has_the_same_commands_bundle_and_links():
    def parts(name):
        return commands(name), blocks(name, ""), re.findall(r"\]\((docs/.*?)\)", (CHECKOUT / name).read_text("utf-8"))

    assert parts("README.zh-CN.md") == parts("README.md")
