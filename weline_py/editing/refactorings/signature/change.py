"""One change_signature: judge each site, let the plan decide the doubtful ones, and write the splices."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.change_signature import ChangeSignature
from weline_py.editing.operations.rename_symbol import RenameSymbol
from weline_py.editing.refactorings.signature.bodies import Body, refuse_other_list
from weline_py.editing.refactorings.signature.code_files import CodeFiles, SignatureFile
from weline_py.editing.refactorings.signature.doc_tags import doc_edits
from weline_py.editing.refactorings.signature.family import FunctionDeclaration, find_family, find_target, name_of
from weline_py.editing.refactorings.signature.new_lists import (
    is_cosmetic,
    keeps_order,
    list_entries,
    renamed,
    slots_for,
    wished_slots,
)
from weline_py.editing.refactorings.signature.obstacles import check_library_ties, refuse_obstacles
from weline_py.editing.refactorings.signature.site_changes import SiteChange, SiteJudge
from weline_py.editing.refactorings.signature.sites import find_sites
from weline_py.editing.renaming.rename_choices import choose
from weline_py.editing.splicing.copied_spans import carrier
from weline_py.editing.splicing.splices import Splice
from weline_py.errors import ErrorCode
from weline_py.languages.common.signature_model import Slot, UnfitError, text
from weline_py.syntax.comma_lists import CommaList, ItemSpan, NewItem, rewrite_list
from weline_py.words.phrases import counted, listed

_SHOWN_PROBLEMS = 8
_NAME = re.compile(r"(?<![\w$])(?!\d)[\w$]+")
_CALL_FOLLOWS = re.compile(rb"\([^)\s]")


class SignatureChange:
    def __init__(self, operation: ChangeSignature, files: CodeFiles) -> None:
        self.operation = operation
        self._files = files
        self.splices: defaultdict[str, list[Splice]] = defaultdict(list)
        self.dropped: defaultdict[str, list[Node]] = defaultdict(list)  # The arguments that calls lose.
        self.declarations: list[FunctionDeclaration] = []
        self.notes: list[str] = []
        self.target = find_target(operation, files)
        self._wished = wished_slots(operation.parameters, self.target.function, self.target.file.rules)
        self._family = find_family(self.target, files)

    def change_calls(self) -> None:
        slots = self._slots(self.target)
        if keeps_order(self.target.function, slots) and not renamed(slots):
            raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, f"{name_of(self.target)} has these parameters already.")
        is_only_renamed = keeps_order(self.target.function, slots) and self.target.file.rules.prefers_positions
        if not is_only_renamed and not is_cosmetic(self.target.function, slots):
            self.notes += check_library_ties(self.operation, self._family, self._files)
        for member in self._family.members:
            with self._refusing_at(member):
                refuse_obstacles(member, self._slots(member), self._family, self._files)
        sites = find_sites(self._family, self._files)
        judge = SiteJudge(self._family, sites, self._wished, self._files)
        verdicts = {verdict.place: verdict for verdict in map(judge.verdict, sites)}
        chosen = choose(self.operation, text(self.target.function.name), list(verdicts), self._files.contents)
        taken = [verdicts[place] for place in chosen if verdicts[place].matters]
        if not any(verdict.site.declaration is self.target for verdict in taken):
            raise RefusalError(
                ErrorCode.EDIT_PLAN_CONFLICT, f"`exclude` names the function itself, at {self.target.place}."
            )
        self._refuse_problems(taken)
        for verdict in taken:
            self._take(verdict)
        self._add_notes(list(verdicts.values()), taken)

    def change_declarations(self, dropped: dict[str, list[Node]]) -> None:
        """Rewrites the declarations.

        It runs after all the plan's calls are rewritten, since a dropped argument no longer uses a parameter.
        """
        for declaration in self.declarations:
            with self._refusing_at(declaration):
                gone = [ItemSpan(*node.byte_range) for node in dropped.get(declaration.file.path, ())]
                self._change(declaration, self._slots(declaration), gone)

    def _slots(self, declaration: FunctionDeclaration) -> list[Slot]:
        with self._refusing_at(declaration):
            return slots_for(declaration.function, declaration.file.rules, self.target.function, self._wished)

    def _take(self, verdict: SiteChange) -> None:
        site = verdict.site
        if site.declaration:
            self.declarations.append(site.declaration)
        elif site.file and site.call and verdict.arguments:
            self._rewrite(site.file, site.call.listed, verdict.arguments.entries)
            self.dropped[site.file.path] += [argument.value for argument in verdict.arguments.dropped]

    def _change(self, declaration: FunctionDeclaration, slots: Sequence[Slot], gone: Sequence[ItemSpan]) -> None:
        file = declaration.file
        function = declaration.function
        others = self._files.codebase.splices.get(file.path, ())
        body = Body(file, function, slots, gone, others)
        edits = body.renames()
        for operation in self._files.codebase.operations:
            if isinstance(operation, RenameSymbol):
                for old in _NAME.findall(operation.target_ref)[-1:]:
                    body.refuse_captured_rename(old, operation.new_name.strip(), operation.label)
        inside = function.listed.inside
        if rewriting := self._files.rewriting(file.path, *inside):
            refuse_other_list(file, function, slots, rewriting)
            edits = [(span, name) for span, name in edits if not inside.holds(*span)]
        else:
            self._rewrite(file, function.listed, list_entries(file, function, slots))
        self.splices[file.path] += [Splice(self.operation, *span, name) for span, name in edits]
        for span, pieces in doc_edits(declaration, slots):
            if not any(splice.start < span.end and span.start < splice.end for splice in others):
                self.splices[file.path].append(carrier(self.operation, file.data, span, pieces))

    def _rewrite(self, file: SignatureFile, old: CommaList, entries: Sequence[NewItem]) -> None:
        if rewritten := rewrite_list(file.data, old, entries):
            # Of two insertions at one place, the inner list's comes first.
            rank = old.inside.end - old.inside.start
            self.splices[file.path].append(carrier(self.operation, file.data, *rewritten, rank))

    def _refuse_problems(self, taken: Sequence[SiteChange]) -> None:
        places = defaultdict(list)
        for verdict in taken:
            if verdict.problem and verdict.site.file:
                places[verdict.problem].append(verdict.site.file.quote(verdict.place.start_byte))
        if not places:
            return
        count = sum(map(len, places.values()))
        lines = [f"{counted(count, 'use')} of {name_of(self.target)} cannot be updated. `exclude` leaves one as it is."]
        for problem, quotes in list(places.items())[:_SHOWN_PROBLEMS]:
            lines += [*quotes[:_SHOWN_PROBLEMS], f"  {problem}"]
        raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, "\n".join(lines))

    def _add_notes(self, verdicts: Sequence[SiteChange], taken: Sequence[SiteChange]) -> None:
        name = name_of(self.target)
        calls = [verdict for verdict in taken if verdict.arguments]
        declared = counted(len(self.declarations), "declaration")
        self.notes.insert(0, f"Changed the signature of {name} in {declared} and {counted(len(calls), 'call')}.")
        excluded = [one for one in verdicts if one.matters and one not in taken]
        self._note("Excluded, and left as they were", excluded)
        self._note("Left to the operations that rewrite them", [one for one in verdicts if one.is_rewritten])
        reordered = [one for one in calls if one.arguments and one.arguments.reorders_effects]
        self._note("Arguments that may have side effects now run in another order at", reordered)
        if any(slot.argument for slot in self._wished):
            inner = [one for one in calls if self._is_in_family(one)]
            self._note("Calls inside it pass the plan's argument too, not the new parameter", inner)
        if any(slot.old is None for slot in self._wished) or calls:
            self._note(
                "Comments, strings or documents show calls, which are as before", filter(self._shows_call, verdicts)
            )

    def _note(self, heading: str, verdicts: Iterable[SiteChange]) -> None:
        if places := dict.fromkeys(f"{one.place.path}:{one.place.line}" for one in verdicts):
            self.notes.append(f"{heading}: {listed(places, 6)}.")

    def _is_in_family(self, verdict: SiteChange) -> bool:
        place = verdict.place
        nodes = (one.function.node for one in self.declarations if one.file.path == place.path)
        return any(node.start_byte <= place.start_byte < node.end_byte for node in nodes)

    def _shows_call(self, verdict: SiteChange) -> bool:
        place = verdict.site.place
        return place.is_mention and _CALL_FOLLOWS.match(self._files.data(place.path), place.end_byte) is not None

    @contextmanager
    def _refusing_at(self, declaration: FunctionDeclaration) -> Iterator[None]:
        try:
            yield
        except UnfitError as error:
            message = f"{name_of(declaration)} at {declaration.place} cannot take this signature. {error}"
            raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message) from error
