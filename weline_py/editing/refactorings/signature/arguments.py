"""Match a call's arguments with the old parameters, and lay them out for the new ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from weline_py.editing.refactorings.signature.code_files import SignatureFile
from weline_py.editing.refactorings.signature.new_lists import removed, renamed
from weline_py.languages.common.signature_model import Argument, Formal, Function, Slot, UnfitError, WrittenCall, text
from weline_py.syntax.comma_lists import ItemSpan, NewItem, Piece


@dataclass
class BoundArguments:
    """The arguments of one call, by what receives them."""

    receivers: list[Argument]
    given: dict[Formal, Argument] = field(default_factory=dict)
    more: list[Argument] = field(default_factory=list)  # By position, past the named parameters.
    more_named: list[Argument] = field(default_factory=list)
    hidden: list[Formal] = field(default_factory=list)  # Those that a spread in `more` may fill.


@dataclass(frozen=True)
class NewArguments:
    entries: list[NewItem]
    dropped: list[Argument]
    reorders_effects: bool


def bind(call: WrittenCall, function: Function, *, checks_counts: bool) -> BoundArguments | None:
    """None if the call does not fit the function."""
    attempts = (_bind(call, count, function, checks_counts=checks_counts) for count in call.receivers)
    return next(filter(None, attempts), None)


def _bind(call: WrittenCall, receivers: int, function: Function, *, checks_counts: bool) -> BoundArguments | None:
    leading = [one for one in call.arguments[:receivers] if not one.spread and not one.label]
    if len(leading) < receivers and not any(one.spread for one in call.arguments):
        return None
    binding = BoundArguments(leading)
    waiting = function.positional
    by_name = {one.name: one for one in function.parameters if one.by_name and one.kind == "plain"}
    for argument in call.arguments[len(leading) :]:
        if argument.label and text(argument.label) in by_name:
            if binding.given.setdefault(by_name[text(argument.label)], argument) is not argument:
                return None
        elif argument.label or argument.spread == "names":
            binding.more_named.append(argument)
        elif waiting and not argument.spread and not binding.more:
            binding.given[waiting.pop(0)] = argument
        else:
            binding.more.append(argument)
    if binding.more:
        binding.hidden = [one for one in waiting if one not in binding.given]
    if checks_counts and not _fits(binding, function):
        return None
    return binding


def _fits(binding: BoundArguments, function: Function) -> bool:
    if binding.more and not function.of_kind("rest") and not any(one.spread for one in binding.more):
        return False
    gathers = function.of_kind("named_rest") or any(one.kind == "rest" and one.by_name for one in function.parameters)
    if any(one.label for one in binding.more_named) and not gathers:
        return False
    has_named_spread = any(one.spread for one in binding.more_named)
    missing = [one for one in function.parameters if one.is_required and one not in binding.given]
    return all(one in binding.hidden or (has_named_spread and one.by_name) for one in missing)


class ArgumentWriter:
    """For one call."""

    def __init__(
        self, file: SignatureFile, call: WrittenCall, binding: BoundArguments, function: Function, slots: Sequence[Slot]
    ) -> None:
        self._file = file
        self._rules = file.rules
        self._call = call
        self._binding = binding
        self._function = function
        self._slots = [slot for slot in slots if slot.parameter.kind != "marker"]
        self._removed = removed(function, slots)

    def write(self) -> NewArguments:
        self._refuse_hidden_names()
        binding = self._binding
        for slot in self._slots:
            is_missing = slot.parameter.is_required and not self._has_value(slot)
            if is_missing and slot.old and slot.old.optional and slot.old not in binding.hidden:
                raise UnfitError(f"It leaves out `{slot.parameter.name}`, which is now required. Give its `argument`.")
        dropped = [binding.given[old] for old in self._removed if old in binding.given]
        more = self._gathered("rest", binding.more, dropped)
        more_named = self._gathered("named_rest", binding.more_named, dropped)
        for argument in dropped:
            if effect := self._rules.side_effect(argument.value):
                raise UnfitError(
                    f"Dropping its argument would drop `{text(effect)[:60]}`, which may have a side effect. "
                    "Rewrite the call in the same plan."
                )
        more_entries = [*map(self._as_written, more), *self._new_rest()]
        by_position, by_name = self._split(has_more=bool(more_entries))
        named = self._in_call_order([*by_name, *map(self._as_written, more_named)])
        entries = [*map(self._as_written, binding.receivers), *by_position, *more_entries, *named]
        if len(entries) == 1:
            item = entries[0].item
            if item and entries[0].pieces == [b"(", item.code, b")"]:
                entries = [NewItem([item.code], item)]
        return NewArguments(entries, dropped, self._check_order(entries))

    def _gathered(self, kind: str, arguments: list[Argument], dropped: list[Argument]) -> list[Argument]:
        """The arguments of a variadic parameter go when it does."""
        if not any(old.kind == kind for old in self._removed):
            return arguments
        if any(one.spread for one in arguments) and (self._binding.hidden or kind == "named_rest"):
            raise self._spread_error(arguments)
        dropped += arguments
        return []

    def _new_rest(self) -> list[NewItem]:
        new = (slot for slot in self._slots if slot.old is None and slot.parameter.kind == "rest" and slot.argument)
        return [NewItem([self._file.encoded(slot.argument)]) for slot in new]

    def _split(self, *, has_more: bool) -> tuple[list[NewItem], list[NewItem]]:
        """Each argument stays as it is passed, unless the new order rules that out."""
        positional = [slot for slot in self._slots if slot.parameter.is_positional]
        if self._binding.hidden:
            positional = self._before_spread(positional)
        unnamed = [at for at, slot in enumerate(positional, 1) if self._has_value(slot) and self._needs_position(slot)]
        count = len(positional) if has_more else max(unnamed, default=0)
        while count < len(positional) and self._has_value(positional[count]) and not self._is_named(positional[count]):
            count += 1
        others = [slot for slot in self._slots if slot.parameter.kind == "plain" and slot not in positional[:count]]
        by_name = [self._by_name(slot) for slot in others if self._has_value(slot)]
        return [self._by_position(slot) for slot in positional[:count]], by_name

    def _before_spread(self, positional: list[Slot]) -> list[Slot]:
        """What a spread fills must stay together, and last."""
        hidden = self._binding.hidden
        olds = [slot.old for slot in positional]
        start = olds.index(hidden[0]) if hidden[0] in olds else len(olds)
        after = positional[start + len(hidden) :]
        is_blocked = any(self._has_value(slot) and not slot.parameter.by_name for slot in after)
        is_overrun = after and (self._function.of_kind("rest") or self._rules.ignores_extra_arguments)
        stands_alone = self._binding.more[0].stands_alone and start > 0
        if olds[start : start + len(hidden)] != hidden or is_blocked or is_overrun or stands_alone:
            raise self._spread_error(self._binding.more)
        return positional[:start]

    def _refuse_hidden_names(self) -> None:
        spreads = [one for one in self._binding.more_named if one.spread]
        changed = [*self._removed, *renamed(self._slots)]
        if spreads and any(old.by_name and old.kind == "plain" and old not in self._binding.given for old in changed):
            raise self._spread_error(spreads)
        labels = {text(one.label) for one in self._binding.more_named}
        for slot in self._slots:
            if slot.parameter.name in labels and slot.parameter.kind == "plain" and self._has_value(slot):
                raise UnfitError(f"It passes `{slot.parameter.name}` by name already. Choose another name.")

    def _spread_error(self, arguments: list[Argument]) -> UnfitError:
        spread = next(one for one in arguments if one.spread)
        return UnfitError(
            f"`{text(spread.value)[:60]}` hides which argument goes to which parameter. "
            "Rewrite the call in the same plan."
        )

    def _argument(self, slot: Slot) -> Argument | None:
        return self._binding.given.get(slot.old) if slot.old else None

    def _has_value(self, slot: Slot) -> bool:
        return bool(self._argument(slot) or slot.argument)

    def _is_named(self, slot: Slot) -> bool:
        argument = self._argument(slot)
        if argument:
            return argument.label is not None
        return self._new_value(slot) != slot.argument

    def _needs_position(self, slot: Slot) -> bool:
        if not slot.parameter.by_name:
            return True
        if not self._rules.prefers_positions or self._is_named(slot) or any(one.label for one in self._call.arguments):
            return False
        earlier = self._slots[: self._slots.index(slot)]
        return all(self._has_value(one) or self._rules.skipped(one.parameter) for one in earlier)

    def _new_value(self, slot: Slot) -> str:
        """The plan may give the argument with its name."""
        label = (self._rules.label % slot.parameter.name).strip() if self._rules.label else None
        if label and slot.argument.startswith(label) and not slot.argument.startswith(label + label[-1]):
            return slot.argument.removeprefix(label).strip()
        return slot.argument

    def _by_position(self, slot: Slot) -> NewItem:
        argument = self._argument(slot)
        if argument and argument.label:
            return NewItem([ItemSpan(*argument.value.byte_range)], argument.item)
        if argument:
            return self._as_written(argument)
        spreads = [one for one in self._binding.more_named if one.spread]
        if spreads and not slot.argument:
            raise self._spread_error(spreads)
        value = self._new_value(slot) or self._rules.skipped(slot.parameter)
        if not value:
            raise UnfitError(f"It leaves `{slot.parameter.name}` out, but must pass something in that position.")
        return NewItem([self._file.encoded(value)])

    def _by_name(self, slot: Slot) -> NewItem:
        argument = self._argument(slot)
        label = (self._rules.label % slot.parameter.name).encode()
        if argument is None:
            return NewItem([label + self._file.encoded(self._new_value(slot))])
        if argument.label is None:
            return NewItem([label, *self._as_written(argument).pieces], argument.item)
        if text(argument.label) == slot.parameter.name:
            return self._as_written(argument)
        return NewItem(
            [slot.parameter.name.encode(), ItemSpan(argument.label.end_byte, argument.item.code.end)], argument.item
        )

    def _as_written(self, argument: Argument) -> NewItem:
        pieces: list[Piece] = [argument.item.code]
        if argument.needs_brackets:
            pieces = [b"(", *pieces, b")"]
        return NewItem(pieces, argument.item)

    def _in_call_order(self, entries: list[NewItem]) -> list[NewItem]:
        """New ones come last, but before a spread of names that ends the call."""
        last = self._call.arguments[-1] if self._call.arguments else None
        end = self._call.listed.inside.end
        if last and last.spread == "names":
            end = last.item.start - 1
        return sorted(entries, key=lambda entry: entry.item.start if entry.item else end)

    def _check_order(self, entries: list[NewItem]) -> bool:
        """Whether two arguments with side effects change places."""
        by_item = {argument.item: (old, argument) for old, argument in self._binding.given.items()}
        ordered = [by_item[entry.item] for entry in entries if entry.item in by_item]
        reorders_effects = False
        for at, (parameter, argument) in enumerate(ordered):
            for _, overtaken in ordered[at + 1 :]:
                if overtaken.item.start > argument.item.start:
                    continue
                if self._rules.must_follow(argument, parameter, overtaken):
                    raise UnfitError(
                        f"`{text(overtaken.value)[:60]}` must be evaluated before `{text(argument.value)[:60]}`. "
                        "Rewrite the call in the same plan."
                    )
                if self._rules.side_effect(argument.value) and self._rules.side_effect(overtaken.value):
                    reorders_effects = True
        return reorders_effects
