from dataclasses import fields, is_dataclass, replace
from datetime import timedelta
from pathlib import Path

import pytest

from weline_py import WelineError
from weline_py.config import Settings, load_settings

EXAMPLE = Path(__file__).parents[2] / "config.example.yaml"
TEXT = "editing:\n  ticket_ttl: 90s\n  denied_paths: ['*.sql']\nindex:\n"


def load(tmp_path, content, name="config.yaml"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return replace(load_settings(tmp_path / name), source=None)


def setting_names(kind):
    for field in fields(kind):
        if not field.metadata.get("internal"):
            yield from setting_names(field.type) if is_dataclass(field.type) else [field.name]


def test_the_example_holds_every_setting_at_its_default(tmp_path):
    assert load(tmp_path, EXAMPLE.read_bytes()) == load_settings() == Settings()
    assert [name for name in setting_names(Settings) if f"{name}:" not in EXAMPLE.read_text()] == []


@pytest.mark.parametrize("saved", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n"), TEXT.encode("utf-16")])
def test_a_file_as_editors_save_it_loads(tmp_path, saved):
    editing = load(tmp_path, saved).editing
    assert (editing.ticket_ttl, editing.denied_paths) == (timedelta(seconds=90), ("*.sql",))


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("editing:\n  max_fils: 3\n", "Did you mean editing.max_files?"),
        ("knowledge:\n  codex:\n    modle: m\n", "Did you mean knowledge.codex.model?"),
        ("editing:\n  ticket_ttl: 10\n", "a duration with a unit"),
        ("index:\n  excluded_paths:\n    - **/x/**\n", "line 3"),
        ("editing:\n  denied_paths: [a.py]\nediting:\n  max_files: 5\n", "`editing` is given twice"),
        ("index:\n  excluded_paths: ['!']\n", "patterns as in .gitignore"),
        ("analysis:\n  automatic_learning:\n    duplicate_similarity: 86\n", "a number from 0 to 1"),
        ("data_dir: relative\n", "an absolute path"),
        ("data_dir: ${WELINE_UNSET}\n", "is not set"),
        ("editing:\n  checks:\n    - command: make\n", "repository is required"),
    ],
)
def test_a_bad_setting_names_its_cause(tmp_path, content, advice):
    with pytest.raises(WelineError) as raised:
        load(tmp_path, content)
    assert raised.value.code == "CONFIG_INVALID"
    assert advice in raised.value.message


def test_an_argument_outranks_the_environment_which_outranks_the_file(tmp_path, monkeypatch):
    assert load(tmp_path, f"data_dir: {tmp_path}/file\n").data_dir.name == "file"
    monkeypatch.setenv("LEARNING_MCP_DATA_DIR", f"{tmp_path}/environment")
    assert load_settings(tmp_path / "config.yaml").data_dir.name == "environment"
    assert load_settings(tmp_path / "config.yaml", tmp_path / "argument").data_dir.name == "argument"


def test_the_php_programs_keys_load_and_are_listed(tmp_path):
    text = "mode: local\nprivacy:\npromotion:\n  automatic: false\nindex:\n  max_file_bytes: 9\n"
    settings = load(tmp_path, text + "  include_tests: false\n")
    assert settings.index.max_file_bytes == 9
    assert settings.legacy_keys == ("mode", "promotion.automatic", "index.include_tests")
