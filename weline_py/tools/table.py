"""The table of tools."""

from typing import Any

from weline_py.config import Profile
from weline_py.errors import WelineError
from weline_py.tools.bundle import GET_EDIT_BUNDLE
from weline_py.tools.calling import Tool
from weline_py.tools.documents import DRIFT, SYNC
from weline_py.tools.edits import APPLY_COMPACT_EDIT, GET_EDIT_STATUS, ROLLBACK_EDIT
from weline_py.tools.health import HEALTH
from weline_py.tools.indexing import INDEX_PROJECT, INDEX_STATUS

# Some hosts show a model only the first 250 characters.
INSTRUCTIONS = (
    "For any coding task, call get_edit_bundle first: one call returns the code to change, in place of grep and "
    "reading files. Then make the whole change with one apply_compact_edit, in place of patches: all files change "
    "or none.\n"
    "Give get_edit_bundle the user's request as task. Add symbols for every use of a name, search for every "
    "occurrence of a text, and paths to read files or lines. What it shows is current, so do not read it again. "
    "If it has a Next line and you need more, make that call. A failed edit wrote nothing and shows the current "
    "code: correct the plan and send it again. Run tests with your own shell."
)
_DEFAULT: tuple[Tool[Any], ...] = (GET_EDIT_BUNDLE, APPLY_COMPACT_EDIT, GET_EDIT_STATUS, ROLLBACK_EDIT, HEALTH)


def tools_of(profile: Profile) -> tuple[Tool[Any], ...]:
    if profile == "default":
        return _DEFAULT
    from weline_py.tools.memory import activity, catalogs, keeping, reading, reporting, reviewing, skills

    daily = (
        reading.GUIDANCE,
        reading.SEARCH,
        keeping.RECORD,
        reviewing.OUTCOME,
        activity.RECORD_EVENT,
        activity.CHECK_ACTION,
        skills.RESOLVE,
        skills.GET,
    )
    if profile == "learning":
        return (*_DEFAULT, *daily)
    from weline_py.tools.diagnostics import files, searching, steps, symbols

    memory = (
        reading.EXPLAIN,
        reading.CANDIDATES,
        reviewing.MARK,
        keeping.MANAGE,
        reviewing.PROMOTION,
        activity.READ_EVENTS,
        reporting.REPORT,
        catalogs.SEARCH,
        catalogs.SCAN,
        catalogs.INSTALL,
        skills.TRIAL,
    )
    diagnostics = (INDEX_STATUS, INDEX_PROJECT, *searching.TOOLS, *files.TOOLS, *symbols.TOOLS, *steps.TOOLS)
    return (*_DEFAULT, *daily, *memory, DRIFT, SYNC, *diagnostics)


def tool_named(name: str, profile: Profile = "full") -> Tool[Any]:
    if tool := next((tool for tool in _DEFAULT if tool.name == name), None):
        return tool
    tools = {tool.name: tool for tool in tools_of(profile)}
    if name in tools:
        return tools[name]
    if any(tool.name == name for tool in tools_of("full")):
        raise WelineError("TOOL_NOT_FOUND", f"{name} is not in the {profile} profile. Use one of: {', '.join(tools)}.")
    raise WelineError("TOOL_NOT_FOUND", f"There is no tool {name[:80]!r}. Use one of: {', '.join(tools)}.")
