"""The table of tools."""

from typing import Any

from weline_py.config import Profile
from weline_py.errors import ErrorCode, WelineError
from weline_py.tools.bundle import GET_EDIT_BUNDLE
from weline_py.tools.documents import DRIFT, SYNC
from weline_py.tools.edits import APPLY_COMPACT_EDIT, GET_EDIT_STATUS, ROLLBACK_EDIT
from weline_py.tools.health import DESCRIBE_PROJECT, HEALTH
from weline_py.tools.indexing import INDEX_PROJECT, INDEX_STATUS
from weline_py.tools.toolbox import Tool

# Some hosts show a model only the first 250 characters.
INSTRUCTIONS = (
    "Do a coding task in two calls. First get_edit_bundle, with the user's request as task and, as hints, all the "
    "names and texts that you would grep for. Then one apply_compact_edit with the whole change: all files change or "
    "none.\n"
    "Each further call makes the user wait. If the first answer shows the code to change, edit at once. Do not search "
    "or read just to make sure, before or after: the answer is current and lists the hints' other matches, and the "
    "edit checks syntax and names the uses that it left behind. A listed line is enough for replace_text. Only if "
    "you cannot write the edit, get all that is missing in one more call, without task: read, search and symbols "
    "combine. A failed edit wrote nothing and shows the current code: correct the plan and send it again. Run tests "
    "with your own shell.\n"
    "Review a diff in one call: give changes, and as hints the names that the question makes you want to grep for. "
    "The answer has each hunk in its function, the callers left behind, the other code and docs with the changed "
    "names, and the tests to run. To find what broke something, give history with the symbols that you suspect, and "
    "any error text as search: each commit comes with its message and its diff of those lines. In both cases report "
    "from that answer, and call again only for code without which you cannot answer."
)
_RULE_INSTRUCTIONS = (
    "When the user states a rule that is meant to outlast the task, call record_experience with their exact words as "
    "quote."
)
_DEFAULT: tuple[Tool[Any], ...] = (GET_EDIT_BUNDLE, APPLY_COMPACT_EDIT, GET_EDIT_STATUS, ROLLBACK_EDIT, HEALTH)


def instructions_of(profile: Profile) -> str:
    if profile == "default":
        return INSTRUCTIONS
    return f"{INSTRUCTIONS}\n{_RULE_INSTRUCTIONS}"


def tools_of(profile: Profile) -> tuple[Tool[Any], ...]:
    if profile == "default":
        return _DEFAULT
    from weline_py.tools.memory import activity, catalogs, lessons, reading, reporting, reviewing, skills

    daily = (
        reading.GUIDANCE,
        reading.SEARCH,
        lessons.RECORD,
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
        lessons.MANAGE,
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


def terminal_tools() -> tuple[Tool[Any], ...]:
    """The tools that are in no profile: only a person runs them, with `learningctl`."""
    from weline_py.tools.memory import admin, catalogs, history, lessons, reviewing, rules, skills, transferring

    return (
        DESCRIBE_PROJECT,
        rules.RULES,
        lessons.UNDO,
        lessons.SHARE,
        reviewing.APPROVE,
        reviewing.DISMISS,
        reviewing.ADD_EVIDENCE,
        reviewing.PROPOSALS,
        history.LEARN,
        transferring.EXPORT,
        transferring.IMPORT,
        admin.DELETE_SESSION,
        admin.DELETE_PROJECT,
        admin.SYNC_SKILLS,
        admin.JOBS,
        admin.MODEL,
        skills.CONTRACT,
        catalogs.ADD,
        catalogs.LIST,
        catalogs.UPDATE,
        catalogs.REMOVE,
    )


def tool_named(name: str, profile: Profile = "full") -> Tool[Any]:
    if tool := next((tool for tool in _DEFAULT if tool.name == name), None):
        return tool
    tools = {tool.name: tool for tool in tools_of(profile)}
    if name in tools:
        return tools[name]
    if any(tool.name == name for tool in tools_of("full")):
        raise WelineError(
            ErrorCode.TOOL_NOT_FOUND, f"{name} is not in the {profile} profile. Use one of: {', '.join(tools)}."
        )
    raise WelineError(ErrorCode.TOOL_NOT_FOUND, f"There is no tool {name[:80]!r}. Use one of: {', '.join(tools)}.")
