"""Make a server's message fit to show. A server reads the disk itself, hidden files too, and quotes what it finds."""

import os
import re
from collections.abc import Sequence
from functools import cached_property

from weline_py.index import Index
from weline_py.language_servers.documents import ServerDocument
from weline_py.language_servers.pool import Server
from weline_py.platforms.paths import folder_prefix, slashed
from weline_py.redaction import MASK, redact

_SHOWN_CHARACTERS = 300
_READ_CHARACTERS = 4000
_PATH = re.compile(r"[\w./@+-]*[./][\w./@+-]*\w")
_LONG_NUMBER = re.compile(r"\b\d{4,}\b")
_CODE = re.compile(r"[\w.-]{1,40}")
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_WITHHELD = "(its message is withheld, since it may quote a hidden file)"


class Masker:
    def __init__(self, index: Index, server: Server, documents: Sequence[ServerDocument]) -> None:
        self._index = index
        self._server = server
        self._documents = documents

    def code(self, code: str) -> str:
        return code if _CODE.fullmatch(code) else ""

    def message(self, message: str) -> str:
        if self._has_hidden_code:
            return _WITHHELD
        text = _CONTROL.sub(" ", message[:_READ_CHARACTERS]).strip()
        root = self._index.workspace.root
        text = text.replace(os.path.join(root, ""), "").replace(folder_prefix(root), "")
        if not all(self._index.policy.may_show(slashed(path).removeprefix("./")) for path in self._files_named(text)):
            return _WITHHELD
        # The type of a constant is its value.
        text = re.sub(self._server.known.string_pattern, self._if_sent, text)
        text = redact(_LONG_NUMBER.sub(self._if_sent, text))
        if len(text) > _SHOWN_CHARACTERS:
            return f"{text[:_SHOWN_CHARACTERS]}…"
        return text

    @cached_property
    def _has_hidden_code(self) -> bool:
        """Then any name or type in a message may be from it."""
        secret = filter(self._index.policy.is_secret, self._index.skipped())
        return any(map(self._server.serves, (*self._index.hidden(), *secret)))

    def _files_named(self, text: str) -> list[str]:
        root = self._index.workspace.root
        return [word for word in _PATH.findall(text) if "/" in word or os.path.lexists(root / word)]

    def _if_sent(self, match: re.Match[str]) -> str:
        value = match[0].strip("\"'")
        was_sent = any(value in document.text for document in self._documents)
        return match[0] if was_sent else MASK
