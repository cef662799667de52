"""What a person sees of the commands: help, completion, and errors that name flags."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

from tests.support import LEARNINGCTL, WINDOWS, learningctl
from weline_py.cli.app import COMMANDS, app_for, lazy_app


def commands_below(command, words=()):
    yield words, command
    for name, child in getattr(command, "commands", {}).items():
        yield from commands_below(child, (*words, name))


def invoke(*words):
    return CliRunner().invoke(lazy_app(), list(map(str, words)), prog_name="weline", terminal_width=78)


def test_every_command_option_and_argument_has_help():
    for words, command in commands_below(typer.main.get_command(app_for())):
        assert command.help, words
        assert [parameter.name for parameter in command.params if not parameter.help] == [], words


def test_the_help_lists_each_command_on_one_line_and_the_daily_ones_first():
    lines = invoke("--help").output.splitlines()
    assert lines[lines.index("Daily work:") + 1].split()[0] == "bundle"
    assert lines.index("Daily work:") < lines.index("Setup:")
    rows = [line.split(maxsplit=1) for line in lines]
    assert [name for name, command in COMMANDS.items() if [name, command.summary] not in rows] == ["intel"]


def test_no_group_cuts_a_description_off():
    for words, command in commands_below(typer.main.get_command(app_for())):
        if words and hasattr(command, "commands"):
            shown = "".join(invoke(*words, "--help").output.split())
            for child in command.commands.values():
                assert "".join(child.help.split()) in shown


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["bundle", "x", "--budget", "-1"], ": --budget: Input should be"),
        (["bundle", "x", "--budget", "abc"], "VALIDATION_FAILED: --budget: Input should be a valid integer"),
        (["bundle", "x", "--max-regions", "1.5"], "VALIDATION_FAILED: --max-regions: Input should be a valid integer"),
        (["edits", "--limit", "all"], "VALIDATION_FAILED: --limit: Input should be a valid integer"),
        (["bundle", "x", "--kind", "kinds"], ": --kind[0]: Input should be"),
        (["bundle"], "one of TASK, --hint, --read, --symbol, --search, --path, --changes and --outline."),
        (["bundle", "--search", "(", "--regex"], ": --search: not a regular expression"),
        (["bundle", "--read", "nowhere.py"], "Correct --read, or give the names as --hint."),
        (["bundle", "--path", "token_budget"], "token_budget"),
        (["memory", "search", "x", "--type", "odd"], ": --type[0]: Input should be"),
        (["memory", "add", "Use tabs.", "--valid-until", "soon"], ": --valid-until is 'soon'"),
        (["learn", "--since", "soon"], ": --since is 'soon'"),
        (["skills", "catalog", "update", "none"], "`weline skills catalog list`"),
        (["intelligence", "get_edit_bundle", "--input", '{"token_budget": -1}'], "token_budget: Input should be"),
    ],
)
def test_an_error_speaks_of_what_was_typed(repo, monkeypatch, words, expected):
    monkeypatch.chdir(repo.root)
    done = invoke(*words)
    assert done.exit_code == 1
    assert expected in done.output


def test_an_error_names_the_one_of_two_spellings_that_was_typed(repo):
    assert ": --token-budget: Input" in learningctl(repo.root, "bundle", "x", "--token-budget=-1").stderr


@pytest.mark.parametrize("order", ["--data-dir PLACE project", "project --data-dir PLACE"])
def test_a_place_is_passed_as_a_value(repo, tmp_path, order):
    before = dict(os.environ)
    words = [tmp_path / "elsewhere" if word == "PLACE" else word for word in order.split()]
    assert "elsewhere" in json.dumps(json.loads(invoke(*words, "-C", repo.root, "--json").output))
    assert dict(os.environ) == before


def test_the_list_of_commands_loads_none_of_them():
    code = "import sys; from weline_py.cli.app import lazy_app; lazy_app()(['--help'], standalone_mode=False)"
    done = subprocess.run([sys.executable, "-c", f"{code}; print(*sys.modules)"], capture_output=True, text=True)
    assert "Daily work" in done.stdout
    assert not {"pydantic", "weline_py.cli.terminal"} & set(done.stdout.split())


@pytest.mark.skipif(WINDOWS or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("line", "offered"),
    [("weline ro", "rollback"), ("learningctl memory sea", "search"), ("weline bundle --bu", "--budget")],
)
def test_bash_completes_commands_and_flags(line, offered):
    name, *words = line.split()
    script = f"""
        eval "$(_{name.upper()}_COMPLETE=source_bash {name})"
        COMP_WORDS=({line}) COMP_CWORD={len(words)}
        _{name}_completion {name}
        echo "${{COMPREPLY[@]}}"
    """
    path = f"{Path(LEARNINGCTL).parent}:{os.environ['PATH']}"
    done = subprocess.run(["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert done.stdout.split() == [offered]
