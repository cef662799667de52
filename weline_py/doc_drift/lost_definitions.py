"""Where the history last defined the names that the code no longer has."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from weline_py.doc_drift.changed_code import without_unchanged_functions
from weline_py.doc_drift.current_code import CurrentCode
from weline_py.doc_drift.git_history import definitions_in
from weline_py.doc_drift.mentions import Mention
from weline_py.index import Definition
from weline_py.languages import language_of, part
from weline_py.words.terms import words_of
from weline_py.workspace.exclusions import excluded_by_content
from weline_py.workspace.old_versions import Replaced


class Lost(NamedTuple):
    version: Replaced
    definition: Definition


class LostDefinitions:
    """Reads the old versions once, newest first, and parses only those that may settle a mention."""

    def __init__(
        self, code: CurrentCode, mentions: Iterable[Mention], old_code: Iterable[tuple[Replaced, bytes]]
    ) -> None:
        self._code = code
        self._found: dict[tuple[str, str], Lost] = {}
        # By name, and then by the type that owns it.
        self._sought: defaultdict[bytes, dict[bytes, Mention]] = defaultdict(dict)
        for mention in mentions:
            if mention.kind == "symbol" and not mention.is_historical and not code.meant_by(mention):
                self._sought[mention.name.encode()][mention.owner_type.encode()] = mention
        if self._sought:
            self._search(old_code)

    def of(self, mention: Mention) -> Lost | None:
        lost = self._found.get((mention.owner_type, mention.name))
        if lost and self._code.is_specific(mention):
            return lost
        return None

    def _search(self, old_code: Iterable[tuple[Replaced, bytes]]) -> None:
        names = set(self._sought)
        # A name that a file only used is not looked for in its older versions.
        seen: defaultdict[str, set[bytes]] = defaultdict(set)
        for version, data in old_code:
            words = words_of(data)
            held = names.intersection(words) - seen[version.path]
            seen[version.path] |= held
            if not held:
                continue
            mentions = self._spelled_in(version.path, _words_of_symbols(version.path, data, words), held)
            if not mentions or excluded_by_content(version.path, data, asked_for=False):
                continue
            if self._changed_part_may_define(version.path, data, mentions):
                self._settle(mentions, version, data)

    def _spelled_in(self, path: str, words: set[bytes], names: set[bytes]) -> list[Mention]:
        """The mentions whose name is among the words, and whose owner is there too or in the path."""
        owners = {b"", *words, *re.split(rb"[/.]", path.encode())}
        mentions = []
        for name in names & words:
            by_owner = self._sought[name]
            mentions += [by_owner[owner] for owner in by_owner if owner in owners]
        return mentions

    def _changed_part_may_define(self, path: str, data: bytes, mentions: list[Mention]) -> bool:
        """It only rules a version out. What is reported comes from a parse of the whole."""
        changed = without_unchanged_functions(self._code.index, path, data, {one.name for one in mentions})
        words = set(words_of(changed))
        left = [one for one in mentions if one.name.encode() in words]
        # `is_specific` searches the code for a plain word, so those are asked about last.
        left.sort(key=lambda one: not one.is_compound_name)
        if not any(map(self._code.is_specific, left)):
            return False
        if 2 * len(changed) > len(data):  # Two parses would save little.
            return True
        defined = {one.symbol.name for one in definitions_in(path, changed)}
        return any(one.name in defined for one in left)

    def _settle(self, mentions: list[Mention], version: Replaced, data: bytes) -> None:
        by_name = defaultdict(list)
        for definition in definitions_in(version.path, data):
            by_name[definition.symbol.name].append(definition)
        for mention in mentions:
            for definition in by_name[mention.name]:
                if mention.may_mean(version.path, definition.symbol.qualified_name):
                    self._found[mention.owner_type, mention.name] = Lost(version, definition)
                    del self._sought[mention.name.encode()][mention.owner_type.encode()]
                    break


def _words_of_symbols(path: str, data: bytes, all_words: list[bytes]) -> set[bytes]:
    """A superset of the words in the names of its symbols."""
    module = part(language_of(path, data), "declared_words")
    if module is None:
        return set(all_words)
    declared: set[bytes] = module.declared_words(data)
    return declared
