"""Judge one mention. Stale is said only on proof; a doubt is suspect."""

import os
import posixpath
import re
from collections.abc import Mapping

from weline_py.index import Definition
from weline_py.knowledge.earlier import Earlier
from weline_py.knowledge.mentions import Mention
from weline_py.knowledge.parameters import Parameters
from weline_py.knowledge.present import Present, is_product
from weline_py.knowledge.ratings import Finding, State
from weline_py.syntax.languages import CODE_LANGUAGES, language_of
from weline_py.workspace.modules import module_of
from weline_py.workspace.past import Replaced
from weline_py.workspace.roles import kind_of

_VERSIONS_COMPARED = 6
# A link without one of these may be a page of a site, or a cross-reference.
_FILE_ENDING = re.compile(
    r"\.(?:mdx?|rst|txt|pdf|png|jpe?g|gif|svg|json|ya?ml|toml|xml|sql|sh|py|[cm]?[jt]sx?|vue|php|go|rs|java|kt|rb|cs|[ch]|cpp)$"
)


class Judge:
    def __init__(self, present: Present, texts: Mapping[str, str | None], mentions: list[Mention]) -> None:
        self._present, self._texts, self._earlier = present, texts, Earlier(present.index)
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
        is_specific = mention.is_telling or self._owner_is_ours(mention) or not self._present.is_used(mention.name)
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
            is_odd = mention.is_marked and self._owner_is_ours(mention) and not present.is_used(mention.name)
            path = present.definitions(owner)[0].path if is_odd else ""
            return (
                Finding(mention.line, "suspect", mention.text, f"is not in {owner}, nor anywhere in the code", path)
                if is_odd
                else None
            )
        (version, was), text = lost[0], self._texts[document] or ""
        if (
            re.search(rf"\b(?:def|function|func|fn|class|const|let|var|interface) {mention.name}\b", text)
            and not mention.is_marked
        ):
            return None  # It is an example's own.
        home = module_of(document, present.index.has).folder
        is_near = mention.is_marked or was.path.startswith(f"{home}/") or not present.has_code_in(home)
        # A name that is still used may be inherited now, or come from a dependency.
        is_recent = version.age < self._earlier.age_of(document) and not present.definitions(mention.name)
        is_sure = not present.is_used(mention.name) or (is_recent and version.age <= 0)
        is_sure &= is_near and self._earlier.had_line(document, text.split("\n")[mention.line - 1], version.age)
        is_plain = not (mention.is_telling or mention.parts[1:] or mention.arguments is not None or is_recent)
        state: State = "stale" if is_sure and not is_plain else "suspect"
        return Finding(mention.line, state, mention.text, f"is gone from {was.path}{_since(version)}", was.path)

    def _lost_path(self, mention: Mention, document: str) -> Finding | None:
        places, root = self._present.places_of(mention, document), self._present.index.workspace.root
        for place in places:
            if version := self._earlier.last_of(place):
                # A manual also names the folders and config files of its readers' projects.
                is_source = language_of(version.path, b"") in CODE_LANGUAGES and kind_of(version.path) != "config"
                is_specific = is_source and "/" in mention.text.strip("./")
                line = (self._texts[document] or "").split("\n")[mention.line - 1]
                is_sure = (is_specific or version.age <= 0) and self._earlier.had_line(document, line, version.age)
                state: State = "stale" if is_sure or mention.kind == "link" else "suspect"
                return Finding(mention.line, state, mention.text, f"is gone{_since(version)}", place)
        is_file = bool(_FILE_ENDING.search(mention.text))
        if mention.kind == "link" and places and is_file and not mention.text.startswith("/"):
            return Finding(mention.line, "stale", mention.text, "is a link to no file", places[0])
        near = [place for place in places if "/" in place and os.path.isdir(root / posixpath.dirname(place))]
        is_odd = near and is_file and mention.is_marked and "/" in mention.text
        return Finding(mention.line, "suspect", mention.text, "does not exist", near[0]) if is_odd else None

    def _resigned(self, mention: Mention, now: Definition, document: str) -> Finding | None:
        versions, given, current = self._earlier.by_path.get(now.path, []), mention.arguments or "", Parameters.of(now)
        # The oldest version that was replaced after the document's last change is the one that it describes.
        described = [version for version in versions if version.age < self._earlier.age_of(document)][-1:]
        if current.are_spelled_by(given) or not current.is_whole:
            return None
        for version in dict.fromkeys([*described, *(versions[:_VERSIONS_COMPARED] if given else ())]):
            same = [
                one
                for one in self._earlier.definitions_in(version)
                if one.symbol.qualified_name == now.symbol.qualified_name
            ]
            if len(same) == 1 and (old := Parameters.of(same[0])).is_whole and old.names != current.names:
                is_longer = current.names[: len(old.names)] == old.names
                is_stale = (old.are_spelled_by(given) and (mention.is_marked or not is_longer)) or (
                    old.take(given) and not current.take(given)
                )
                # Only in Python is the name of a parameter commonly part of a call.
                is_stale &= len(old.names) != len(current.names) or now.path.endswith(".py")
                if is_stale or (version in described and mention.is_marked):
                    reason = f"has a new signature: {now.symbol.signature}"
                    return Finding(mention.line, "stale" if is_stale else "suspect", mention.text, reason, now.path)
        return None


def _since(version: Replaced) -> str:
    return f", since commit {version.commit}" if version.commit else ", by a change that is not committed"
