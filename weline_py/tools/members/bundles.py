"""`get_edit_bundle` over several repositories: ask each, weigh them, share the budget, and join the answers."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from weline_py.change_review.task_intent import changes_meant_by
from weline_py.errors import ErrorCode, WelineError
from weline_py.index.database import is_damage
from weline_py.retrieval.continuation import Continuation
from weline_py.retrieval.overview import Overview
from weline_py.retrieval.request import size_of, size_of_lines
from weline_py.tools.bundle_lessons import BundleLessons, lessons_for
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.members.continuation import ending_of, ending_room
from weline_py.tools.members.fields import joined_fields
from weline_py.tools.members.group import Group, MemberRepository
from weline_py.tools.members.prefixing import Prefixer
from weline_py.tools.members.requests import Ask, asks_for
from weline_py.tools.members.sections import MemberSection
from weline_py.tools.members.sharing import share_room
from weline_py.tools.members.weighing import weights_of
from weline_py.tools.toolbox import Toolbox
from weline_py.words.phrases import listed

if TYPE_CHECKING:
    from weline_py.tools.bundle_arguments import BundleArguments

_log = logging.getLogger(__name__)
_INTERRUPTED = "An interrupted edit may have left files half changed. Call get_edit_status."
_NO_CHANGES = "Weline found no change of yours to show: give `changes` a commit or a range."
_LEAST_WEIGHT = 0.2  # Of the best member's. Below it, a member's ranked code is named but not shown.
_JUDGED_FILES = 3
_LISTED_FILES = 8
_MEMBERS_WITH_LESSONS = 3
_ATTEMPTS = 3


class GroupBundle:
    """One for each call."""

    def __init__(self, toolbox: Toolbox, caller: Caller, group: Group, arguments: "BundleArguments") -> None:
        self._caller = caller
        self._group = group
        self._arguments = arguments
        self._request = arguments.request(caller.reserved_bytes, caller.most_tokens)
        self._meant = None if arguments.changes else changes_meant_by(self._request.task)
        self.asks = asks_for(group, self._request, wants_diff=bool(arguments.changes or self._meant))
        self._advice = list(filter(None, map(group.advice_for, (*self._request.read, *self._request.paths))))[:3]
        self._remarks_first = list(group.remarks)
        if not self._request.cursor:
            self._remarks_first += self._advice
            if self._request.asks_to_rank or self._request.asks_for_occurrences:
                self._remarks_first += group.skipped_remarks()
        wait = toolbox.wait_for(caller)
        self._deadline = None if wait is None else time.monotonic() + wait

    def answer(self) -> Answer:
        request = self._request
        asked, failures = self._ask_all()
        if self._meant and not request.cursor and not any(section.review for section in asked):
            self.asks = asks_for(self._group, request, wants_diff=False)
            self._remarks_first.append(_NO_CHANGES)
            asked, failures = self._ask_all()
        if not asked:
            raise self._error_of(failures)
        sections = self._weighed([section for section in asked if section.has_content])
        likely = [section for section in sections if _is_worth_showing(section, sections[0])]
        carried = self._lessons_by_member(likely or asked)
        lessons = "".join(_lessons_text(member, own) for member, own in carried.items())
        remark_room = request.budget_bytes // 6 if sections else request.budget_bytes // 2
        remarks = self._remarks([section for section in asked if not section.has_content], failures, remark_room)
        room = request.budget_bytes - size_of_lines(remarks) - size_of(lessons)
        body, shown, overview, ending = self._fill(sections, likely, room)
        text = ("".join(f"{line}\n" for line in remarks) + body + lessons).lstrip("\n")
        text += "".join(Prefixer(section.member).text(section.bundle.explanation) for section in shown)

        def structured() -> dict[str, Any]:
            return joined_fields(self._group, request, text, asked, shown, remarks, overview, ending, carried)

        return Answer(text, structured)

    def _ask_all(self) -> tuple[list[MemberSection], dict[MemberRepository, WelineError]]:
        """A member that cannot answer, such as one without the named revision, is skipped unless all are."""
        sections = []
        failures = {}
        diff_failures = {}
        for ask in self.asks:
            self._caller.work_trees.append(ask.member.project.workspace.key)
            try:
                if section := self._section(ask):
                    sections.append(section)
            except WelineError as error:
                failures[ask.member] = Prefixer(ask.member).error(error)
                if ask.is_diff:
                    diff_failures[ask.member] = failures[ask.member]
        if diff_failures and not any(section.review for section in sections):
            raise self._error_of(diff_failures)
        return sections, failures

    def _error_of(self, failures: dict[MemberRepository, WelineError]) -> WelineError:
        if self._advice and all(error.code == ErrorCode.NOT_FOUND for error in failures.values()):
            return WelineError(ErrorCode.NOT_FOUND, "\n".join(self._advice))
        if not failures:
            advice = f"The repositories are: {self._group.names()}. Correct `paths`, or leave `cursor` out."
            return WelineError(ErrorCode.NOT_FOUND, f"The call leaves nothing to show in any repository. {advice}")
        first = next(iter(failures.values()))
        lines = _by_text({member: error.message for member, error in failures.items()})
        return WelineError(first.code, "\n".join(lines[:10]), retryable=first.retryable, details=first.details)

    def _section(self, ask: Ask) -> MemberSection | None:
        """None if only the task speaks of changes, and the member has none."""
        try:
            return self._retrieve(ask)
        except Exception as error:
            if not is_damage(error):
                raise
            _log.debug("The index is damaged, and is built again", exc_info=True)
        ask.member.project.index.database.discard()
        return self._retrieve(ask)

    def _retrieve(self, ask: Ask) -> MemberSection | None:
        project = ask.member.project
        progress = self._caller.progress
        wait = None if self._deadline is None else max(0.0, self._deadline - time.monotonic())
        warnings = [_INTERRUPTED] if project.has_unsettled_edit() else []
        if not ask.is_diff:
            bundle = project.retriever.bundle(ask.request, wait_seconds=wait, progress=progress, warnings=warnings)
            return MemberSection(ask.member, ask.request, bundle)
        from weline_py.tools.bundle_changes import review_changes

        review = review_changes(project, ask.request, self._meant, wait, progress, warnings)
        if not review:
            return None
        return MemberSection(ask.member, ask.request, review.bundle, review=review)

    def _weighed(self, sections: list[MemberSection]) -> list[MemberSection]:
        """The likeliest first. Without a task, those that define a symbol come before those that only use it."""
        ranked = [section for section in sections if section.bundle.overview.candidates]
        if not ranked:
            return sorted(sections, key=lambda one: all(part.reason != "definition" for part in one.bundle.regions))
        best_files = [
            (one.member.project.index, [found.path for found in one.bundle.overview.candidates[:_JUDGED_FILES]])
            for one in ranked
        ]
        weights = dict(zip((one.member for one in ranked), weights_of(self._request, best_files), strict=True))
        best = max(weights.values())
        weighed = [replace(section, weight=weights.get(section.member, best)) for section in sections]
        return sorted(weighed, key=lambda section: -section.weight)

    def _lessons_by_member(self, sections: list[MemberSection]) -> dict[MemberRepository, BundleLessons]:
        sections = list({section.member: section for section in sections}.values())[:_MEMBERS_WITH_LESSONS]
        carried = {}
        for section in sections:
            own = {"paths": list(section.request.paths), "read": list(section.request.read)}
            share = {"token_budget": self._request.token_budget // len(sections)}
            arguments = self._arguments.model_copy(update=own | share)
            carried[section.member] = lessons_for(section.member.project, self._caller, arguments)
        return carried

    def _remarks(
        self, empty: list[MemberSection], failures: dict[MemberRepository, WelineError], room: int
    ) -> list[str]:
        lines = list(self._remarks_first)
        lines += _by_text({member: f"skipped. {error.message}" for member, error in failures.items()})
        lines += _by_text({one.member: _bare_text(one) for one in empty if one.review})
        lines += _by_text({one.member: _bare_text(one) for one in empty if not one.review})
        kept: list[str] = []
        for line in lines:
            if size_of_lines([*kept, line]) <= room:
                kept.append(line)
        if len(kept) < len(lines):
            kept.append(f"{len(lines) - len(kept)} lines on other repositories need a larger token_budget.")
        return kept

    def _fill(
        self, sections: list[MemberSection], likely: list[MemberSection], room: int
    ) -> tuple[str, list[MemberSection], Overview, Continuation]:
        request = self._request
        overview_room = size_of(_overview(sections, []).text(request.budget_bytes // 16))
        kept_back = overview_room + ending_room(self._group, request, likely)
        for _ in range(_ATTEMPTS):
            shown = share_room(likely, room - kept_back, self._shrink)
            keys = {section.key for section in shown}
            hidden = [section for section in sections if section.key not in keys]
            overview = _overview(sections, shown)
            text = overview.text(overview_room) + "".join(section.text for section in shown)
            ending = ending_of(self._group, request, shown, hidden, min(room - size_of(text), room // 25 + kept_back))
            text += ending.text
            if size_of(text) <= room:
                break
            kept_back += size_of(text) - room + 40
        return text, shown, overview, ending

    def _shrink(self, section: MemberSection, size: int) -> MemberSection:
        request = section.request
        # The member keeps room for its own list of likely files and its own next call, which are not shown.
        if section.cursor:
            size += size_of(section.bundle.continuation.text.rpartition("Next: ")[2])
        smaller = replace(request, reserved_bytes=request.reserved_bytes + request.budget_bytes - max(size, 1))
        again = self._section(Ask(section.member, smaller, is_diff=section.review is not None))
        return replace(again or section, request=request)


def _is_worth_showing(section: MemberSection, best: MemberSection) -> bool:
    return not section.is_only_ranked or section.weight >= _LEAST_WEIGHT * best.weight


def _overview(sections: Sequence[MemberSection], shown: Sequence[MemberSection]) -> Overview:
    """One list of likely files. A file's chance is that of its member times its own there."""
    ranked = [section for section in sections if section.bundle.overview.candidates]
    if not ranked:
        return Overview()
    shown_paths = {(one.member, region.path) for one in shown for region in one.bundle.regions}
    candidates = [
        replace(
            found,
            path=section.member.prefix + found.path,
            chance=section.weight * found.chance,
            is_shown=(section.member, found.path) in shown_paths,
        )
        for section in ranked
        for found in section.bundle.overview.candidates
    ]
    candidates.sort(key=lambda found: -found.chance)
    return replace(
        ranked[0].bundle.overview,
        candidates=tuple(candidates[:_LISTED_FILES]),
        shown_chance=sum(section.weight * section.bundle.overview.shown_chance for section in shown),
        index_is_complete=all(section.bundle.status.complete for section in sections),
    )


def _bare_text(section: MemberSection) -> str:
    return Prefixer(section.member).text(section.bundle.text)


def _by_text(texts: dict[MemberRepository, str]) -> list[str]:
    """What several members say alike is said once."""
    names: dict[str, list[str]] = {}
    for member, text in texts.items():
        for line in text.splitlines():
            names.setdefault(line, []).append(member.name)
    return [f"In {listed(members, 6)}: {line}" for line, members in names.items() if line]


def _lessons_text(member: MemberRepository, carried: BundleLessons) -> str:
    if not carried.text:
        return ""
    return f"\n# For {member.name} only" + Prefixer(member).text(carried.text)
