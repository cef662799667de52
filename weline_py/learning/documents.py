"""Whether the repository's own documents already state a rule, and whether its rule files contradict one."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from weline_py.config import Settings
from weline_py.errors import WelineError
from weline_py.learning.finding.lists import item_under
from weline_py.learning.finding.sentences import sentences_of
from weline_py.learning.polarity import Polarity
from weline_py.learning.records import RULE_KINDS, Lesson
from weline_py.words.keywords import concepts
from weline_py.words.markdown import GENERATED_MARK
from weline_py.workspace import open_workspace
from weline_py.workspace.listing import Listing
from weline_py.workspace.policy import PathPolicy
from weline_py.workspace.roles import kind_of

_log = logging.getLogger(__name__)
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) +(\S.*)")
_MOST_DOCUMENTS = 200
_LARGEST_DOCUMENT = 200_000


@dataclass(frozen=True)
class _Line:
    place: str  # path:line
    text: str
    terms: frozenset[str]
    is_for_agents: bool


class Documents:
    def __init__(self, root: str, settings: Settings) -> None:
        self._root = root
        self._settings = settings
        self._lines: list[_Line] = []

    def load(self) -> None:
        """Agents' rule files first, then the documents nearest to the root."""
        try:
            workspace = open_workspace(self._root)
        except WelineError:  # The work tree is gone, but its lessons still serve its siblings.
            _log.debug("Cannot read the documents of a work tree", exc_info=True)
            return
        policy = PathPolicy(workspace, self._settings)
        paths = [path for path in Listing.of(workspace).paths() if kind_of(path) in ("rule", "doc", "skill")]
        paths.sort(key=lambda path: (kind_of(path) != "rule", path.count("/"), path))
        for path in paths[:_MOST_DOCUMENTS]:
            text = (policy.read(path, _LARGEST_DOCUMENT) or b"").decode("utf-8", "replace")
            if GENERATED_MARK in text:
                continue
            # A rule file in a folder holds for that folder alone.
            is_for_agents = kind_of(path) == "rule" and ("/" not in path or path.startswith("."))
            for number, line in enumerate(_standing_alone(text), 1):
                self._lines.append(_Line(f"{path}:{number}", line, concepts(line), is_for_agents))

    def compared(self, lesson: Lesson) -> Lesson:
        """With the line that states it, or else the line that contradicts it."""
        known_in = self._stating(lesson)
        if known_in or lesson.kind not in RULE_KINDS:
            return replace(lesson, known_in=known_in)
        return replace(lesson, contradicted_in=self.contradicting(lesson.rule))

    def contradicting(self, rule: str) -> str:
        """`path:line`, or ""."""
        polarity = Polarity.of(rule)
        similarity = self._settings.analysis.automatic_learning.conflict_similarity
        for line in self._lines:
            if not line.is_for_agents or line.text.lstrip().startswith(("#", "|", "```")):
                continue
            for other in map(Polarity.of, sentences_of(line.text)):
                is_opposite = polarity.opposes(other, similarity) and not (polarity.con and polarity.narrows(other))
                if is_opposite or polarity.replaces(other):
                    return line.place
        return ""

    def _stating(self, lesson: Lesson) -> str:
        if lesson.program:
            return next((line.place for line in self._lines if _shows(line.text, lesson.fingerprint.right)), "")
        polarity = Polarity.of(lesson.rule)
        similarity = self._settings.analysis.automatic_learning.project_duplicate_similarity
        for line in self._lines:
            is_near = (polarity.pro | polarity.con) <= line.terms
            if is_near and any(polarity.repeats(Polarity.of(one), similarity) for one in sentences_of(line.text)):
                return line.place
        return ""


def _standing_alone(text: str) -> Iterator[str]:
    """Its lines. An item of a list says what the heading or the line above the list makes it say."""
    heading = ""
    for line in text.split("\n"):
        if item := _ITEM.match(line):
            yield item_under(heading, item[1]) or ""
            continue
        if line.strip():
            is_heading = line.startswith("#") or line.rstrip("* \r").endswith((":", "："))
            heading = line if is_heading else ""
        yield line


def _shows(line: str, command: str) -> bool:
    return command in (line.strip().removeprefix("$ "), *line.split("`")[1::2])
