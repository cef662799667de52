"""The declarations that must keep one signature, and those of the same name that must not."""

from dataclasses import dataclass, field

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.change_signature import ChangeSignature
from weline_py.editing.refactorings.signature.code_files import CodeFiles, SignatureFile, definition_at
from weline_py.editing.splicing.targets import find_declarations
from weline_py.errors import ErrorCode
from weline_py.index import Definition
from weline_py.languages import title_of
from weline_py.languages.common.signature_model import Function, text
from weline_py.syntax.model import Symbol
from weline_py.words.phrases import listed


@dataclass(frozen=True, eq=False)
class FunctionDeclaration:
    file: SignatureFile
    function: Function
    definition: Definition | None = None

    @property
    def key(self) -> tuple[str, int]:
        return self.file.path, self.function.name.start_byte

    @property
    def place(self) -> str:
        return self.file.place(self.function.name.start_byte)


@dataclass
class Family:
    members: list[FunctionDeclaration]  # The one that the plan names comes first.
    rivals: list[FunctionDeclaration] = field(default_factory=list)  # Such as overloads.
    stand_ins: list[Definition] = field(default_factory=list)  # Properties that override it, or that it overrides.

    @property
    def target(self) -> FunctionDeclaration:
        return self.members[0]

    def has(self, declaration: FunctionDeclaration) -> bool:
        return any(member.key == declaration.key for member in self.members)


def find_target(operation: ChangeSignature, files: CodeFiles) -> FunctionDeclaration:
    """A class stands for its constructor."""
    source = files.codebase.snapshot.source(files.codebase.layout.origin(operation.path))
    file = files.open(source.path)
    if file is None:
        raise RefusalError(
            ErrorCode.EDIT_NOT_APPLICABLE,
            f"Weline cannot change a signature in {title_of(source.language)}. Edit the function and its calls with "
            "replace_text; the answer then lists the calls that are left.",
        )
    symbols = find_declarations(operation, source)
    found = [
        FunctionDeclaration(file, one, definition_at(file, one.name)) for s in symbols for one in _functions(file, s)
    ]
    if not found:
        raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, _why_no_function(file, symbols[0]))
    if not all(file.rules.is_twin(found[0].function, other.function) for other in found[1:]):
        handles = (f"{source.handle(one.definition.symbol)} ({one.place})" for one in found if one.definition)
        message = f"{operation.target} has several meanings in {source.path}. Name one: {listed(handles)}."
        raise RefusalError(ErrorCode.EDIT_SYMBOL_AMBIGUOUS, message)
    # Overload signatures come before the implementation, which has all the parameters.
    return found[-1]


def _why_no_function(file: SignatureFile, symbol: Symbol) -> str:
    handle = file.source.handle(symbol)
    node = file.node_at(symbol.name_byte, symbol.name_byte + 1).parent
    reason = file.rules.why_no_function(node) if node else ""
    if reason:
        return f"The parameters of {handle} cannot be changed. {reason}"
    if symbol.kind == "class":
        return (
            f"{handle} declares no constructor. If it inherits one, name that class. If its fields make one, edit "
            "them and the calls with replace_text."
        )
    return f"{handle} is a {symbol.kind} without a list of parameters. Name a function."


def _functions(file: SignatureFile, symbol: Symbol) -> list[Function]:
    if function := file.function_named(symbol.name_byte, symbol.name):
        return [function]
    owner = file.node_at(symbol.name_byte, symbol.name_byte + 1).parent
    if owner and symbol.kind in ("class", "enum"):
        return file.rules.constructors(owner)
    return []


def find_family(target: FunctionDeclaration, files: CodeFiles) -> Family:
    rules = target.file.rules
    family = Family([target])
    if owner := rules.constructed_class(target.function):
        for function in rules.constructors(owner):
            other = FunctionDeclaration(target.file, function, definition_at(target.file, function.name))
            if family.has(other):
                continue
            if rules.is_twin(target.function, function):
                family.members.append(other)
            else:
                family.rivals.append(other)
        return family
    known = [target.definition] if target.definition else []
    bound = files.codebase.graph.family(known, files.contents)
    family.stand_ins = [definition for definition in bound if _declaration(definition, files) is None]
    passed_over: dict[tuple[str, int], FunctionDeclaration] = {}
    for member in family.members:
        if member.definition is None:
            continue
        relatives = files.codebase.graph.relatives(member.definition)
        fitting = relatives.fitting if rules.has_implicit_interfaces else ()
        for definition in (*relatives.alongside, *relatives.inherited, *fitting, *bound):
            other_one = _declaration(definition, files)
            if other_one is None or family.has(other_one):
                continue
            is_alongside = definition in relatives.alongside
            belongs = rules.is_twin if is_alongside else rules.may_override
            if belongs(member.function, other_one.function):
                family.members.append(other_one)
            elif is_alongside or (rules.has_overloads and definition in relatives.inherited):
                passed_over[other_one.key] = other_one
    family.rivals = [other for other in passed_over.values() if not family.has(other)]
    return family


def _declaration(definition: Definition, files: CodeFiles) -> FunctionDeclaration | None:
    file = files.open(definition.path)
    if file is None:
        return None
    function = file.function_named(definition.symbol.name_byte, definition.symbol.name)
    if function is None:
        return None
    return FunctionDeclaration(file, function, definition)


def name_of(declaration: FunctionDeclaration) -> str:
    if declaration.definition:
        return declaration.file.source.handle(declaration.definition.symbol)
    return text(declaration.function.name)
