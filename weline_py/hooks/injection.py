"""What a hook adds to the model's context."""

from pathlib import Path

from weline_py.hooks.call import Call
from weline_py.hooks.recording import moment_of
from weline_py.hooks.settings import HookSettings
from weline_py.learning import serving
from weline_py.learning.search import Hit
from weline_py.learning.store import Store, peek_store
from weline_py.skills.shelves import project_shelves

_ADVICE_HEADING = "## Earlier sessions advise against this command"
_HOST_LIMIT = 9000  # Both hosts cut at 10,000.
_WAIT_SECONDS = 0.1


def context_for(call: Call, settings: HookSettings) -> str:
    room = min(4 * settings.lesson_tokens, _HOST_LIMIT)
    with peek_store(Path(settings.data_dir)) as store:
        text, shown = _lessons(store, call, settings, room) if store else ("", [])
    if call.event == "UserPromptSubmit":
        skills, named = _skills(call, settings, min(4 * settings.skill_tokens, _HOST_LIMIT - len(text.encode())))
        text, shown = text + skills, shown + named
    if shown and settings.collects:
        key = call.event, moment_of(call), call.text("tool_use_id"), shown
        call.origin.post(settings.data_dir, "served", "host", key, shown=shown)
    return text


def _lessons(store: Store, call: Call, settings: HookSettings, room: int) -> tuple[str, list[str]]:
    project = call.origin.project
    if call.event == "SessionStart":
        text, shown = serving.lesson_section(
            serving.RULES_HEADING, serving.standing(store, project, settings.minimum_status), room
        )
        sql = "SELECT count(DISTINCT id) FROM contradictions JOIN lessons ON id = lesson WHERE project = ?"
        if count := store.value(sql, project):
            text += f"{count} lessons contradict each other and are withheld. The user can run `learningctl review`.\n"
        return text, shown
    if call.event == "PreToolUse":
        from weline_py.learning.actions import lessons_against

        against = lessons_against(store, project, call.command[:4000], call.from_root(call.folder))
        return serving.lesson_section(_ADVICE_HEADING, map(Hit, against), room)
    wanted = serving.offered(project, settings.minimum_status)
    hits = serving.fitting(store, wanted, call.text("prompt"), (), settings.most_lessons)
    return serving.lesson_section(serving.LESSONS_HEADING, hits, room)


def _skills(call: Call, settings: HookSettings, room: int) -> tuple[str, list[str]]:
    root = call.origin.root
    if not (settings.most_skills and (shelves := project_shelves(root, settings.skill_folder))):
        return "", []
    from weline_py.skills.library import SKILLS_HEADING, open_library

    with open_library(Path(settings.data_dir), shelves, _WAIT_SECONDS) as library:
        skills = library.fitting(call.text("prompt"), settings.most_skills)
    return serving.section(SKILLS_HEADING, ((skill.id, skill.line(root)) for skill in skills), room)
