"""What each site needs. One that needs nothing, or cannot be the function, is not asked about."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from weline_py.editing.refactorings.signature.arguments import ArgumentWriter, BoundArguments, NewArguments, bind
from weline_py.editing.refactorings.signature.code_files import CodeFiles, SignatureFile
from weline_py.editing.refactorings.signature.family import Family, FunctionDeclaration
from weline_py.editing.refactorings.signature.new_lists import is_cosmetic, keeps_calls, renamed, slots_for
from weline_py.editing.refactorings.signature.sites import SignatureSite
from weline_py.graph import Occurrence
from weline_py.languages.common.signature_model import Slot, UnfitError, WrittenCall, text
from weline_py.syntax.comma_lists import rewrite_list

_AS_VALUE = "It is used as a value, and what calls it there would pass the old arguments. Wrap it in the same plan."
_MISFIT = "It does not fit the present parameters, so Weline cannot tell what its arguments are."


@dataclass(frozen=True, eq=False)
class SiteChange:
    site: SignatureSite
    matters: bool = True
    arguments: NewArguments | None = None
    problem: str = ""
    is_rewritten: bool = False  # By another operation.

    @property
    def place(self) -> Occurrence:
        """The place as `include` and `exclude` see it. A site that needs no change counts as a mention in text."""
        if self.matters:
            return self.site.place
        return replace(self.site.place, kind="text", certain=False)


class SiteJudge:
    def __init__(
        self, family: Family, sites: Sequence[SignatureSite], wished: Sequence[Slot], files: CodeFiles
    ) -> None:
        self._family = family
        self._files = files
        target = family.target
        self._slots: dict[FunctionDeclaration, list[Slot]] = {}
        certain = [site.declaration for site in sites if site.declaration and site.place.certain]
        for one in (target, *certain):
            with suppress(UnfitError):  # It is reported with the declaration.
                self._slots[one] = slots_for(one.function, one.file.rules, target.function, wished)
        slots = self._slots[target]
        self._keeps_calls = keeps_calls(target.function, slots, target.file.rules)
        self._old_labels = [old.name for old in renamed(slots) if old.by_name]
        self._is_cosmetic = is_cosmetic(target.function, slots)
        self._changes_calls = not self._keeps_calls or bool(self._old_labels) or any(slot.argument for slot in wished)
        self._wished = wished

    def verdict(self, site: SignatureSite) -> SiteChange:
        place = site.place
        if site.file is None or place.path in self._files.codebase.layout.deleted:
            return SiteChange(site, matters=False)
        if site.declaration:
            return SiteChange(site, matters=place.certain or self._may_belong(site.declaration))
        verdict = self._of_use(site, site.file)
        span = site.call.listed.inside if site.call else (place.start_byte, place.end_byte)
        if verdict.matters and self._files.rewriting(place.path, *span):
            return SiteChange(site, matters=False, is_rewritten=place.certain)
        return verdict

    def _may_belong(self, other: FunctionDeclaration) -> bool:
        """A function that needs more arguments than any call gives cannot take this one's place."""
        target = self._family.target.function
        required = sum(parameter.is_required for parameter in other.function.parameters)
        if self._is_cosmetic or (required > len(target.parameters) and not target.of_kind("rest")):
            return False
        try:
            slots = slots_for(other.function, other.file.rules, target, self._wished)
        except UnfitError:
            return True
        return not is_cosmetic(other.function, slots)

    def _of_use(self, site: SignatureSite, file: SignatureFile) -> SiteChange:
        if site.call and not self._is_cosmetic:
            return self._of_call(site, file, site.call)
        if site.problem:
            return SiteChange(site, matters=self._changes_calls, problem=site.problem)
        if site.is_value and (not self._keeps_calls or self._is_beside_old_label(site, file)):
            return SiteChange(site, problem=_AS_VALUE)
        return SiteChange(site, matters=False)

    def _is_beside_old_label(self, site: SignatureSite, file: SignatureFile) -> bool:
        """Whether an old parameter's name is a label near the site, as in `partial(f, old=1)`."""
        node = file.node_at(site.place.start_byte, site.place.end_byte)
        if node.parent is None:
            around = ""
        else:
            around = text(node.parent.parent)
        return any((file.rules.label % name).strip() in around for name in self._old_labels)

    def _of_call(self, site: SignatureSite, file: SignatureFile, call: WrittenCall) -> SiteChange:
        fitting = self._fitting(call, checks_counts=True)
        is_lenient = not file.rules.checks_counts or (site.place.certain and file.rules.ignores_extra_arguments)
        if fitting is None and is_lenient:
            fitting = self._fitting(call, checks_counts=False)
        if fitting is None:
            return SiteChange(site, matters=site.place.certain and not self._family.rivals, problem=_MISFIT)
        member, binding = fitting
        if site.may_mean_rival or not site.place.certain or not self._is_settled_by_graph():
            rivals = [one.function for one in self._family.rivals if bind(call, one.function, checks_counts=True)]
            picked = file.rules.pick_overloads(call, [member.function, *rivals], self._files.types_named)
            if member.function not in picked and (picked or not site.place.certain):
                return SiteChange(site, matters=False)
            is_sure = picked == [member.function] or not rivals
            site = replace(site, place=replace(site.place, certain=site.place.certain and is_sure))
        if self._forwards(site, binding):
            return SiteChange(site, matters=False)
        try:
            arguments = ArgumentWriter(file, call, binding, member.function, self._slots[member]).write()
        except UnfitError as error:
            return SiteChange(site, problem=str(error))
        return SiteChange(site, rewrite_list(file.data, call.listed, arguments.entries) is not None, arguments)

    def _is_settled_by_graph(self) -> bool:
        """It tells overloaded methods apart, but takes a constructor for its class."""
        target = self._family.target
        return target.file.rules.has_overloads and target.file.rules.constructed_class(target.function) is None

    def _fitting(self, call: WrittenCall, *, checks_counts: bool) -> tuple[FunctionDeclaration, BoundArguments] | None:
        """The function that the plan names, or else an override with other names or more parameters."""
        for member in self._slots:
            if member is not self._family.target and self._gathers(member):
                continue
            if binding := bind(call, member.function, checks_counts=checks_counts):
                return member, binding
        return None

    def _gathers(self, member: FunctionDeclaration) -> bool:
        """Whether its variadic parameter stands for some that the target names."""
        target = self._family.target.function
        function = member.function
        if function.of_kind("rest") and not target.of_kind("rest"):
            return len(function.positional) <= len(target.positional)
        return member.file.rules.ignores_extra_arguments and len(function.positional) < len(target.positional)

    def _forwards(self, site: SignatureSite, binding: BoundArguments) -> bool:
        """An override that gathers its arguments and hands them on is right for any signature."""
        if binding.given or len(binding.more) != 1:
            return False
        for member in self._slots:
            rest = member.function.of_kind("rest")
            node = member.function.node
            is_inside = member.file.path == site.place.path and node.start_byte < site.place.start_byte < node.end_byte
            if is_inside and rest and not member.function.positional and self._gathers(member):
                return text(binding.more[0].value).strip("*.$") == rest.name
        return False
