"""`get_relevant_guidance`, `search_experiences`, `list_candidates` and `explain_experience`."""

from collections import Counter
from dataclasses import asdict
from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from weline_py.config.settings import Maturity
from weline_py.learning import lessons, reuse, serving
from weline_py.learning.records import MEMORY_TYPES, PENDING, SERVED, Category, Layer, MemoryType, Status, iso
from weline_py.learning.search import Filter, Hit, search
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.memory import views
from weline_py.tools.memory.desk import Desk, Reply, desk_tool
from weline_py.tools.memory.fields import Cursor, Id, Tag, moment_of
from weline_py.words.markdown import one_line


class GuidanceArguments(InRepository):
    task: str = Field(min_length=1, max_length=200_000, description="What you are about to do.")
    paths: ListOf[str] = Field([], max_length=200, description="The files that it concerns, if you know them.")
    languages: ListOf[Tag] = Field([], max_length=20, description="Leaves out the lessons for other languages.")
    max_items: int | None = Field(None, ge=1, le=20, description="1 to 20. Default 5.")
    token_budget: int | None = Field(None, ge=128, le=12_000, description="128 to 12000. Default 1800.")
    minimum_status: Maturity | None = Field(None, description="Default validated.")
    include_negative_paths: bool = Field(False, description="Add each lesson's two examples.")
    # The PHP program's. No lesson is bound to a branch or a version.
    branch: SkipJsonSchema[str] = ""
    versions: SkipJsonSchema[dict[str, str]] = Field({})


class PageArguments(InRepository):
    limit: int = Field(20, ge=1, le=100, description="1 to 100. Default 20.")
    cursor: Cursor = ""


class SearchArguments(PageArguments):
    query: str = Field("", max_length=20_000, description="English or Chinese words. Empty lists all.")
    types: ListOf[MemoryType] = Field([], description="Only these types.")
    tags: ListOf[Tag] = Field([], max_length=20, description="Only lessons with all these tags.")
    layer: Layer | None = Field(None, description="Default: both.")
    scope: Literal["project", "global", "all"] = Field("all", description="all is this project's and the global ones.")
    as_of: str = Field("", description="A date: what held then.")
    statuses: ListOf[Status] = Field([], description="Default: all but rejected and deprecated.")
    categories: ListOf[Category] = Field([], description="Finer than types.")
    paths: ListOf[str] = Field([], max_length=200, description="Leaves out the lessons for other paths.")


class LessonArguments(InRepository):
    experience_id: Id = Field(description="Such as exp-3f2a9c41d07b.")


def get_relevant_guidance(desk: Desk, given: GuidanceArguments) -> Reply:
    limits = desk.settings.retrieval
    wanted = serving.offered(desk.project, given.minimum_status or limits.minimum_status)
    hits = serving.fitting(desk.store, wanted, given.task, given.paths, given.max_items or limits.max_items)

    def fits_language(hit: Hit) -> bool:
        own = {language.casefold() for language in hit.lesson.languages}
        return not (own and given.languages) or not own.isdisjoint(given.languages)

    def line(hit: Hit) -> str:
        examples = _examples(hit) if given.include_negative_paths else []
        return "\n  ".join([views.hit_line(desk, hit), *examples])

    lines = ((hit.lesson.id, line(hit)) for hit in hits if fits_language(hit))
    text, shown = serving.section(serving.LESSONS_HEADING, lines, 4 * (given.token_budget or limits.token_budget))
    desk.note_served(shown)
    guidance = [views.hit_fields(desk, hit) for hit in hits if hit.lesson.id in shown]
    return text.rstrip() or "No validated lesson fits this task.", {
        "project_id": desk.project_id(),
        "guidance": guidance,
    }


def search_experiences(desk: Desk, given: SearchArguments) -> Reply:
    as_of = moment_of(given.as_of, "as_of")
    categories = [*given.categories, *(category for name in given.types for category in MEMORY_TYPES[name])]
    statuses = given.statuses or (SERVED if as_of else (*SERVED, *PENDING))
    layers = [given.layer] if given.layer else []
    wanted = Filter(desk.project, given.scope, statuses, layers, categories, tags=given.tags, as_of=as_of)
    hits, more = _page(desk, given.query, wanted, given)
    hits = [hit for hit in hits if serving.applies_to(hit.lesson, given.paths)]
    if given.query.strip() and not as_of:
        desk.note_served([hit.lesson.id for hit in hits if hit.lesson.status in SERVED])
    lines = [views.hit_line(desk, hit) for hit in hits] or ["No lesson matches."]
    fields = {"experiences": [views.hit_fields(desk, hit) for hit in hits], "next_cursor": more or None}
    return "\n".join([*lines, *[f"There are more, at cursor {more}."] * bool(more)]), fields


def list_candidates(desk: Desk, given: PageArguments) -> Reply:
    hits, more = _page(desk, "", Filter(desk.project, statuses=PENDING), given)
    lines = [f"{views.hit_line(desk, hit)}\n  {hit.lesson.waits_for}".rstrip() for hit in hits] or [
        "Nothing waits for review."
    ]
    fields = {"candidates": [views.experience(desk, hit.lesson) for hit in hits], "next_cursor": more or None}
    return "\n".join([*lines, *[f"There are more, at cursor {more}."] * bool(more)]), fields


def explain_experience(desk: Desk, given: LessonArguments) -> Reply:
    lesson = desk.lesson(given.experience_id)
    cited, opponents = views.visible_evidence(desk, lesson), desk.verdicts.opponents(lesson)
    history = lessons.history(desk.store, lesson.id)
    uses = reuse.uses_of(desk.store, lesson.id, lesson.project if desk.actor.is_person else desk.project)
    stages = Counter(use.stage for use in uses)
    links = {"Supersedes": lesson.supersedes, "Superseded by": lesson.superseded_by, "Waits": lesson.waits_for}
    period = "from " + " until ".join(iso(at)[:10] for at in (lesson.valid_from, lesson.valid_until) if at)
    lines = [
        views.hit_line(desk, Hit(lesson)).removeprefix("- "),
        f"{lesson.kind}, {lesson.category}; confidence {lesson.confidence:g}; {period}.",
        *_examples(Hit(lesson)),
        *(f"{name}: {value}" for name, value in links.items() if value),
        *(f"Contradicts: {serving.line_of(other).removeprefix('- ')}" for other in opponents),
        f"Shown {stages['shown']} times, with {stages['applied']} outcomes claimed and {stages['verified']} verified.",
        f"Evidence ({len(cited)}):",
        *(f"- {views.evidence_line(one)}" for one in cited[-20:]),
        "History:",
        *(
            one_line(f"- {iso(one.lesson.updated_at)[:16]} {one.lesson.status}, by {one.actor}: {one.reason}")
            for one in history
        ),
    ]
    return "\n".join(lines), {
        "experience": views.experience(desk, lesson),
        "evidence": list(map(views.evidence_fields, cited)),
        "contradictions": [other.id for other in opponents],
        "feedback": [asdict(use) | {"at": iso(use.at)} for use in uses if use.stage != "shown"],
        "history": [
            {"version": one.lesson.version, "status": one.lesson.status, "at": iso(one.lesson.updated_at)}
            | {"actor": one.actor, "reason": one.reason}
            for one in history
        ],
    }


def _examples(hit: Hit) -> list[str]:
    examples = {"Do": hit.lesson.positive_example, "Not": hit.lesson.negative_example}
    return [f"{name}: {one_line(text)}" for name, text in examples.items() if text]


def _page(desk: Desk, query: str, wanted: Filter, given: PageArguments) -> tuple[list[Hit], str]:
    offset = int(given.cursor or 0)
    hits = search(desk.store, query, wanted, given.limit + 1, offset)
    return hits[: given.limit], str(offset + given.limit) if hits[given.limit :] else ""


GUIDANCE = desk_tool(
    "get_relevant_guidance",
    "The validated lessons that fit a task, those with a verified reuse first, with who learned and reused them.",
    GuidanceArguments,
    get_relevant_guidance,
)
SEARCH = desk_tool(
    "search_experiences",
    "Search what was learned or recorded here. Candidates and contested lessons are marked so.",
    SearchArguments,
    search_experiences,
)
CANDIDATES = desk_tool("list_candidates", "The lessons that wait for review, and why.", PageArguments, list_candidates)
EXPLAIN = desk_tool(
    "explain_experience",
    "A lesson with its evidence, agent, history and reuse.",
    LessonArguments,
    explain_experience,
    anywhere=True,
)
