"""Whether the repository's own documents already state a rule."""

from functools import cached_property

from weline_py.config import Settings
from weline_py.learning.finding.sentences import sentences_of
from weline_py.learning.records import Lesson
from weline_py.learning.stance import Stance
from weline_py.words.keywords import concepts
from weline_py.workspace import Workspace
from weline_py.workspace.listing import Listing
from weline_py.workspace.policy import PathPolicy
from weline_py.workspace.roles import kind_of

GENERATED_MARK = "weline:mcp-"
_MOST_DOCUMENTS, _LARGEST_DOCUMENT = 200, 200_000


class Documents:
    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self._workspace, self._settings = workspace, settings

    def stating(self, lesson: Lesson) -> str:
        """`path:line`, or ""."""
        stance = Stance.of(lesson.rule)
        similarity = self._settings.analysis.automatic_learning.project_duplicate_similarity
        command = lesson.fingerprint.rpartition("\n")[2] if lesson.program else ""
        for place, line, terms in self._lines:
            if command and command in (line.strip().removeprefix("$ "), *line.split("`")[1::2]):
                return place
            is_near = not command and (stance.pro | stance.con) <= terms
            if is_near and any(stance.repeats(Stance.of(one), similarity) for one in sentences_of(line)):
                return place
        return ""

    @cached_property
    def _lines(self) -> list[tuple[str, str, frozenset[str]]]:
        """Those of agents' rule files first, then of the documents nearest to the root."""
        policy = PathPolicy(self._workspace, self._settings)
        paths = [path for path in Listing(self._workspace.root).paths() if kind_of(path) in ("rule", "doc", "skill")]
        paths.sort(key=lambda path: (kind_of(path) != "rule", path.count("/"), path))
        texts = (
            (path, (policy.read(path, _LARGEST_DOCUMENT) or b"").decode("utf-8", "replace"))
            for path in paths[:_MOST_DOCUMENTS]
        )
        return [
            (f"{path}:{number}", line, concepts(line))
            for path, text in texts
            if GENERATED_MARK not in text
            for number, line in enumerate(text.split("\n"), 1)
        ]
