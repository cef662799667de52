"""Whether what a document names is in the work tree now."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import islice

from weline_py.doc_drift.mentions import Mention
from weline_py.index import Definition, Index
from weline_py.languages.naming import folders_above
from weline_py.syntax.model import Symbol
from weline_py.syntax.sites.words import find_word
from weline_py.words.markdown import GENERATED_MARK
from weline_py.workspace.exclusions import excluded_by_path
from weline_py.workspace.modules import module_of
from weline_py.workspace.roles import is_auxiliary, kind_of

_MOST_FILES = 50
_MOST_SEARCHES = 20
_WORD = re.compile(rb"\w+")
_OF_THE_PAST = re.compile(
    r"(?i)(?:^|[/_.-])(?:change-?logs?|release[_-]?notes|upgrad\w+|migrating|migration[_-]guide|whats-?new|deprecat\w+"
    r"|design[_-]notes|archived?|adrs?|rfcs?|seps?|announce\w*)(?:[/_.-]|$)|(?:更新|变更|开发)(?:日志|记录)|归档"
    # As the name of a page these may be features, such as a task queue or a router's history.
    r"|(?:^|/)(?:releases|changes|news|migration|plans?|tasks|proposals?|blog)/"
    r"|(?-i:(?:^|/)(?:HISTORY|CHANGES|NEWS|RELEASES?|MIGRATION|TODO|PLAN|ROADMAP)\b)|(?:^|/)(?:news|changes)\.\w+$"
)
_BORROWED = re.compile(r"(?:^|/)(?:c?extern(?:al)?|_vendor|third[_-]?party)/")
_CONSTRUCTORS = ("__init__", "__construct", "constructor", "initialize")


def is_document(path: str) -> bool:
    return kind_of(path) in ("doc", "rule", "skill")


def is_changelog_or_plan(path: str) -> bool:
    """A changelog or a plan is right to name what is not there."""
    return bool(_OF_THE_PAST.search(path))


@lru_cache(maxsize=1 << 16)
def is_product(path: str) -> bool:
    return kind_of(path) == "code" and not (is_auxiliary(path) or excluded_by_path(path) or _BORROWED.search(path))


def _belongs_to(definition: Definition, owner: str) -> bool:
    """The owner may be a type, a file or a folder."""
    full_name = f"{definition.path}.{definition.symbol.qualified_name}"
    return owner in full_name and owner in re.split("[/.]", full_name)[:-1]


class CurrentCode:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.is_used = cache(self._is_used)
        self._meant = cache(self._find_meant)
        self._files_defining = cache(self._find_files_defining)
        self._symbols_in = cache(self._read_symbols)
        self._searches = Counter[str]()
        self._words_by_path: dict[str, frozenset[bytes]] = {}

    def text_of(self, document: str) -> str | None:
        """None for one that cannot be read, or that Weline generates."""
        data = self.index.read(document)
        if data is None:
            return None
        text = data.decode("utf-8-sig", "replace")
        return None if GENERATED_MARK in text else text

    def meant_by(self, mention: Mention) -> list[Definition]:
        """At most two, since callers ask only whether there is one or several. An owner narrows them."""
        return self._meant(mention.name, mention.owner)

    def _find_meant(self, name: str, owner: str) -> list[Definition]:
        if not owner:
            return list(islice(self._definitions(name), 2))
        owned = list(islice((one for one in self._definitions(name) if _belongs_to(one, owner)), 2))
        if owned or owner[0].isupper():
            return owned
        return self._meant(name, "")

    def is_defined(self, name: str) -> bool:
        return bool(self._meant(name, ""))

    def owner_of(self, mention: Mention) -> Definition | None:
        """The type of ours that it names as the owner."""
        if not mention.owner_type:
            return None
        return next(iter(self._meant(mention.owner_type, "")), None)

    def is_specific(self, mention: Mention) -> bool:
        """False for a plain word that the code still uses, since that may be a dependency's name."""
        return bool(mention.is_compound_name or self.owner_of(mention) or not self.is_used(mention.name))

    def called_by(self, mention: Mention) -> Definition | None:
        """The one function that it can mean; for a class that is called, its constructor."""
        looks_like_code = (
            mention.is_compound_name
            or mention.name[0].isupper()
            or (mention.is_marked and (mention.owner or mention.arguments is not None))
        )
        if not looks_like_code:
            return None
        meant = self.meant_by(mention)
        if len(meant) != 1 or not is_product(meant[0].path):
            return None
        if meant[0].symbol.kind in ("function", "method"):
            return meant[0]
        return self._constructor_of(meant[0]) if mention.arguments else None

    def _constructor_of(self, owner: Definition) -> Definition | None:
        constructors = [one for name in _CONSTRUCTORS for one in self._definitions_in(owner.path, name)]
        own = [one for one in constructors if one.symbol.parent == owner.position]
        return own[0] if len(own) == 1 else None

    def has_code_in(self, folder: str) -> bool:
        return folder in self._code_folders

    @cached_property
    def _code_folders(self) -> set[str]:
        code = filter(is_product, self.index.paths())
        return {folder for path in code for folder in folders_above(path)} - {""}

    def places_of(self, mention: Mention, document: str) -> list[str]:
        """The paths that it may mean."""
        folder = posixpath.dirname(document)
        bases = [folder]
        if mention.kind != "link":
            bases += [module_of(document, self.index.has).folder, ""]
        paths = (posixpath.normpath(posixpath.join(base, mention.text)).lstrip("/") for base in bases)
        return [path for path in dict.fromkeys(paths) if not path.startswith("..")]

    def path_of(self, mention: Mention, document: str) -> str | None:
        for place in self.places_of(mention, document):
            if place and os.path.lexists(self.index.workspace.root / place):
                return place
        if mention.kind == "link":
            return None
        tail = "/" + mention.text.lstrip("./")
        named = self.index.paths_named(tail.rpartition("/")[2])
        return next((path for path in named if f"/{path}".endswith(tail)), None)

    def _definitions(self, name: str) -> Iterator[Definition]:
        """An outline is read only when it is reached."""
        for path in self._files_defining(name):
            yield from self._definitions_in(path, name)

    def _find_files_defining(self, name: str) -> list[str]:
        paths = (path for path in self.index.files_defining(name) if not is_document(path))
        return list(islice(paths, _MOST_FILES))

    def _definitions_in(self, path: str, name: str) -> list[Definition]:
        symbols, positions = self._symbols_in(path)
        return [Definition(path, position, symbols[position]) for position in positions.get(name, ())]

    def _read_symbols(self, path: str) -> tuple[tuple[Symbol, ...], dict[str, list[int]]]:
        """The file's symbols, and their positions by name."""
        outline = self.index.outline(path)
        symbols = outline.symbols if outline else ()
        positions: dict[str, list[int]] = {}
        for position, symbol in enumerate(symbols):
            positions.setdefault(symbol.name, []).append(position)
        return symbols, positions

    def _is_used(self, name: str) -> bool:
        """Whether code or config has the word. In a test, it must be more than a word in a title."""
        if self._any_has_word(self.index.files_referring(name), name):
            return True
        holders = (path for path in self.index.files_with_word(name) if kind_of(path) != "test")
        return self._any_has_word(holders, name)

    def _any_has_word(self, paths: Iterable[str], name: str) -> bool:
        """The index ignores case, so the text decides. Small files are the quickest to ask."""
        code = sorted((path for path in paths if not is_document(path)), key=self._size_of)
        return any(self._has_word(path, name.encode()) for path in code)

    def _size_of(self, path: str) -> int:
        record = self.index.record(path)
        return record.size if record else 0

    def _has_word(self, path: str, word: bytes) -> bool:
        """A file that is asked about often is split into words once, which keeps the whole check linear."""
        if path not in self._words_by_path:
            data = self.index.content(path) or b""
            self._searches[path] += 1
            if self._searches[path] <= _MOST_SEARCHES:
                return bool(find_word(data, word))
            self._words_by_path[path] = frozenset(_WORD.findall(data))
        return word in self._words_by_path[path]
