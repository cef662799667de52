"""Change one list in the text of a config file, and keep the user's comments and layout."""

import json
import logging
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import yaml

from weline_py.config.documents import load_json, load_yaml

Entry = Mapping[str, object]
_log = logging.getLogger(__name__)


def with_list_changed(
    text: str, key: str, removed: Collection[int], added: Sequence[Entry], *, is_json: bool
) -> str | None:
    """`key` is at the top level. None if the file's layout is one that cannot be changed safely."""
    load = load_json if is_json else load_yaml
    document: Any = load(text.encode()) or {}
    kept = [entry for number, entry in enumerate(document.get(key) or ()) if number not in removed]
    entries = [*kept, *added]
    if is_json:
        return json.dumps(document | {key: entries}, indent=2, ensure_ascii=False) + "\n"
    newline = "\r\n" if "\r\n" in text else "\n"
    if text and not text.endswith("\n"):
        text += newline
    changed = _changed_yaml(text, key, removed, added, entries, newline)
    try:
        result: Any = load_yaml(changed.encode())
    except (yaml.YAMLError, ValueError):
        _log.debug("The changed config would not be valid YAML", exc_info=True)
        return None
    if isinstance(result, dict) and result | {key: result.get(key) or []} == document | {key: entries}:
        return changed
    return None


def as_yaml(entries: Sequence[Entry], indent: int = 2) -> str:
    lines = []
    for entry in entries:
        for number, (name, value) in enumerate(entry.items()):
            written = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=math.inf).strip()
            bullet = "  " if number else "- "
            lines.append(f"{' ' * indent}{bullet}{name}: {written[1:-1]}\n")
    return "".join(lines)


def _changed_yaml(
    text: str, key: str, removed: Collection[int], added: Sequence[Entry], entries: Sequence[Entry], newline: str
) -> str:
    root = yaml.compose(text, yaml.SafeLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    found = next((pair for pair in pairs if pair[0].value == key), None)
    whole = f"{key}:\n{as_yaml(entries)}".replace("\n", newline)
    if found is None:
        return text + whole
    name, value = found
    if not isinstance(value, yaml.SequenceNode) or value.flow_style:
        return text[: name.start_mark.index] + whole + text[_end_of(value, text) :]
    end = _end_of(value, text)
    changed = text[:end] + as_yaml(added, value.start_mark.column).replace("\n", newline) + text[end:]
    for number in sorted(removed, reverse=True):
        item = value.value[number]
        start = text.rfind("\n", 0, item.start_mark.index) + 1
        changed = changed[:start] + changed[_end_of(item, text) :]
    return changed


def _end_of(node: yaml.Node, text: str) -> int:
    """The end of its last line. A block's own end mark lies beyond the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return text.find("\n", max(node.end_mark.index - 1, 0)) + 1
