"""What forbids a new signature, whatever the calls that name the function look like."""

import re
from collections.abc import Sequence

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.change_signature import ChangeSignature
from weline_py.editing.refactorings.signature.code_files import CodeFiles, occurrence_at
from weline_py.editing.refactorings.signature.family import Family, FunctionDeclaration
from weline_py.editing.refactorings.signature.new_lists import keeps_calls, keeps_order, renamed
from weline_py.errors import ErrorCode
from weline_py.languages.common.signature_model import Slot, UnfitError


def refuse_obstacles(declaration: FunctionDeclaration, slots: Sequence[Slot], family: Family, files: CodeFiles) -> None:
    function = declaration.function
    rules = declaration.file.rules
    if renamed(slots) and rules.is_injected_by_name(function):
        raise UnfitError("A framework chooses its arguments by their names. Edit it as text, with what provides them.")
    if keeps_order(function, slots):
        return
    _refuse_overload_clash(declaration, slots, family)
    if keeps_calls(function, slots, rules) and not rules.ignores_extra_arguments:
        return
    if caller := rules.hidden_caller(function):
        raise UnfitError(f"It is called by {caller}, and Weline cannot change that call.")
    is_type_in_family = any(member.function.body is None for member in family.members)
    if rules.is_typed_elsewhere(function) and not is_type_in_family and not keeps_calls(function, slots, rules):
        raise UnfitError("The type or the call that receives it decides its arguments. Edit that and it as text.")
    if word := rules.reads_arguments(function):
        raise UnfitError(f"Its body reads the arguments by position, through `{word}`. Edit that first.")
    if path := _file_with_lambdas(declaration, files):
        raise UnfitError(f"A lambda can implement it without naming it, and {path} may have one. Edit it as text.")


def check_library_ties(operation: ChangeSignature, family: Family, files: CodeFiles) -> list[str]:
    """Refuses a method that a library probably calls, unless `include` names its line. Warns of a possible one."""
    if family.target.file.rules.constructed_class(family.target.function):
        return []
    places = [occurrence_at(one.file, one.function.name, certain=True) for one in family.members]
    warnings = []
    for definition, tie in files.codebase.graph.ties(places, files.contents):
        place = f"{definition.path}:{definition.symbol.name_line}"
        subject = f"`{definition.symbol.qualified_name}` {tie.reason}"
        if tie.is_likely and not any(f"{entry}:".startswith(f"{place}:") for entry in operation.include):
            message = f'{subject}, so its parameters must stay. If you know better, put "{place}" in `include`.'
            raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message)
        warnings.append(f"Warning: {subject}.")
    return warnings[:1]


def _refuse_overload_clash(declaration: FunctionDeclaration, slots: Sequence[Slot], family: Family) -> None:
    rules = declaration.file.rules
    if not rules.has_overloads:
        return
    erased = rules.erased([slot.parameter for slot in slots])
    for rival in family.rivals:
        if rules.erased(rival.function.parameters) == erased:
            raise UnfitError(f"It would take the same types as the overload at {rival.place}.")


def _file_with_lambdas(declaration: FunctionDeclaration, files: CodeFiles) -> str:
    """A file that may implement the method with a lambda: it names the type, or calls a function that takes it."""
    rules = declaration.file.rules
    name = rules.lambda_type(declaration.function)
    if not name:
        return ""
    index = files.codebase.index
    paths = [path for path in index.files_with_word(name) if files.open(path)]
    taker = re.compile(rb"(\w+)\s*\([^(){};]*\b%b\b" % re.escape(name.encode()))
    takers = {found.decode() for path in paths for found in taker.findall(files.data(path))}
    paths += [path for word in sorted(takers) for path in index.files_referring(word, ["call"])]
    return next((path for path in paths if rules.has_lambdas(files.data(path))), "")
