"""Weline's part of a folder's `_index.md`, for the folders that no host reads by itself."""

import re

from weline_py.editing.generated_markers import text_hash

INDEX = "_index.md"
_MARK = b"<!-- weline:mcp-learning-skills:pointer -->"
# The same for everyone, whatever skills they have, so that git merges it.
_POINTER = (
    b"- Each `when-*/SKILL.md` here is a learned skill: read those whose names fit your task. "
    b"The `MCP-LEARNING-INDEX.*.json` files describe them. " + _MARK
)
_OLD_LIST = re.compile(
    rb"<!-- weline:mcp-learning-skills:index:start -->(.*?)<!-- weline:mcp-learning-skills:index:end -->(?:\r?\n)?",
    re.DOTALL,
)


def with_pointer(page: bytes) -> bytes:
    if _MARK in page:
        return page
    if page and not page.endswith(b"\n"):
        page += b"\n"
    return page + _POINTER + b"\n"


def without_pointer(page: bytes) -> bytes:
    """The page without Weline's pointer line. A line that was reworded by hand stays."""
    return b"".join(line for line in page.splitlines(keepends=True) if line.rstrip(b"\r\n") != _POINTER)


def without_old_list(page: bytes, written_hash: str) -> bytes:
    """The first release listed the skills. A list that was changed by hand stays."""
    found = _OLD_LIST.search(page)
    if not found or text_hash(found[1]) != written_hash:
        return page
    return page[: found.start()] + page[found.end() :]
