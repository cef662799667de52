"""Names that new code uses without an import, and imports that nothing uses any more."""

import re
import threading
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache, cached
from rapidfuzz.distance import Prefix

from weline_py.editing.loose_ends.draft_files import DraftFiles, leftover_at
from weline_py.editing.loose_ends.report import LooseEnd
from weline_py.editing.loose_ends.revisions import FileRevision
from weline_py.graph import Graph
from weline_py.index.extraction import content_hash
from weline_py.languages.common.free_names import FreeNameRules, free_name_rules
from weline_py.languages.parsing import bare_code
from weline_py.regions import Source
from weline_py.syntax.literals import BareCode
from weline_py.syntax.model import Import

_BARE_WORD = re.compile(rb"(?<![\w.$\\\x80-\xff])(?<!->)(?<!::)[A-Za-z_]\w*+(?![\x80-\xff$])")
_INTERPOLATED = re.compile(rb"\{([A-Za-z_]\w*+)(?![\x80-\xff])")
_WORD_BYTE = re.compile(rb"[\w\x80-\xff]")
_MOST_WORDS = 400
_CACHED_WORDS = 100_000


class _Words(NamedTuple):
    in_order: list[str]  # Each once.
    in_start: frozenset[str]  # Any text with the same start has these too.


def new_words(revision: FileRevision) -> list[str]:
    """Those that the old file did not use as they are used now. This needs no index."""
    new = revision.new
    rules = free_name_rules(new.language) if new else None
    if new is None or rules is None:
        return []
    declared = _declared(new)
    dropped = _declared(revision.old_excerpt) - declared
    members = {symbol.name for symbol in new.outline.symbols}
    now = _words_now(revision, new, dropped)
    known = (now.in_start - dropped) | declared | members
    words = [word for word in now.in_order if word not in known and rules.may_need_import(word)]
    used_before = _used_before(revision, set(words) - dropped)
    return [word for word in words if word not in used_before][:_MOST_WORDS]


def _words_now(revision: FileRevision, new: Source, dropped: set[str]) -> _Words:
    """Of the unchanged functions, only those with a dropped name count. The start is what the old version has too."""
    old_text = revision.old.data
    new_text = new.data
    if revision.unchanged:
        old_text = revision.unchanged.old_excerpt(dropped)
        new_text = revision.unchanged.new_excerpt(dropped)
    if revision.old.language != new.language:
        return _words(new.language, new_text, 0)
    return _words(new.language, new_text, _shared_start(old_text, new_text))


def _used_before(revision: FileRevision, words: set[str]) -> set[str]:
    """Those of the words that the old version has in its code."""
    text = revision.old.data
    words = {word for word in words if word.encode() in text}
    if not words:
        return words
    if revision.unchanged:
        text = revision.unchanged.old_excerpt(words)
    return words.intersection(_words(revision.old.language, text, 0).in_order)


def undefined_names(
    graph: Graph, outcome: DraftFiles, source: Source, words: Collection[str], _seconds: float
) -> LooseEnd:
    places = []
    for line, word in graph.free_names(source.path, words, outcome.contents):
        places.append(replace(leftover_at(source, line), remark=word))
    return LooseEnd("undefined", source.path, tuple(places))


def unused_imports(revision: FileRevision) -> LooseEnd | None:
    new = revision.new
    rules = free_name_rules(new.language) if new else None
    if new is None or rules is None or new.path.endswith(rules.exporting_files):
        return None
    # The excerpt will do: the functions that it lacks are in the new version too, so their imports are still used.
    old = revision.old_excerpt
    old_names = {_local_name(old, item) for item in old.outline.imports}
    old_uses = _Uses(old, free_name_rules(old.language) or rules)
    new_uses = _Uses(new, rules)
    places = []
    for item in new.outline.imports:
        name = _local_name(new, item)
        if not name or name in rules.always_used:
            continue
        if (name in old_names and not _may_have_lost_a_use(revision, rules, name)) or new_uses.has(name):
            continue
        written = new.line_text(item.start_line)
        if rules.is_kept_on_purpose(item, written):
            continue
        is_new = name not in old_names and not rules.imports_work_unnamed and not rules.may_be_misnamed(item, written)
        if is_new or (name in old_names and old_uses.has(name)):
            lines = range(item.start_line, item.end_line + 1)
            line = next((line for line in lines if name in new.line_text(line)), item.start_line)
            places.append(replace(leftover_at(new, line), remark=name))
    return LooseEnd("unused", new.path, tuple(places)) if places else None


def _may_have_lost_a_use(revision: FileRevision, rules: FreeNameRules, name: str) -> bool:
    """A use is lost when a removed line spells the name."""
    # Where a name in a comment is no use, added lines can also end one, by putting it in a comment.
    if not rules.has_types_in_comments or revision.unchanged is None:
        return True
    return any(spelling.encode() in revision.removed_text for spelling in rules.spellings(name))


class _Uses:
    def __init__(self, source: Source, rules: FreeNameRules) -> None:
        self._rules = rules
        self._source = source
        named = [item for item in source.outline.imports if _local_name(source, item)]
        self._import_lines = {n for item in named for n in range(item.start_line, item.end_line + 1)}
        self._code: bytes | None = None

    def has(self, name: str) -> bool:
        """A string counts, as it may be an annotation or a list of exports."""
        source = self._source
        for spelling in self._rules.spellings(name):
            for offset in _offsets_of_word(source.data, spelling.encode()):
                if source.line_of(offset) not in self._import_lines and not self._is_in_comment(offset):
                    return True
        return False

    def _is_in_comment(self, offset: int) -> bool:
        if self._rules.has_types_in_comments:
            return False
        if self._code is None:
            self._code = bare_code(self._source.language, self._source.data).code
        return self._code[offset] == ord(" ")


def _offsets_of_word(data: bytes, word: bytes) -> Iterator[int]:
    """A pattern for each imported name would take longer to compile than to run."""
    offset = data.find(word)
    while offset >= 0:
        continues_a_word = offset > 0 and _WORD_BYTE.match(data, offset - 1)
        if not continues_a_word and not _WORD_BYTE.match(data, offset + len(word)):
            yield offset
        offset = data.find(word, offset + 1)


def _shared_start(old: bytes, new: bytes) -> int:
    """The length of the whole lines with which both begin."""
    return new.rfind(b"\n", 0, Prefix.similarity(old, new)) + 1


def _key_of_content(language: str, data: bytes, start_length: int) -> tuple[str, str, int]:
    return language, content_hash(data), start_length


@cached(LRUCache(_CACHED_WORDS, lambda words: len(words.in_order) + 1), key=_key_of_content, lock=threading.Lock())
def _words(language: str, data: bytes, start_length: int) -> _Words:
    bare = bare_code(language, data) if free_name_rules(language) else BareCode()
    if bare.unclosed:
        start_length = 0  # Another text with this start may close it, and so have other words there.
    in_start = _BARE_WORD.findall(bare.code, 0, start_length)
    words = in_start + _BARE_WORD.findall(bare.code, start_length) + _INTERPOLATED.findall(data)
    return _Words(list(map(bytes.decode, dict.fromkeys(words))), frozenset(map(bytes.decode, in_start)))


def _declared(source: Source) -> set[str]:
    imported = {_local_name(source, item) for item in source.outline.imports}
    return (
        imported
        | {source.outline.namespace}
        | {symbol.name for symbol in source.outline.symbols if symbol.parent is None}
    )


def _local_name(source: Source, item: Import) -> str:
    """Empty for an import that gives no one name."""
    if item.reexport:
        return ""
    if name := item.alias or item.name:
        return "" if name in ("*", "_", ".", "default", "self") else name
    rules = free_name_rules(source.language)
    return rules.module_name(item) if rules else ""
