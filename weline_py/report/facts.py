"""What the page shows. Each part has a limit, and says when it has reached it."""

import time
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any

from weline_py.errors import WelineError
from weline_py.knowledge.modules import modules_of
from weline_py.learning.records import DAY, PENDING, SERVED, day_of
from weline_py.learning.search import Filter, search
from weline_py.tools import usage
from weline_py.tools.arguments import InRepository
from weline_py.tools.calling import Caller
from weline_py.tools.memory import views
from weline_py.tools.memory.desk import Desk, open_desk
from weline_py.tools.memory.reporting import REPORT
from weline_py.tools.project import Project
from weline_py.tools.toolbox import Toolbox

_MODULES, _EDITS, _DIFF_LINES, _DAYS, _LESSONS, _EVIDENCE, _SKILLS = 20, 30, 400, 30, 500, 10, 300
Facts = dict[str, Any]


def index_facts(project: Project) -> Facts:
    summary = project.index.summary()
    sizes = Counter({module.folder or "(root)": len(paths) for module, paths in modules_of(project.index).items()})
    return {
        "summary": summary,
        "languages": list(summary.languages.items()),
        "modules": sizes.most_common(_MODULES),
        "more_modules": max(len(sizes) - _MODULES, 0),
        "skipped": Counter(summary.skipped.values()).most_common(),
    }


def edit_facts(project: Project) -> list[Facts]:
    edits = []
    for summary in project.editor.recent(_EDITS, may_write=False).edits:
        with suppress(WelineError):  # It has just expired.
            status = project.editor.status(summary.edit_id, may_write=False)
            lines = status.diff.splitlines()
            diff = {"diff": [line[:500] for line in lines[:_DIFF_LINES]], "more": max(len(lines) - _DIFF_LINES, 0)}
            edits.append(summary.structured() | diff | {"can_roll_back": status.rollback_available})
    return edits


def usage_facts(project: Project) -> Facts:
    days = {day_of(time.time() - age * DAY): Counter[str]() for age in reversed(range(_DAYS))}
    by_tool: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for call in usage.calls_of(project.settings, project.workspace.key):
        if (day := day_of(call.at)) in days:
            for counts in (days[day], by_tool[call.tool, call.agent]):
                counts.update(calls=1, tokens=call.tokens, failures=int(call.failed))
    ranked = sorted(by_tool.items(), key=lambda item: -item[1]["calls"])
    tools = [{"tool": tool, "agent": agent, **counts} for (tool, agent), counts in ranked]
    return {"days": days, "tools": tools, "total": sum(days.values(), Counter[str]())}


def learning_facts(toolbox: Toolbox, caller: Caller, project: Project) -> Facts:
    place = {"repository": str(project.workspace.root)}
    facts: Facts = {
        "funnel": None,
        "reuse": [],
        "outcomes": [],
        "lessons": [],
        "queue": [],
        "skills": [],
        "is_cut": False,
    }
    facts |= toolbox.call(REPORT, place, caller).structured()
    with suppress(WelineError), open_desk(toolbox, caller, InRepository(**place)) as desk:  # The stages say why not.
        facts |= {"lessons": _lessons(desk, SERVED), "queue": _lessons(desk, PENDING)}
        with desk.library() as library:
            skills = library.all()
        facts["skills"] = [{"skill": skill, "place": skill.place(desk.root)} for skill in skills[:_SKILLS]]
        facts["is_cut"] = len(skills) > _SKILLS or any(len(facts[name]) == _LESSONS for name in ("lessons", "queue"))
    return facts


def _lessons(desk: Desk, statuses: tuple[str, ...]) -> list[Facts]:
    return [
        views.experience(desk, hit.lesson)
        | {
            "evidence": list(map(views.evidence_fields, views.visible_evidence(desk, hit.lesson)[-_EVIDENCE:])),
            "is_strategy": bool(desk.store.value("SELECT 1 FROM strategies WHERE lesson = ?", hit.lesson.id)),
            "has_expired": hit.lesson.has_expired,
        }
        for hit in search(desk.store, "", Filter(desk.project, statuses=statuses), _LESSONS)
    ]
