"""`resolve_skill`, `get_skill` and `skill_trial`: the skills that are installed, and the strategies on trial."""

import os
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from weline_py.errors import ErrorCode, WelineError
from weline_py.learning.records import Strategy
from weline_py.learning.service import outcomes
from weline_py.regions import guard_of
from weline_py.skills.frontmatter import text_of
from weline_py.skills.library import Skill
from weline_py.skills.locations import SkillLocation
from weline_py.skills.recommending import MOST, recommend
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.bundle_lessons import skill_fields
from weline_py.tools.memory.context import MemoryContext, Reply, memory_tool
from weline_py.tools.memory.fields import Text
from weline_py.tools.memory.reading import LessonArguments
from weline_py.words.markdown import code_span

_SHORTEST_HASH = 12


class ResolveArguments(InRepository):
    task: str = Field(min_length=1, max_length=200_000, description="What you are about to do, in English or Chinese.")
    path: str = Field("", max_length=4000, description="A file that the task concerns.")
    module: str = Field("", max_length=500, description="A module that the task concerns.")
    limit: int = Field(MOST, ge=1, le=20, description="The most skills to give. More than four are never given.")
    include_content: bool = Field(False, description="Add the text of the first skill.")


class SkillArguments(InRepository):
    skill_id: str = Field("", max_length=200, description="The skill's name.")
    path: str = Field("", max_length=4000, description="The path of its SKILL.md, in place of the name.")
    expected_hash: str = Field("", description="Refuse unless the file has this hash.")


class TrialArguments(InRepository):
    action: Literal["list", "begin", "complete"] = Field(
        description="Begin a trial, run its commands in this turn, then complete it."
    )
    experience_id: str = Field("", description="The id of the strategy to begin a trial of.")
    trial_id: str = Field("", description="The id of the trial to complete.")


class ContractArguments(LessonArguments):
    commands: ListOf[Text] = Field(
        [], max_length=20, description="The commands to run, in order. Default: those that were seen."
    )
    check: Text = Field(min_length=1, description="Another command, which passes only if they worked.")


def resolve_skill(context: MemoryContext, given: ResolveArguments) -> Reply:
    with context.library(*_module_locations(context, given.path, given.module)) as library:
        task = " ".join([given.task, given.module, given.path])
        chosen = recommend(context.learning, library, task, given.limit)
    context.learning.note_served([one.skill.id for one in chosen])
    lines = []
    for one in chosen:
        reasons = [*one.reasons, "EXPLORING: not tried here yet"] if one.explores else one.reasons
        lines.append(f"{one.skill.line(context.root)}\n  {'; '.join(reasons)}")
    listed = [
        skill_fields(one.skill, context.root)
        | {"score": round(one.score, 3), "reasons": list(one.reasons), "exploration": one.explores}
        for one in chosen
    ]
    if chosen and given.include_content:
        listed[0]["content"] = content = text_of(chosen[0].skill.path)
        lines += ["", content]
    return "\n".join(lines) or "No installed skill fits this task.", {"skills": listed}


def get_skill(context: MemoryContext, given: SkillArguments) -> Reply:
    skill = context.skill(given.skill_id) if given.skill_id else _at(context, given.path)
    sha256 = guard_of(Path(skill.path).read_bytes())
    wanted = given.expected_hash.lower().removeprefix("sha256:")
    if wanted and not (len(wanted) >= _SHORTEST_HASH and sha256.startswith(wanted)):
        raise WelineError(
            ErrorCode.SKILL_NOT_FOUND_OR_STALE,
            f"{skill.name} has the hash {sha256}. Ask again without the expected hash.",
        )
    context.learning.note_served([skill.id])
    content = text_of(skill.path)
    return f"## {skill.place(context.root)}\n{content}", skill_fields(skill, context.root) | {
        "content": content,
        "hash": f"sha256:{sha256}",
    }


def skill_trial(context: MemoryContext, given: TrialArguments) -> Reply:
    if given.action == "list":
        found = outcomes.list_strategies(context.learning)
        text = (
            "\n".join(map(_line, found))
            or "There is no strategy. One appears when a failure is fixed twice by the same commands."
        )
        return text, {"strategies": list(map(_fields, found))}
    if given.action == "complete":
        result, strategy = outcomes.complete_trial(context.learning, given.trial_id)
        return f"A verified {result}.\n{_line(strategy)}", {"result": result, "strategy": _fields(strategy)}
    trial_id, strategy = outcomes.begin_trial(context.learning, given.experience_id)
    order = ", then ".join(map(code_span, [*strategy.commands, strategy.check]))
    return f"Run {order}, each from the root. Then complete {trial_id}, in this turn.", {
        "trial_id": trial_id,
        "strategy": _fields(strategy),
    }


def set_contract(context: MemoryContext, given: ContractArguments) -> Reply:
    strategy = outcomes.set_contract(context.learning, given.experience_id, given.commands, given.check)
    return _line(strategy), {"strategy": _fields(strategy)}


def _module_locations(context: MemoryContext, path: str, module: str = "") -> list[SkillLocation]:
    """Each module on the way to a path may have skills of its own."""
    if module:
        from weline_py.doc_drift.modules import module_named

        index = context.toolbox.open(Path(context.root)).index
        index.refresh(context.toolbox.wait_for(context.caller))
        path = module_named(index, module).folder
    folders = Path(context.root, path, "x").parents if path or module else ()
    locations = (
        SkillLocation(str(folder / "doc/ai/skills"), "project", context.root)
        for folder in folders
        if folder.is_relative_to(context.root)
    )
    return [location for location in locations if os.path.isdir(location.folder)]


def _at(context: MemoryContext, path: str) -> Skill:
    with context.library(*_module_locations(context, path)) as library:
        wanted = os.path.normpath(os.path.join(context.root, os.path.expanduser(path)))
        found = [skill for skill in library.every_copy() if Path(wanted) in (Path(skill.path), Path(skill.path).parent)]
    if not found:
        raise WelineError(
            ErrorCode.SKILL_NOT_FOUND, "Give skill_id, or the path of an installed skill. resolve_skill has both."
        )
    return found[0]


def _line(one: Strategy) -> str:
    state = "it needs a contract from the user"
    if one.check:
        state = f"{one.stage}, {one.successes} verified successes"
    return f"- {one.lesson.rule} [{one.lesson.id}] ({state})"


def _fields(one: Strategy) -> dict[str, Any]:
    contract = {"commands": list(one.commands), "check": one.check or None}
    return {
        "experience_id": one.lesson.id,
        "rule": one.lesson.rule,
        "stage": one.stage,
        "successes": one.successes,
        **contract,
    }


RESOLVE = memory_tool(
    "resolve_skill",
    "Up to four installed skills for a task, of the project's and the user's, with reasons.",
    ResolveArguments,
    resolve_skill,
)
GET = memory_tool("get_skill", "The text of an installed skill.", SkillArguments, get_skill)
TRIAL = memory_tool(
    "skill_trial",
    "Try a strategy of several steps under the user's contract. Only what the hooks see in this turn counts.",
    TrialArguments,
    skill_trial,
    effect="changes",
)
CONTRACT = memory_tool(
    "set_contract",
    "Give a strategy its commands and an independent check.",
    ContractArguments,
    set_contract,
    effect="changes",
)
