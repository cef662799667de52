"""One member's part of a bundle, with its folder before each path."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from weline_py.regions import render_regions
from weline_py.regions.region import printable_path
from weline_py.retrieval.bundle import Bundle
from weline_py.retrieval.continuation import Continuation
from weline_py.retrieval.request import BundleRequest, size_of
from weline_py.tools.members.group import MemberRepository
from weline_py.tools.members.prefixing import Prefixer
from weline_py.tools.members.requests import MemberCursor

if TYPE_CHECKING:
    from weline_py.tools.bundle_changes import Reviewed


@dataclass(frozen=True)
class MemberSection:
    member: MemberRepository
    request: BundleRequest
    bundle: Bundle
    weight: float = 1.0
    review: "Reviewed | None" = None  # For a diff.

    @property
    def key(self) -> tuple[MemberRepository, bool]:
        return self.member, self.review is not None

    @cached_property
    def text(self) -> str:
        """The section's text, without the likely files and the next call, which all members share."""
        heading = f"\n# Repository {printable_path(self.member.name)}\n"
        prefixer = Prefixer(self.member)
        if self.review:
            gone = [file["path"] for file in self.review.fields["changes"]["files"]]
            diff = self.review.text.removesuffix(self.bundle.continuation.text.lstrip("\n"))
            return heading + Prefixer(self.member, gone).text(diff)
        bundle = replace(self.bundle, head=self._head, continuation=Continuation(), explanation="")
        code = render_regions(bundle.regions)
        before = bundle.text
        after = ""
        if code:
            before, _, after = bundle.text.partition(code.lstrip("\n"))
        regions = [region._replace(path=prefixer.path(region.path)) for region in bundle.regions]
        body = prefixer.text(before) + render_regions(regions).lstrip("\n") + prefixer.text(after)
        return heading + body

    @property
    def size(self) -> int:
        return size_of(self.text)

    @property
    def has_content(self) -> bool:
        if self.review:
            return bool(self.review.fields["changes"]["files"])
        bare = Bundle(self.bundle.status, self.bundle.warnings, self.bundle.summary)
        return self.bundle.text != bare.text

    @property
    def is_only_ranked(self) -> bool:
        """Nothing in it was asked for by name, so it may be left out."""
        bundle = self.bundle
        if not bundle.overview.candidates or self.cursor:
            return False
        return all(region.reason == "ranked" for region in bundle.regions)

    @property
    def cursor(self) -> str:
        return str(self.bundle.continuation.arguments.get("cursor", ""))

    @property
    def is_stuck(self) -> bool:
        """Nothing fitted, and the member asks for a larger budget."""
        asked = self.bundle.continuation.arguments.get("token_budget", self.request.token_budget)
        has_largest_budget = self.request.token_budget == self.request.most_tokens
        has_nothing = not (self.bundle.regions or self.review) and has_largest_budget
        return bool(self.cursor) and (asked != self.request.token_budget or has_nothing)

    @property
    def skips_a_hunk(self) -> bool:
        """A review names a hunk that is too long for its page, and goes past it."""
        return self.review is not None and "need a larger token_budget\n" in self.review.text

    def next_position(self) -> MemberCursor:
        arguments = self.bundle.continuation.arguments
        if self.review:
            return MemberCursor(self.member, self.cursor, is_diff=True)
        return MemberCursor(self.member, self.cursor, "task" in arguments or "hints" in arguments)

    def same_position(self) -> MemberCursor:
        """The cursor that asks for this section again, because it found no room."""
        request = self.request
        if self.review:
            return MemberCursor(self.member, request.cursor, is_diff=True)
        return MemberCursor(
            self.member, request.cursor, request.asks_to_rank and bool(request.paths or request.outline)
        )

    def likely_places(self, *, is_shown: bool) -> list[str]:
        """What the ranking would show next, as `read` takes it."""
        prefixer = Prefixer(self.member)
        if is_shown:
            if self.cursor:
                return []
            return list(map(prefixer.path, self.bundle.continuation.paths))
        spans: dict[str, list[str]] = {}
        for region in self.bundle.regions:
            if region.reason == "ranked":
                spans.setdefault(region.path, []).append(f"{region.start_line}-{region.end_line}")
        return [f"{prefixer.path(path)}:{','.join(lines)}" for path, lines in spans.items()]

    @property
    def _head(self) -> str:
        overview = self.bundle.overview
        if not overview.candidates:
            return self.bundle.head
        listed = {f"{overview.verdict}\n", f"{overview.verdict} Likely files:\n"}
        listed.update(candidate.text() for candidate in overview.candidates)
        return "".join(line for line in self.bundle.head.splitlines(keepends=True) if line not in listed)
