import hashlib
import json
import re
import signal
import subprocess

import jsonschema
import pytest

from tests import shop
from tests.server.client import SERVER, connect
from tests.support import Repo, not_on_windows
from weline_py.tools.table import instructions_of

CREATE = {"operations": [{"kind": "create_file", "path": "new.txt", "content": "new\n"}]}


def codex_meta(root, mode):
    return {"x-codex-turn-metadata": {"sandbox_mode": mode, "workspaces": {str(root): {}}}}


def test_two_calls_rename_a_function_and_a_third_takes_it_back(repo):
    repo.commit(shop.FILES)
    with connect(repo.root / "shop") as client:
        regions = client.call("get_edit_bundle", symbols=["round_price"]).structured_content["regions"]
        operations = [
            {
                "kind": "replace_text",
                "path": region["path"],
                "expected_file_sha256": region["expected_file_sha256"],
                "search": region["content"],
                "replacement": region["content"].replace("round_price", "to_cents"),
            }
            for region in regions
            if "round_price" in region["content"]
        ]
        applied = client.call("apply_compact_edit", plan={"operations": operations})
        assert not applied.is_error
        assert "no match" in client.text("get_edit_bundle", search=["round_price"])
        assert len(repo.status().splitlines()) == 4
        edit_id = applied.structured_content["edit_id"]
        assert edit_id in client.text("get_edit_status")
        assert "+def to_cents(amount):" in client.text("get_edit_status", edit_id=edit_id)
        assert client.call("rollback_edit", edit_id=edit_id).structured_content["state"] == "rolled_back"
    assert repo.status() == ""


def test_guards_apply_as_the_text_gives_them(repo):
    repo.commit(shop.FILES)
    with connect(repo.root, "codex-mcp-client") as client:
        text = client.text("get_edit_bundle", task="the total of a cart is wrong")
        file = re.search(r"## shop/cart.py file=(\w+)", text)[1]
        digest = re.search(r"### \S+ Cart.total digest=(\w+)", text)[1]
        operation = {"kind": "replace_symbol", "path": "shop/cart.py", "target_ref": "Cart.total"}
        guards = {"expected_file_sha256": file, "expected_digest": digest}
        plan = {"operations": [operation | guards | {"replacement": "    def total(self):\n        return 0"}]}
        assert not client.call("apply_compact_edit", plan=plan).is_error
    assert repo.read("shop/cart.py").endswith(b"\n\n    def total(self):\n        return 0\n")


def test_the_tool_list_is_five_small_valid_schemas(repo):
    with connect(repo.root) as client:
        tools = client.tools()
    names = ["get_edit_bundle", "apply_compact_edit", "get_edit_status", "rollback_edit", "health"]
    assert [tool.name for tool in tools] == names
    listing = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(json.dumps({"tools": listing}, separators=(",", ":"))) < 7500
    for tool in tools:
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        assert len(json.dumps(tool.input_schema)) < 5000


@pytest.mark.parametrize("name", ["codex-mcp-client", "claude-code"])
def test_hosts_that_hide_text_behind_json_get_only_text_within_the_budget(repo, name):
    repo.commit({"big.py": shop.long_module(60)})
    with connect(repo.root, name) as client:
        result = client.call("get_edit_bundle", paths=["big.py"], token_budget=500)
    text = result.content[0].text
    assert result.structured_content is None
    assert result.meta["_weline_mcp"]["receipt_id"] in text.splitlines()[-1]
    assert "Weline：" not in text
    assert "Weline：" in client.greeting.instructions
    assert 1500 < len(text.encode()) <= 2000


@pytest.mark.parametrize(("profile", "is_asked"), [("default", False), ("learning", True)])
def test_the_instructions_ask_for_rules_only_where_the_tool_is_offered(profile, is_asked):
    assert ("record_experience" in instructions_of(profile)) == is_asked


def test_settings_choose_the_format_and_drop_the_prefix(repo, tmp_path):
    (tmp_path / "c.yaml").write_text("server:\n  result_format: structured\n  response_prefix: false\n")
    with connect(repo.root, "codex-mcp-client", arguments=["--config", tmp_path / "c.yaml"]) as client:
        result = client.call("health")
    fields = result.structured_content
    receipt = fields.pop("_weline_mcp")
    canonical = json.dumps(fields, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    assert receipt["result_digest"] == "sha256:" + hashlib.sha256(canonical.encode()).hexdigest()
    assert "Weline：" not in result.content[0].text + str(receipt) + client.greeting.instructions


def test_bad_input_gets_a_code_and_a_fix_and_changes_nothing(repo, tmp_path):
    repo.commit(shop.FILES)
    outside = {"operations": [{"kind": "create_file", "path": "../x.txt", "content": ""}]}
    cases = [
        ("get_edit_bundle", {}, "VALIDATION_FAILED", "at least one of task"),
        ("get_edit_bundle", {"symbol": ["x"]}, "VALIDATION_FAILED", "Did you mean symbols?"),
        ("get_edit_bundle", {"task": "x", "token_budget": 99999}, "VALIDATION_FAILED", "token_budget: "),
        ("get_edit_bundle", {"task": "x", "kinds": ["docs"]}, "VALIDATION_FAILED", "'doc'"),
        ("get_edit_bundle", {"task": "x", "repository": str(tmp_path)}, "NOT_A_REPOSITORY", "git init"),
        ("get_edit_bundle", {"task": "x", "project_id": "other"}, "PROJECT_SCOPE_VIOLATION", "Leave it out"),
        ("apply_compact_edit", {}, "VALIDATION_FAILED", "plan is required"),
        ("apply_compact_edit", {"plan": {"operations": [{"kind": "create_file"}]}}, "EDIT_PLAN_INVALID", "path"),
        ("apply_compact_edit", {"plan": outside}, "EDIT_PATH_DENIED", "outside"),
        ("rollback_edit", {"edit_id": "../nope"}, "EDIT_TOKEN_INVALID", "nope"),
        ("grep", {}, "TOOL_NOT_FOUND", "get_edit_bundle"),
    ]
    with connect(repo.root) as client:
        for tool, arguments, code, advice in cases:
            result = client.call(tool, **arguments)
            assert result.is_error
            assert result.content[0].text.startswith(f"ERROR {code}: ")
            assert advice in result.structured_content["error"]["message"]
    assert repo.status() == ""
    assert not (tmp_path / "x.txt").exists()


def test_a_broken_config_reaches_the_model(repo, tmp_path):
    (tmp_path / "c.yaml").write_text("editng: {}\n")
    with connect(repo.root, arguments=["--config", tmp_path / "c.yaml"]) as client:
        assert "Did you mean editing?" in client.text("apply_compact_edit", plan=CREATE)
    assert repo.status() == ""


def test_the_hosts_root_is_the_default_repository_and_bounds_writes(repo, tmp_path):
    repo.commit(shop.FILES)
    other = Repo.create(tmp_path / "other")
    with connect(tmp_path, roots=[repo.root]) as client:
        assert "def send_receipt" in client.text("get_edit_bundle", symbols=["send_receipt"])
        assert "PROJECT_SCOPE_VIOLATION" in client.text("apply_compact_edit", plan=CREATE, repository=str(other.root))
    assert other.status() == ""


def test_a_read_only_session_writes_nothing(repo):
    with connect(repo.root, "codex-mcp-client") as client:
        refused = client.text("apply_compact_edit", plan=CREATE, meta=codex_meta(repo.root, "read-only"))
        assert refused.startswith("ERROR EDITING_DISABLED")
        assert repo.status() == ""
        assert not client.call(
            "apply_compact_edit", plan=CREATE, meta=codex_meta(repo.root, "workspace-write")
        ).is_error


def test_a_long_build_reports_progress(repo):
    repo.commit({f"m{n}.py": shop.long_module(40) for n in range(250)})
    reports = []

    async def on_progress(done, total, _message):
        reports.append((done, total))

    with connect(repo.root) as client:
        assert not client.call("get_edit_bundle", task="step", on_progress=on_progress).is_error
    assert reports
    assert all(total == 250 for _, total in reports)


@pytest.mark.parametrize("ending", ["stdin closes", pytest.param("SIGTERM", marks=not_on_windows("it has no SIGTERM"))])
def test_the_server_survives_a_malformed_line_and_exits_with_its_client(repo, ending):
    with subprocess.Popen([SERVER], cwd=repo.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method"\n{"jsonrpc": "2.0", "id": 2, "method": "ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["error"]["code"] == -32700
        assert json.loads(server.stdout.readline())["id"] == 2
        server.stdin.close() if ending == "stdin closes" else server.send_signal(signal.SIGTERM)
        assert server.wait(20) == 0
