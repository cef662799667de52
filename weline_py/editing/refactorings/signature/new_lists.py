"""From the plan's `parameters` to the new list of each declaration."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.change_signature import PlannedParameter
from weline_py.editing.refactorings.signature.code_files import SignatureFile
from weline_py.errors import ErrorCode
from weline_py.languages.common.signature_model import Formal, Function, Slot, UnfitError, text
from weline_py.languages.common.signature_rules import SignatureRules
from weline_py.syntax.comma_lists import ItemSpan, NewItem, Piece
from weline_py.words.phrases import listed

_NAME = re.compile(r"(?:[^\W\d]|\$)[\w$]*")
_ORNAMENTS = re.compile(r"^(?:&|\*{1,2}|\.\.\.|mut )+(?=.)|\?$")


def wished_slots(parameters: Sequence[PlannedParameter], function: Function, rules: SignatureRules) -> list[Slot]:
    """What the plan asks for, in the terms of the function that it names."""
    slots: list[Slot] = []
    for position, wish in enumerate(parameters):
        if position == 0 and _is_receiver(wish, function):
            continue
        unused = [old for old in function.parameters if all(slot.old is not old for slot in slots)]
        if old := _present(wish, function, unused, rules):
            slots.append(Slot(_renamed(old, wish.new_name, rules), old))
        else:
            slots.append(_declared_slot(wish, function, unused, rules))
    names = Counter(slot.parameter.name for slot in slots if slot.parameter.name not in ("", rules.blank_name))
    if twice := [name for name, count in names.items() if count > 1]:
        raise RefusalError(ErrorCode.EDIT_PLAN_INVALID, f"Two parameters would be called `{twice[0]}`.")
    return slots


def _is_receiver(wish: PlannedParameter, function: Function) -> bool:
    receiver = function.receiver
    spelled = wish.name or wish.declaration
    if receiver is None:
        named = function.node.child_by_field_name("receiver")
        is_other = all(wish.name != old.name for old in function.parameters)
        return bool(wish.name) and is_other and wish.name in re.findall(r"^\((\w+) ", text(named))
    if spelled not in (receiver.name, text(receiver.item.nodes[-1])):
        return False
    if wish.new_name:
        raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, f"`{spelled}` is the receiver, which keeps its name.")
    return True


def _present(wish: PlannedParameter, function: Function, unused: list[Formal], rules: SignatureRules) -> Formal | None:
    """A parameter without a name of its own goes by its text, or by its number."""
    if not wish.name:
        return next((old for old in unused if old.kind == "marker" and old.name == wish.declaration), None)
    bare = _ORNAMENTS.sub("", wish.name).removeprefix(rules.sigil)
    for old in unused:
        number = f"#{function.parameters.index(old) + 1}"
        if bare == old.name or wish.name in (number, old.name or old.type):
            return old
    return None


def _renamed(old: Formal, new_name: str, rules: SignatureRules) -> Formal:
    name = _ORNAMENTS.sub("", new_name).removeprefix(rules.sigil)
    if not new_name or name == old.name:
        return old
    if not _NAME.fullmatch(name) or name in rules.reserved:
        raise RefusalError(
            ErrorCode.EDIT_PLAN_INVALID, f"new_name {new_name[:80]!r} cannot be the name of a parameter."
        )
    if [text(variable) for variable in old.variables] != [old.name]:
        raise RefusalError(
            ErrorCode.EDIT_NOT_APPLICABLE, f"`{old.name or old.type}` has no name to change. Use replace_text."
        )
    return replace(old, name=name)


def _declared_slot(wish: PlannedParameter, function: Function, unused: list[Formal], rules: SignatureRules) -> Slot:
    """The slot for a parameter that the plan declares.

    If a present parameter has that name, it gets another type or default, and calls keep its argument.
    """
    declaration = wish.declaration or wish.name
    parameter = rules.read_parameter(declaration)
    if wish.name and (parameter is None or parameter.kind != "marker"):
        present = listed(old.name or f"#{at}" for at, old in enumerate(function.parameters, 1)) or "none"
        raise RefusalError(
            ErrorCode.EDIT_PLAN_INVALID,
            f"`{wish.name}` is no parameter of {text(function.name)}, or is listed twice. It has: {present}. "
            "A new one takes `declaration`.",
        )
    if parameter is None or parameter.name in rules.reserved:
        message = f"{declaration[:80]!r} is not one parameter. Write it as it would stand in the list, with any type."
        raise RefusalError(ErrorCode.EDIT_PLAN_INVALID, message)
    for old in unused:
        if (old.name, old.kind) == (parameter.name, parameter.kind) and old.name != rules.blank_name:
            passed_alike = replace(parameter, by_position=old.by_position, by_name=old.by_name)
            return Slot(passed_alike, old, declaration, wish.argument)
    if parameter.is_required and not wish.argument:
        message = f"The new `{parameter.name}` has no default, so give the `argument` that existing calls are to pass."
        raise RefusalError(ErrorCode.EDIT_PLAN_INVALID, message)
    return Slot(parameter, None, declaration, wish.argument)


def slots_for(function: Function, rules: SignatureRules, target: Function, wished: Sequence[Slot]) -> list[Slot]:
    """An override may name its parameters otherwise, have more or fewer, or gather some in a variadic one."""
    pairs = _counterparts(target, function)
    slots = [_own_slot(slot, pairs, function, rules) for slot in wished]
    extra = [old for old in function.parameters if old.kind != "marker" and old not in pairs.values()]
    own = list(_without_missing(slots, wished, function, rules, is_open=not any(old.is_positional for old in extra)))
    for old in extra:
        own.insert(_place_for(old, own), Slot(old, old))
    names = Counter(slot.parameter.name for slot in own if slot.parameter.name not in ("", rules.blank_name))
    if twice := [name for name, count in names.items() if count > 1]:
        raise UnfitError(f"It would have two parameters called `{twice[0]}`. Choose another name.")
    return rules.arrange(function, own)


def _counterparts(target: Function, function: Function) -> dict[Formal, Formal]:
    pairs = dict(zip(target.positional, function.positional, strict=False))
    for ours in target.parameters:
        free = [one for one in function.parameters if one.kind == ours.kind and one not in pairs.values()]
        same = [one for one in free if one.name == ours.name or ours.kind in ("rest", "named_rest")]
        if ours not in pairs and same:
            pairs[ours] = same[0]
    return pairs


def _own_slot(slot: Slot, pairs: dict[Formal, Formal], function: Function, rules: SignatureRules) -> Slot | None:
    if slot.old is None:
        return replace(slot, declaration=rules.declaration_for(function, slot.parameter, slot.declaration))
    old = pairs.get(slot.old)
    if old is None:
        return None
    if slot.is_redeclared:
        return _redeclared(slot, old, function, rules)
    if old.name == slot.old.name:
        return Slot(replace(old, name=slot.parameter.name), old)
    return Slot(old, old)


def _redeclared(slot: Slot, old: Formal, function: Function, rules: SignatureRules) -> Slot:
    """An override keeps its own name for the parameter."""
    declaration = rules.declaration_for(function, slot.parameter, slot.declaration)
    if old.name:
        declaration = re.sub(rf"\b{re.escape(slot.parameter.name)}\b", lambda _: old.name, declaration, count=1)
    return replace(slot, parameter=replace(slot.parameter, name=old.name), old=old, declaration=declaration)


def _without_missing(
    slots: list[Slot | None], wished: Sequence[Slot], function: Function, rules: SignatureRules, *, is_open: bool
) -> Iterator[Slot]:
    """What the declaration does not name, it leaves to its variadic parameters, or ignores."""
    gathers = function.of_kind("rest") is not None and is_open
    is_cut = gathers and not any(slot and slot.old and slot.old.kind == "rest" for slot in slots)
    named = [at for at, slot in enumerate(slots) if slot and slot.old and slot.old.is_positional]
    needed = [at for at, slot in enumerate(slots) if slot and not slot.old and function.body is None]
    last = max([*named, *needed], default=-1)
    for at, (slot, wish) in enumerate(zip(slots, wished, strict=True)):
        if slot is None and wish.parameter.is_positional and at < last:
            if gathers or wish.old is None:
                raise UnfitError(f"It has no parameter for `{wish.parameter.name}`, so its positions are hidden.")
            yield _placeholder(wish.old, function, rules)
        elif slot is None:
            is_cut = is_cut or (wish.parameter.is_positional and (gathers or rules.ignores_extra_arguments))
        elif slot.old or at <= last or not is_cut:
            yield slot


def _placeholder(missing: Formal, function: Function, rules: SignatureRules) -> Slot:
    declaration = rules.declaration_for(function, missing, text(missing.item.nodes[-1]))
    return Slot(missing, None, declaration)


def _place_for(extra: Formal, slots: list[Slot]) -> int:
    if extra.is_positional or extra.kind == "rest":
        later = (at for at, slot in enumerate(slots) if not slot.parameter.is_positional and slot.parameter.name != "/")
    else:
        later = (at for at, slot in enumerate(slots) if slot.parameter.kind == "named_rest")
    return next(later, len(slots))


def list_entries(file: SignatureFile, function: Function, slots: Sequence[Slot]) -> list[NewItem]:
    """Names are changed with the other uses of each parameter, not here."""
    entries = []
    if function.receiver:
        entries.append(NewItem([function.receiver.item.code], function.receiver.item))
    for at, slot in enumerate(slots):
        if slot.old is None or slot.is_redeclared:
            old_item = slot.old.item if slot.old else None
            entries.append(NewItem([file.encoded(slot.declaration)], old_item))
            continue
        pieces: list[Piece] = [slot.old.item.code]
        if shared := slot.old.shared_type:
            following = None
            if at + 1 < len(slots) and not slots[at + 1].declaration:
                following = slots[at + 1].old
            pieces = [ItemSpan(*slot.old.variables[0].byte_range)]
            if following is None or following.shared_type != shared:
                pieces.append(shared)
        entries.append(NewItem(pieces, slot.old.item))
    return entries


def keeps_calls(function: Function, slots: Sequence[Slot], rules: SignatureRules) -> bool:
    """Whether a call by position that Weline cannot see still means the same."""
    kept = [slot.old for slot in slots]
    positional = [slot.old for slot in slots if slot.parameter.is_positional]
    for slot in slots:
        if slot.old and slot.is_redeclared and (slot.old.type != slot.parameter.type or slot.parameter.is_required):
            return False
    if rules.ignores_extra_arguments:
        return kept == list(function.parameters[: len(kept)])
    is_added_last = positional[: len(function.positional)] == function.positional
    if len(positional) > len(function.positional) and function.of_kind("rest"):
        return False
    keeps_all = all(old in kept for old in function.parameters if old.kind != "marker")
    adds_required = any(slot.old is None and slot.parameter.is_required for slot in slots)
    is_typed = any(slot.old is None for slot in slots) and not rules.label
    return is_added_last and keeps_all and not adds_required and not is_typed


def keeps_order(function: Function, slots: Sequence[Slot]) -> bool:
    """Whether at most names change."""
    is_declared = any(slot.declaration for slot in slots)
    return not is_declared and [slot.old for slot in slots] == list(function.parameters)


def is_cosmetic(function: Function, slots: Sequence[Slot]) -> bool:
    """Whether nothing changes that a caller can see."""
    return keeps_order(function, slots) and not any(old.by_name for old in renamed(slots))


def renamed(slots: Sequence[Slot]) -> dict[Formal, str]:
    return {slot.old: slot.parameter.name for slot in slots if slot.old and slot.old.name != slot.parameter.name}


def removed(function: Function, slots: Sequence[Slot]) -> list[Formal]:
    kept = [slot.old for slot in slots]
    return [old for old in function.parameters if old not in kept and old.kind != "marker"]
