"""The uses of parameters inside their function: rename them, and refuse what would change their meaning."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from weline_py.editing.refactorings.signature.code_files import SignatureFile, open_code
from weline_py.editing.refactorings.signature.new_lists import removed, renamed
from weline_py.editing.splicing.splices import Splice, placed, spliced
from weline_py.languages.common.signature_model import Formal, Function, Slot, UnfitError, descendants, text
from weline_py.regions import Source
from weline_py.syntax.comma_lists import ItemSpan
from weline_py.syntax.sites.terms import Bound, Either, Name, Term
from weline_py.syntax.sites.words import find_word

_WORD = re.compile(rb"[\w$\x80-\xff]+")
_BARE_NAME = re.compile(r"(?<![\w$.])[\w$]++(?!:)")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")


class Variable(NamedTuple):
    """One place where a word is a variable."""

    span: ItemSpan
    binders: tuple[int, ...]  # The offsets of the names that declare it; none if the file does not.
    is_shorthand: bool = False


def variables(file: SignatureFile, within: Node, word: str) -> Iterator[Variable]:
    spelled = word.encode()
    for offset in find_word(file.data[within.start_byte : within.end_byte], spelled):
        span = ItemSpan(within.start_byte + offset, within.start_byte + offset + len(spelled))
        node = file.node_at(*span)
        role = file.rules.role(node, span, file.data)
        if role == "other":
            continue
        if role:
            bound = file.reader.scopes.lookup(spelled, node)
            offsets = bound.offsets if bound else ()
            yield Variable(span, offsets, role == "shorthand")
            continue
        site = file.reader.site(*span)
        binders = _binders(site.term)
        if binders is not None:
            yield Variable(span, binders, site.key is not None)


def _binders(term: Term) -> tuple[int, ...] | None:
    """None for what is no variable."""
    if isinstance(term, Either):
        return next((found for found in map(_binders, term.terms) if found is not None), None)
    if isinstance(term, Bound):
        return term.offsets
    return () if isinstance(term, Name) else None


def uses_of(file: SignatureFile, function: Function, parameter: Formal) -> Iterator[Variable]:
    """The uses of a parameter in its function, without its declaration."""
    for name in parameter.variables:
        found = list(variables(file, function.node, text(name)))
        binders = [use.span for use in found if use.span.start in use.binders]
        own = {span.start for span in binders if file.rules.reuses_parameter(file.node_at(*span), function)}
        own.add(name.start_byte)
        for use in found:
            if not own.isdisjoint(use.binders) and use.span.start not in (name.start_byte, function.name.start_byte):
                yield use


class Body:
    """`gone` are the spans that the plan drops; `others` the splices of its other operations in the file."""

    def __init__(
        self,
        file: SignatureFile,
        function: Function,
        slots: Sequence[Slot],
        gone: Sequence[ItemSpan],
        others: Sequence[Splice],
    ) -> None:
        self._file = file
        self._function = function
        self._slots = slots
        self._renamed = renamed(slots)
        self._removed = removed(function, slots)
        self._others = others
        lost = [old.item.code for old in self._removed]
        lost += [slot.old.item.code for slot in slots if slot.old and slot.is_redeclared]
        self._gone = [*gone, *lost, *(ItemSpan(splice.start, splice.end) for splice in others)]

    def renames(self) -> list[tuple[ItemSpan, bytes]]:
        self._refuse_lost_uses()
        self._refuse_captures()
        self._refuse_early_defaults()
        self._refuse_old_names_in_new_text()
        edits = []
        for old, name in self._renamed.items():
            edits.append((ItemSpan(*old.variables[0].byte_range), name.encode()))
            for use in filter(self._stays, uses_of(self._file, self._function, old)):
                written = f"{old.name}: {name}" if use.is_shorthand else name
                edits.append((use.span, written.encode()))
        return edits

    def _stays(self, use: Variable) -> bool:
        return not any(span.holds(*use.span) for span in self._gone)

    def _refuse_lost_uses(self) -> None:
        file = self._file
        for old in (*self._removed, *self._renamed):
            if old.is_property:
                raise UnfitError(
                    f"`{old.name}` also declares a property. Use rename_symbol on that, or edit it as text."
                )
            quoted = file.rules.quoted_use(self._function, old.name)
            if quoted and self._stays(Variable(ItemSpan(*quoted.byte_range), ())):
                raise UnfitError(
                    f"`{old.name}` is reached by its name at {file.quote(quoted.start_byte)}\n"
                    "Edit that in the same plan."
                )
        for old in self._removed:
            if uses := list(filter(self._stays, uses_of(file, self._function, old))):
                places = "\n".join(dict.fromkeys(file.quote(use.span.start) for use in uses[:6]))
                raise UnfitError(
                    f"`{old.name}` is left out, but the body still uses it. Keep it, or edit these in the same plan:\n"
                    f"{places}"
                )

    def _refuse_captures(self) -> None:
        """A new name must be free in the whole function, but for parameters that give it up."""
        given_up = {name.start_byte for old in (*self._removed, *self._renamed) for name in old.variables}
        node = self._function.node
        for slot in self._slots:
            if (slot.old and slot.old not in self._renamed) or slot.parameter.name == self._file.rules.blank_name:
                continue
            if slot.old:
                new_names = [slot.parameter.name]
            else:
                new_names = [text(variable) for variable in slot.parameter.variables]
            for name in new_names:
                for use in filter(self._stays, variables(self._file, node, name)):
                    inner = [at for at in use.binders if node.start_byte <= at < node.end_byte]
                    is_free = not inner and use.span.start > self._function.listed.inside.end
                    if is_free or (use.span.start in inner and given_up.isdisjoint(inner)):
                        raise UnfitError(
                            f"`{name}` has another meaning at {self._file.quote(use.span.start)}\nChoose another name."
                        )

    def refuse_captured_rename(self, old: str, new: str, label: str) -> None:
        """What a rename_symbol of the plan calls `new` must not be hidden by a parameter that gets that name."""
        is_taken = any(
            slot.parameter.name == new and (not slot.old or slot.old in self._renamed) for slot in self._slots
        )
        if not is_taken:
            return
        node = self._function.node
        for use in filter(self._stays, variables(self._file, node, old)):
            is_local = any(self._function.name.end_byte <= at < node.end_byte for at in use.binders)
            if not is_local and use.span.start > self._function.listed.inside.end:
                raise UnfitError(
                    f"{label} renames `{old}` to `{new}`, which the parameter would hide at "
                    f"{self._file.quote(use.span.start)}\nChoose another name."
                )

    def _refuse_early_defaults(self) -> None:
        if not self._file.rules.defaults_see_parameters:
            return
        for at, slot in enumerate(self._slots):
            for later in self._slots[at + 1 :]:
                if self._default_uses(slot, later):
                    raise UnfitError(
                        f"The default of `{slot.parameter.name}` uses `{later.parameter.name}`, which would "
                        "come later. Put that one first, or declare another default."
                    )

    def _default_uses(self, slot: Slot, other: Slot) -> bool:
        if slot.declaration:
            used = _BARE_NAME.findall(_QUOTED.sub("", slot.parameter.default))
            return other.parameter.name in used
        if slot.old is None or other.old is None or slot.old.item.start < other.old.item.start:
            return False
        return any(slot.old.item.code.holds(*use.span) for use in uses_of(self._file, self._function, other.old))

    def _refuse_old_names_in_new_text(self) -> None:
        """Text that another operation writes is taken as it is."""
        node = self._function.node
        inside = [splice for splice in self._others if node.start_byte < splice.start <= node.end_byte]
        taken = {slot.parameter.name for slot in self._slots}
        lost = [old for old in (*self._removed, *self._renamed) if old.name not in taken]
        name = self._function.name
        if not lost or not inside or any(splice.start < self._function.listed.inside.end for splice in inside):
            return
        edited = open_code(Source(self._file.path, spliced(self._file.data, inside)))
        function = edited.function_named(name.start_byte, text(name)) if edited else None
        if edited is None or function is None:
            return
        for old in lost:
            for use in uses_of(edited, function, old):
                for splice, start in placed(inside):
                    if start <= use.span.start < start + len(splice.text):
                        advice = "It is left out."
                        if old in self._renamed:
                            advice = f"Write `{self._renamed[old]}` there."
                        raise UnfitError(f"The text of {splice.operation.label} still uses `{old.name}`. {advice}")


def refuse_other_list(file: SignatureFile, function: Function, slots: Sequence[Slot], rewriting: Splice) -> None:
    """An operation that rewrites the list of parameters must write the new one."""
    wanted = [slot.parameter.name for slot in slots]
    edited = open_code(Source(file.path, spliced(file.data, [rewriting])))
    start = min(function.name.start_byte, rewriting.start)
    if edited:
        for word in _WORD.finditer(edited.data, start, rewriting.start + len(rewriting.text)):
            written = edited.rules.function_at(edited.node_at(*word.span()))
            if written and [parameter.name for parameter in written.parameters] == wanted:
                return
    raise UnfitError(f"{rewriting.operation.label} rewrites its parameters, so that text must have the new ones.")


def refuse_unused_variables(file: SignatureFile, dropped: Sequence[Node], others: Sequence[Splice]) -> None:
    """Refuses to drop the last use of a variable, for languages whose compiler rejects an unused one."""
    gone = [
        *(ItemSpan(*node.byte_range) for node in dropped),
        *(ItemSpan(splice.start, splice.end) for splice in others),
    ]
    scopes = file.reader.scopes
    nodes = (node for value in dropped for node in descendants(value))
    for node in nodes:
        if node.type not in file.reader.dialect.names:
            continue
        binders = _binders(file.reader.site(*node.byte_range).term)
        for offset in binders or ():
            binding = scopes.binding_of(file.node_at(offset, offset + len(text(node).encode())))
            if binding is None or binding.binder.role == "parameter":
                continue
            uses = [use for use in variables(file, scopes.scope_of(binding), text(node)) if offset in use.binders]
            staying = [use for use in uses if not any(span.holds(*use.span) for span in gone)]
            is_rewritten = any(text(node).encode() in splice.text for splice in others)
            if staying and not is_rewritten and all(_is_assigned(file, use) for use in staying):
                raise UnfitError(
                    f"Without the dropped argument, `{text(node)}` would be unused, which is an error. "
                    f"Remove it in the same plan: {file.quote(offset)}"
                )


def _is_assigned(file: SignatureFile, use: Variable) -> bool:
    holder = file.node_at(*use.span).parent
    is_left = holder is not None and holder.parent is not None and holder.parent.child_by_field_name("left") == holder
    return use.span.start in use.binders or (is_left and holder is not None and holder.type.endswith("list"))
