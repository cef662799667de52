"""The history for a request that names no place: of what is gone, and of the code that ranks best."""

from collections.abc import Sequence
from time import monotonic

from weline_py.index import Index
from weline_py.languages.names import Spelling
from weline_py.retrieval.history.model import HistorySection, HistoryTarget, LineHistory
from weline_py.retrieval.history.removals import Gone, RemovalSearch
from weline_py.retrieval.history.rendering import history_text
from weline_py.retrieval.history.section import ENDING, history_section
from weline_py.retrieval.request import BundleRequest, size_of
from weline_py.retrieval.resolved_request import ResolvedRequest
from weline_py.workspace.file_log import FileLog, HistoryGapError

_MOST_GONE = 2
_SECONDS = 5.0


def guessed_history(
    index: Index, resolved: ResolvedRequest, likely: Sequence[HistoryTarget], room: int
) -> tuple[HistorySection, list[str]]:
    """Also why a search for a removal found nothing. These are guesses, so what does not fit is not left for `Next`."""
    removals: list[LineHistory] = []
    remarks: list[str] = []
    # In a narrower scope, what is missing may only be in another file.
    if not resolved.scope.narrows():
        removals, remarks = _find_removals(index, resolved.request)
    room -= size_of(ENDING)
    share = room // (len(removals) + bool(likely) or 1)
    shown = []
    text = ""
    for history in removals:
        part = history_text(history, share)
        if size_of(part) <= share:
            shown.append(history)
            text += part
    ranked = history_section(index, resolved.sources, likely, room - size_of(text))
    text += ranked.text
    if any(history.commits for history in shown) and not text.endswith(ENDING):
        text += ENDING
    if len(shown) < len(removals):
        remarks.append("A larger token_budget shows the change that removed it.")
    return HistorySection(text, (*shown, *ranked.histories)), remarks


def _find_removals(index: Index, request: BundleRequest) -> tuple[list[LineHistory], list[str]]:
    log = FileLog(index.workspace.root, monotonic() + _SECONDS, index.read_limit)
    removals = []
    remarks = []
    for gone in _gone_in(request)[:_MOST_GONE]:
        try:
            history = RemovalSearch(index, log, gone).find()
        except HistoryGapError as gap:
            remarks.append(f"Whether a commit removed {gone.label} is unknown: {gap}.")
            continue
        if history:
            removals.append(history)
        else:
            remarks.append(f"No commit that removed {gone.label} was found.")
    return removals, remarks


def _gone_in(request: BundleRequest) -> list[Gone]:
    spellings = map(Spelling.parse, request.symbols)
    gone = [Gone(spelling.parts[-1], spelling) for spelling in spellings]
    if not request.regex:
        gone += map(Gone, request.search)
    # Git would take each line of a text for a pattern of its own, and no argument can hold a NUL.
    return [one for one in dict.fromkeys(gone) if one.text.replace("\t", " ").isprintable()]
