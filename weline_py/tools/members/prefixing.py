"""Put a member's folder before the paths in its answer. Code stays verbatim."""

import os
import re
import sys
from collections.abc import Collection
from itertools import islice
from typing import Any

from weline_py.errors import WelineError
from weline_py.platforms.paths import slashed
from weline_py.regions.region import printable_path
from weline_py.tools.calling import Answer
from weline_py.tools.members.group import MemberRepository
from weline_py.words import command_lines

_FILE_HEADING = re.compile(r"## .+ file=[0-9a-f]{12}")
_REGION_HEADING = re.compile(r"### (\d+)(?:-(\d+))?(?: |$)")
_HUNK_HEADING = re.compile(r"@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@")
_DIFF_HEADING = re.compile(r"(--- a/|\+\+\+ b/)(.+)")
# A place, and then a line of code.
_LISTED_LINE = re.compile(r"(\s*)(\S[^:]*)(:\d+(?::\d+)?(?: \[[^\]]*\]| in [^:]+)?: .*)", re.DOTALL)
_FOLDER_LINE = re.compile(r"(\S[^:]*/)(: .*| \d+)")  # Of an outline.
_TEST_ADVICE = ("Tests: ", "Tests, ", "Tests (", "To run them: ")
_HISTORY_HEADING = "## History of "
_LEADING_PATH = re.compile(r"(#+ )?(.+?)(?= \(| file=|:|$)")
_QUOTED_OR_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|`[^`]*`|[^\s"`,;:()]+')
_PATH_FIELDS = frozenset(
    (
        *("path", "paths", "moved_from", "changed_since", "diff_withheld", "upstream_files", "tests"),
        *("unindexed", "unsearched", "next_path_batches", "stale_documents", "usually_changed_too"),
    )
)
_TEXT_FIELDS = frozenset(
    ("diff", "outside", "message", "notes", "error", "outline", "explanation", "subject", "history", "calls")
)


class Prefixer:
    def __init__(self, member: MemberRepository, absent: Collection[str] = ()) -> None:
        """`absent` are paths that the answer may name although they are not on the disk."""
        self._root = member.root
        self._prefix = member.prefix
        self._absent = absent

    def path(self, path: str) -> str:
        if not self._prefix or os.path.isabs(path):
            return path
        if path.startswith("../"):
            return slashed(os.path.normpath(self._prefix + path))
        return self._prefix + path

    def text(self, text: str) -> str:
        if not self._prefix:
            return text
        lines = iter(text.split("\n"))
        done = []
        old_lines = new_lines = 0
        for line in lines:
            if (old_lines > 0 or new_lines > 0) and line.startswith((" ", "+", "-", "\\")):
                old_lines -= line.startswith((" ", "-"))
                new_lines -= line.startswith((" ", "+"))
                done.append(line)
            elif hunk := _HUNK_HEADING.match(line):
                old_lines = int(hunk[1] or 1)
                new_lines = int(hunk[2] or 1)
                done.append(line)
            elif line.startswith("@@ "):  # A review's hunk does not count its lines.
                old_lines = new_lines = sys.maxsize
                done.append(line)
            elif region := _REGION_HEADING.match(line):
                old_lines = new_lines = 0
                count = int(region[2] or region[1]) - int(region[1]) + 1
                done += [line, *islice(lines, max(count, 0))]
            else:
                old_lines = new_lines = 0
                done.append(self._line(line))
        return "\n".join(done)

    def fields(self, value: Any, name: str = "") -> Any:
        if isinstance(value, dict) and name == "tests":
            command = value["command"]
            if command and self._prefix:
                command = command_lines.in_folder(self._prefix, command)
            return value | {"files": list(map(self.path, value["files"])), "command": command}
        if isinstance(value, dict):
            return {key: self.fields(inner, key) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return [self.fields(inner, name) for inner in value]
        if isinstance(value, str) and value and name in _PATH_FIELDS:
            return self.path(value)
        if isinstance(value, str) and name in _TEXT_FIELDS:
            return self.text(value)
        return value

    def answer(self, answer: Answer) -> Answer:
        if not self._prefix:
            return answer
        return Answer(self.text(answer.text), lambda: self.fields(answer.structured()))

    def error(self, error: WelineError) -> WelineError:
        if not self._prefix:
            return error
        message = self.text(error.message)
        return WelineError(error.code, message, retryable=error.retryable, details=self.fields(error.details))

    def _line(self, line: str) -> str:
        prefix = printable_path(self._prefix)
        if _FILE_HEADING.match(line):
            return f"## {prefix}{line[3:]}"
        if heading := _DIFF_HEADING.fullmatch(line):
            return heading[1] + prefix + heading[2]
        if line.startswith(_HISTORY_HEADING):
            return _HISTORY_HEADING + prefix + line.removeprefix(_HISTORY_HEADING)  # The file may be gone.
        if line.startswith("It also changed "):
            return f"In {prefix}: {line}"
        if line.startswith(_TEST_ADVICE):
            return f"In {prefix}: {line}"  # Its command is for the member's own folder.
        if folder := _FOLDER_LINE.fullmatch(line):
            if folder[1] == "./":
                return prefix + folder[2]
            if self._is_path(folder[1]):
                return prefix + line
        listed = _LISTED_LINE.fullmatch(line)
        if listed and self._is_path(listed[2]):
            return listed[1] + prefix + listed[2] + listed[3]
        if line.startswith((" ", "\t", "+", "-", "> ", "Task: ")):
            return line
        if line.startswith("Not shown; get_edit_bundle fetches them: "):
            return re.sub(r'(\["|", ")', lambda start: start[0] + prefix, line)
        leading = _LEADING_PATH.match(line)
        if leading and self._is_path(leading[2]):
            return (leading[1] or "") + prefix + leading[2] + self._words(line[leading.end() :])
        return self._words(line)

    def _words(self, text: str) -> str:
        return _QUOTED_OR_WORD.sub(self._word, text)

    def _word(self, match: re.Match[str]) -> str:
        path = match[0].rstrip(".")
        # A file named `test` or `all` is also a word.
        if ("." in path or "/" in path) and self._is_path(path):
            return printable_path(self.path(match[0]))
        return match[0]

    def _is_path(self, path: str) -> bool:
        if path in self._absent:
            return True
        if os.path.isabs(path):
            return False
        place = os.path.join(self._root, path)
        if path.endswith("/"):
            return os.path.isdir(place)
        return os.path.isfile(place)
