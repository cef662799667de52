"""Judge one mention. Stale is said only on proof; a doubt is suspect."""

import os
import posixpath
import re
from collections.abc import Mapping

from weline_py.doc_drift.current_code import CurrentCode
from weline_py.doc_drift.git_history import GitHistory
from weline_py.doc_drift.lost_definitions import LostDefinitions
from weline_py.doc_drift.mentions import Mention
from weline_py.doc_drift.parameters import SignatureParameters
from weline_py.doc_drift.ratings import DriftFinding, State
from weline_py.index import Definition
from weline_py.languages import is_program, language_of
from weline_py.workspace.modules import module_of
from weline_py.workspace.old_versions import Replaced
from weline_py.workspace.roles import kind_of

_VERSIONS_COMPARED = 6
# A link without one of these may be a page of a site, or a cross-reference.
_FILE_ENDING = re.compile(
    r"\.(?:mdx?|rst|txt|pdf|png|jpe?g|gif|svg|json|ya?ml|toml|xml|sql|sh|py|[cm]?[jt]sx?|vue|php|go|rs|java|kt|rb|cs"
    r"|[ch]|cpp)$"
)


class MentionClassifier:
    def __init__(self, code: CurrentCode, history: GitHistory, lost: LostDefinitions, texts: Mapping[str, str]) -> None:
        self._code = code
        self._history = history
        self._lost = lost
        self._texts = texts

    def of(self, mention: Mention, document: str) -> DriftFinding | None:
        """None when nothing is known of it."""
        if mention.kind == "symbol":
            return self._of_symbol(mention, document)
        path = self._code.path_of(mention, document)
        if path is not None:
            return mention.found("fresh", "", path)
        if mention.is_historical:
            return None
        return self._lost_path(mention, document)

    def _of_symbol(self, mention: Mention, document: str) -> DriftFinding | None:
        meant = self._code.meant_by(mention)
        if not mention.is_historical:
            if not meant:
                return self._lost_symbol(mention, document)
            function = self._code.called_by(mention)
            if function:
                changed = self._signature_changed(mention, function, document)
                if changed:
                    return changed
        if not (meant and (mention.is_marked or mention.is_compound_name)):
            return None
        code_path = meant[0].path if len(meant) == 1 else ""
        return mention.found("fresh", "", code_path)

    def _lost_symbol(self, mention: Mention, document: str) -> DriftFinding | None:
        code = self._code
        name = mention.name
        lost = self._lost.of(mention)
        if lost is None:
            return self._missing_member(mention)
        if mention.is_defined_in(self._texts[document]):
            return None
        version, was = lost
        home = module_of(document, code.index.has).folder
        is_near = mention.is_marked or was.path.startswith(f"{home}/") or not code.has_code_in(home)
        is_recent = version.age < self._history.age_of(document) and not code.is_defined(name)
        # A name that is still used may be inherited now, or come from a dependency. Unless it has only just gone.
        is_unused = not code.is_used(name) or (is_recent and version.age <= 0)
        is_plain = not (mention.is_compound_name or mention.owner or mention.arguments is not None or is_recent)
        # A field may live on in a type of a dependency, or in data, where no code names it.
        is_plain |= was.symbol.kind == "property" and not is_recent
        is_sure = is_near and is_unused and not is_plain and self._history.had(document, name, version.age)
        return mention.found(_state(is_sure), f"is gone from {was.path}{_since(version)}", was.path)

    def _missing_member(self, mention: Mention) -> DriftFinding | None:
        """A name that the history does not know, given as a member of one of the project's types."""
        if not mention.is_marked:
            return None
        owner = self._code.owner_of(mention)
        if owner is None or self._code.is_used(mention.name):
            return None
        return mention.found("suspect", f"is not in {mention.owner}, nor anywhere in the code", owner.path)

    def _lost_path(self, mention: Mention, document: str) -> DriftFinding | None:
        places = self._code.places_of(mention, document)
        root = self._code.index.workspace.root
        for place in places:
            if version := self._history.last_of(place):
                is_sure = self._is_surely_meant(mention, document, version)
                return mention.found(_state(is_sure), f"is gone{_since(version)}", place)
        if not (places and _FILE_ENDING.search(mention.text)):
            return None
        if mention.kind == "link" and not mention.text.startswith("/"):
            return mention.found("stale", "is a link to no file", places[0])
        near = [place for place in places if "/" in place and os.path.isdir(root / posixpath.dirname(place))]
        if near and mention.is_marked and "/" in mention.text:
            return mention.found("suspect", "does not exist", near[0])
        return None

    def _is_surely_meant(self, mention: Mention, document: str, gone: Replaced) -> bool:
        """A manual also names the folders and config files of its readers' projects."""
        if mention.kind == "link":
            return True
        is_source = is_program(language_of(gone.path)) and kind_of(gone.path) != "config"
        is_specific = (is_source and "/" in mention.text.strip("./")) or gone.age <= 0
        return is_specific and self._history.had(document, mention.text, gone.age)

    def _signature_changed(self, mention: Mention, now: Definition, document: str) -> DriftFinding | None:
        versions = self._history.by_path.get(now.path, [])
        if not versions:
            return None
        given = mention.arguments or ""
        current = SignatureParameters.of(now)
        if current.are_spelled_by(given) or not current.is_whole:
            return None
        # The oldest version that was replaced after the document's last change is the one that it describes.
        document_age = self._history.age_of(document)
        described = [version for version in versions if version.age < document_age][-1:]
        compared = list(described)
        if given:
            compared += versions[:_VERSIONS_COMPARED]
        self._history.load(compared)
        for version in dict.fromkeys(compared):
            if not self._history.may_have_other_parameters(version, now):
                continue
            old = self._parameters_in(version, now.symbol.qualified_name)
            if old is None or not old.is_whole or old == current:
                continue
            reason = f"has a new signature: {now.symbol.signature}"
            if old.take(given) and not current.take(given):
                return mention.found("stale", reason, now.path)
            if mention.is_marked and (version in described or old.are_spelled_by(given)):
                return mention.found("suspect", reason, now.path)
        return None

    def _parameters_in(self, version: Replaced, qualified_name: str) -> SignatureParameters | None:
        """None unless the version has just one symbol of that name."""
        same = [one for one in self._history.definitions_in(version) if one.symbol.qualified_name == qualified_name]
        return SignatureParameters.of(same[0]) if len(same) == 1 else None


def _state(is_sure: bool) -> State:
    return "stale" if is_sure else "suspect"


def _since(version: Replaced) -> str:
    if not version.commit:
        return ", by a change that is not committed"
    return f", since commit {version.commit}"
