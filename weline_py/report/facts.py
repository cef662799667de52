"""What the page shows. Each part has a limit, and says when it has reached it."""

import logging
import time
from collections import Counter, defaultdict
from typing import Any

from weline_py.doc_drift.modules import modules_of
from weline_py.errors import WelineError
from weline_py.learning.records import DAY, day_of
from weline_py.report.lessons import Lessons, lessons_of
from weline_py.tools import usage
from weline_py.tools.arguments import InRepository
from weline_py.tools.calling import Caller
from weline_py.tools.memory.context import open_context
from weline_py.tools.memory.reporting import REPORT
from weline_py.tools.project import OpenProject
from weline_py.tools.toolbox import Toolbox

_MODULES = 20
_DAYS = 30
_SKILLS = 300
Facts = dict[str, Any]
_log = logging.getLogger(__name__)


def index_facts(project: OpenProject) -> Facts:
    summary = project.index.summary()
    sizes = Counter({module.folder or "(root)": len(paths) for module, paths in modules_of(project.index).items()})
    return {
        "summary": summary,
        "languages": list(summary.languages.items()),
        "modules": sizes.most_common(_MODULES),
        "more_modules": max(len(sizes) - _MODULES, 0),
        "skipped": Counter(summary.skipped.values()).most_common(),
    }


def usage_facts(project: OpenProject) -> Facts:
    days = {day_of(time.time() - age * DAY): Counter[str]() for age in reversed(range(_DAYS))}
    by_tool: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for call in usage.calls_of(project.settings, project.workspace.key):
        day = day_of(call.at)
        if day in days:
            for counts in (days[day], by_tool[call.tool, call.agent]):
                counts.update(calls=1, tokens=call.tokens, failures=int(call.failed))
    ranked = sorted(by_tool.items(), key=lambda item: -item[1]["calls"])
    tools = [{"tool": tool, "agent": agent, **counts} for (tool, agent), counts in ranked]
    return {"days": days, "tools": tools, "total": sum(days.values(), Counter[str]())}


def learning_facts(toolbox: Toolbox, caller: Caller, project: OpenProject) -> Facts:
    place = {"repository": str(project.workspace.root)}
    facts: Facts = {"funnel": None, "reuse": [], "outcomes": [], "lessons": Lessons(), "skills": [], "more_skills": 0}
    facts |= toolbox.call(REPORT, place, caller).structured()
    try:
        with open_context(toolbox, caller, InRepository(**place)) as context:
            facts["lessons"] = lessons_of(context.learning)
            with context.library() as library:
                skills = library.all()
            facts["skills"] = [{"skill": skill, "place": skill.place(context.root)} for skill in skills[:_SKILLS]]
            facts["more_skills"] = len(skills[_SKILLS:])
    except WelineError:
        # The stages of learning on the page say why.
        _log.debug("Cannot read the lessons", exc_info=True)
    return facts
