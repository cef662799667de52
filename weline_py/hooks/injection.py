"""What a hook adds to the model's context, and what it tells the user."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from weline_py.hooks.call import Call
from weline_py.hooks.recording import is_recorded, moment_of
from weline_py.hooks.settings import HookSettings
from weline_py.hooks.transcript import is_unattended
from weline_py.learning import lesson_text
from weline_py.learning.inbox import SHARED_FILE
from weline_py.learning.service.serving import HOST_LIMIT, Serving, open_serving
from weline_py.redaction import redact
from weline_py.skills.locations import project_locations

_ADVICE_HEADING = "## Earlier sessions advise against this command"
_WAIT_SECONDS = 0.1


@dataclass
class Injection:
    context: str = ""
    shown: list[str] = field(default_factory=list)  # The lessons and skills in the context.
    notices: list[str] = field(default_factory=list)  # For the user.

    def add(self, text: str, shown: list[str]) -> None:
        self.context += text
        self.shown += shown


def injection_for(call: Call, settings: HookSettings) -> Injection:
    injection = Injection()
    if call.event == "SessionStart" and os.path.lexists(f"{call.origin.root}/{SHARED_FILE}"):
        _offer_shared(call, settings)
    with open_serving(Path(settings.data_dir), call.origin.root, settings.minimum_status) as serving:
        if serving:
            _add_lessons(injection, serving, call, settings)
        if serving and _reaches_the_user(call, settings):
            injection.notices = serving.take_notices()
    if call.event == "UserPromptSubmit":
        _add_reminder(injection, call, settings)
        _add_skills(injection, call, settings)
    if injection.shown and settings.collects:
        key = call.event, moment_of(call), call.text("tool_use_id"), injection.shown
        call.origin.post(settings.data_dir, "served", "host", key, shown=injection.shown)
    return injection


def _reaches_the_user(call: Call, settings: HookSettings) -> bool:
    if call.event not in ("SessionStart", "UserPromptSubmit") or call.is_subagents:
        return False
    # Cursor shows a hook's message only when the hook blocks something.
    if call.dialect == "cursor":
        return False
    return not (settings.reads_transcript and is_unattended(call.text("transcript_path")))


def _offer_shared(call: Call, settings: HookSettings) -> None:
    """The whole service is slow to import, so it is opened only when the file has changed."""
    with open_serving(Path(settings.data_dir), call.origin.root, settings.minimum_status) as serving:
        if serving and serving.has_read_shared_file():
            return
    from weline_py.learning.records import WORKER
    from weline_py.learning.service.context import open_learning
    from weline_py.learning.service.sharing import offer_shared
    from weline_py.workspace import open_workspace

    with open_learning(settings.places.all_settings(), WORKER) as learning:
        offer_shared(learning.in_workspace(open_workspace(call.origin.root)))


def _add_lessons(injection: Injection, serving: Serving, call: Call, settings: HookSettings) -> None:
    room = min(4 * settings.lesson_tokens, HOST_LIMIT)
    if call.event in ("SessionStart", "SubagentStart"):
        _add_standing(injection, serving, call, settings)
    elif call.takes_advice:
        against = serving.against(call.command[:4000], call.from_root(call.folder))
        injection.add(*lesson_text.lesson_section(_ADVICE_HEADING, against, room))
    else:
        hits = serving.fitting(call.text("prompt"), (), settings.most_lessons)
        injection.add(*lesson_text.lesson_section(lesson_text.LESSONS_HEADING, (hit.lesson for hit in hits), room))


def _add_standing(injection: Injection, serving: Serving, call: Call, settings: HookSettings) -> None:
    rules = serving.standing(settings.lesson_tokens, call.origin.agent)
    injection.add(rules.text, [lesson.id for lesson in rules.told])
    if count := len(rules.left_out) + rules.unweighed:
        injection.context += f"{count} more rules did not fit. The user can run `learningctl memory rules`.\n"
    if count := serving.contested_count():
        withheld = f"{count} lessons contradict each other and are withheld."
        injection.context += f"{withheld} The user can run `learningctl review`.\n"


def _add_reminder(injection: Injection, call: Call, settings: HookSettings) -> None:
    """An agent at work on a task does not think of the tool, and some hosts hide a tool until it is searched for."""
    if settings.profile == "default" or not is_recorded(call, settings):
        return
    from weline_py.learning.finding.reminder import REMINDER, may_state_a_rule

    if may_state_a_rule(redact(call.text("prompt"))):
        injection.context += REMINDER


def _add_skills(injection: Injection, call: Call, settings: HookSettings) -> None:
    root = call.origin.root
    if not settings.most_skills:
        return
    locations = project_locations(root, settings.skill_folder)
    if not locations:
        return
    from weline_py.skills.library import SKILLS_HEADING, open_library

    with open_library(Path(settings.data_dir), locations, _WAIT_SECONDS) as library:
        skills = library.fitting(call.text("prompt"), settings.most_skills)
    room = min(4 * settings.skill_tokens, HOST_LIMIT - len(injection.context.encode()))
    injection.add(*lesson_text.section(SKILLS_HEADING, ((skill.id, skill.line(root)) for skill in skills), room))
