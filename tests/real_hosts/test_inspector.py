import json
import subprocess

from tests import shop
from tests.real_hosts.codex import PACKAGES
from tests.server.client import SERVER


def inspect(*arguments):
    # It looks for its own package.json from the working directory.
    folder = PACKAGES / "@modelcontextprotocol/inspector-cli/build"
    command = ["node", "cli.js", "--cli", SERVER, "--method", *arguments]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=60).stdout)


def test_the_inspector_lists_and_calls_the_tools(repo):
    repo.commit(shop.FILES)
    assert len(inspect("tools/list")["tools"]) == 5
    arguments = ["--tool-arg", f"repository={repo.root}", "--tool-arg", "task=round the price"]
    result = inspect("tools/call", "--tool-name", "get_edit_bundle", *arguments)
    assert "def round_price" in result["content"][0]["text"]
