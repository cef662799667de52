"""Rate documents against the code. Stale is said only on proof; a doubt is suspect."""

import os
import posixpath
import re
from dataclasses import dataclass
from typing import Literal

from weline_py.index import Definition, Index
from weline_py.knowledge.earlier import Earlier
from weline_py.knowledge.mentions import Mention, mentions_in
from weline_py.knowledge.parameters import Parameters
from weline_py.knowledge.present import Present, is_product, tells_of_another_time
from weline_py.workspace.folders import ignored_among
from weline_py.workspace.past import Replaced

State = Literal["conflict", "stale", "suspect", "fresh", "unknown"]
STATES: tuple[State, ...] = ("conflict", "stale", "suspect", "fresh", "unknown")
_CONFLICT = re.compile(r"(?m)^<{7} .*\n(?:(?!<{7} ).*\n)*?={7}\r?\n(?:(?!<{7} ).*\n)*?>{7} ")
_VERSIONS_COMPARED = 6


@dataclass(frozen=True)
class Finding:
    line: int
    state: State
    subject: str
    reason: str = ""
    code_path: str = ""  # The file that it is, or was, about.


@dataclass(frozen=True)
class Rating:
    path: str
    findings: tuple[Finding, ...] = ()  # One for each mention that could be checked.
    note: str = ""

    @property
    def state(self) -> State:
        return min((finding.state for finding in self.findings), key=STATES.index, default="unknown")

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.state != "fresh"]


def rate(index: Index, documents: list[str]) -> list[Rating]:
    present = Present(index)
    texts = {path: None if tells_of_another_time(path) else present.text_of(path) for path in documents}
    mentions = {path: list(mentions_in(text)) for path, text in texts.items() if text}
    judge, ratings = _Judge(present, [one for some in mentions.values() for one in some]), []
    for path, text in texts.items():
        found = (judge.of(mention, path) for mention in mentions.get(path, ()))
        findings = {(one.line, one.subject): one for one in found if one}
        # Markers in a fence are an example of a conflict.
        if text and (clash := _CONFLICT.search(text)) and not text.count("```", 0, clash.start()) % 2:
            findings[0, ""] = Finding(
                text.count("\n", 0, clash.start()) + 1, "conflict", "<<<<<<<", "is an unresolved merge"
            )
        note = (
            "It tells of another time."
            if tells_of_another_time(path)
            else "It is generated, or cannot be read."
            if text is None
            else ""
        )
        ratings.append(Rating(path, tuple(sorted(findings.values(), key=lambda one: one.line)), note))
    missing = {one.code_path for rating in ratings for one in rating.faults if one.code_path}
    built = ignored_among(index.workspace.root, missing)  # A document may name what a build makes.
    return [Rating(one.path, tuple(f for f in one.findings if f.code_path not in built), one.note) for one in ratings]


class _Judge:
    def __init__(self, present: Present, mentions: list[Mention]) -> None:
        self._present, self._earlier = present, Earlier(present.index)
        symbols = (one for one in mentions if one.kind == "symbol" and not one.is_historical)
        self._lost = self._earlier.last_definitions({one.name for one in symbols if self._may_be_gone(one)})

    def of(self, mention: Mention, document: str) -> Finding | None:
        """None when nothing is known of it."""
        if mention.kind != "symbol":
            found = self._present.path_of(mention, document)
            fresh = Finding(mention.line, "fresh", mention.text, code_path=found or "")
            return fresh if found is not None else None if mention.is_historical else self._lost_path(mention, document)
        if not (meant := self._present.meant_by(mention)):
            return None if mention.is_historical else self._lost_symbol(mention, document)
        is_specific = (
            mention.is_telling or bool(mention.parts[1:]) or mention.arguments is not None or mention.name[0].isupper()
        )
        is_function = not meant[1:] and meant[0].symbol.kind in ("function", "method") and is_product(meant[0].path)
        changed = (
            self._resigned(mention, meant[0], document)
            if is_function and is_specific and not mention.is_historical
            else None
        )
        return changed or (
            Finding(mention.line, "fresh", mention.text, code_path=meant[0].path)
            if not meant[1:]
            else Finding(mention.line, "fresh", mention.text)
        )

    def _may_be_gone(self, mention: Mention) -> bool:
        is_specific = mention.is_telling or self._owner_is_ours(mention) or not self._present.holders(mention.name)
        return not self._present.meant_by(mention) and is_specific

    def _owner_is_ours(self, mention: Mention) -> bool:
        owner = "".join(mention.parts[-2:-1])
        return owner[:1].isupper() and bool(self._present.definitions(owner))

    def _lost_symbol(self, mention: Mention, document: str) -> Finding | None:
        owner, present = "".join(mention.parts[-2:-1]), self._present
        lost = self._lost.get(mention.name, []) if self._may_be_gone(mention) else []
        lost = [
            pair
            for pair in lost
            if not owner[:1].isupper() or owner in re.split("[/.]", f"{pair[1].path}.{pair[1].symbol.qualified_name}")
        ]
        if not lost:
            is_odd = mention.is_marked and self._owner_is_ours(mention) and not present.holders(mention.name)
            path = present.definitions(owner)[0].path if is_odd else ""
            return (
                Finding(mention.line, "suspect", mention.text, f"is not in {owner}, nor anywhere in the code", path)
                if is_odd
                else None
            )
        version, was = lost[0]
        # A name that the code still has may be inherited now, or come from a dependency.
        is_recent = version.age <= self._earlier.age_of(document) and not present.definitions(mention.name)
        is_sure = not present.holders(mention.name) or (is_recent and version.age < 0)
        is_plain = not (mention.is_telling or mention.parts[1:] or mention.arguments is not None or is_recent)
        state: State = "stale" if is_sure and not is_plain else "suspect"
        return Finding(mention.line, state, mention.text, f"is gone from {was.path}{_since(version)}", was.path)

    def _lost_path(self, mention: Mention, document: str) -> Finding | None:
        places, root = self._present.places_of(mention, document), self._present.index.workspace.root
        for place in places:
            if version := self._earlier.last_of(place):
                is_sure = (
                    mention.kind == "link"
                    or "/" in mention.text.strip("/")
                    or version.age <= self._earlier.age_of(document)
                )
                return Finding(
                    mention.line, "stale" if is_sure else "suspect", mention.text, f"is gone{_since(version)}", place
                )
        is_file = bool(re.search(r"\.(?!html?$)[A-Za-z]\w*$", mention.text))
        if mention.kind == "link" and places and is_file and not mention.text.startswith("/"):
            return Finding(mention.line, "stale", mention.text, "is a link to no file", places[0])
        near = [place for place in places if "/" in place and os.path.isdir(root / posixpath.dirname(place))]
        is_odd = near and is_file and mention.is_marked and "/" in mention.text
        return Finding(mention.line, "suspect", mention.text, "does not exist", near[0]) if is_odd else None

    def _resigned(self, mention: Mention, now: Definition, document: str) -> Finding | None:
        versions, given, current = self._earlier.by_path.get(now.path, []), mention.arguments or "", Parameters.of(now)
        # The oldest version that was replaced after the document's last change is the one that it describes.
        described = [version for version in versions if version.age < self._earlier.age_of(document)][-1:]
        if current.are_spelled_by(given):
            return None
        for version in dict.fromkeys([*described, *(versions[:_VERSIONS_COMPARED] if given else ())]):
            same = [
                one
                for one in self._earlier.definitions_in(version)
                if one.symbol.qualified_name == now.symbol.qualified_name
            ]
            if len(same) == 1 and (old := Parameters.of(same[0])).names != current.names:
                is_longer = current.names[: len(old.names)] == old.names
                is_stale = (old.are_spelled_by(given) and (mention.is_marked or not is_longer)) or (
                    old.take(given) and not current.take(given)
                )
                if is_stale or (version in described and mention.is_marked):
                    reason = f"has a new signature: {now.symbol.signature}"
                    return Finding(mention.line, "stale" if is_stale else "suspect", mention.text, reason, now.path)
        return None


def _since(version: Replaced) -> str:
    return f", since commit {version.commit}" if version.commit else ", by a change that is not committed"
