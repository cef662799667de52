"""What a rename names, and whether a library needs that name to stay."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.rename_symbol import RenameSymbol
from weline_py.editing.splicing.targets import find_declarations
from weline_py.errors import ErrorCode
from weline_py.graph import Graph, Occurrence
from weline_py.index import Definition
from weline_py.languages.names import Spelling
from weline_py.regions import Source
from weline_py.syntax.model import Symbol


def find_renamed(operation: RenameSymbol, source: Source, graph: Graph) -> tuple[list[Definition], str]:
    """The declarations, and their name for messages. A field that only methods assign is found too."""
    try:
        symbols = find_declarations(operation, source)
    except RefusalError as refusal:
        if refusal.code != ErrorCode.EDIT_SYMBOL_NOT_FOUND:
            raise
        field = _assigned_field(operation, source, graph)
        if field is None:
            raise
        return [field], field.symbol.qualified_name
    return [_definition(source, symbol) for symbol in symbols], source.handle(symbols[0])


def check_ties(
    operation: RenameSymbol, graph: Graph, renamed: Sequence[Occurrence], contents: Mapping[str, bytes]
) -> list[str]:
    """Refuses a name that a library probably needs, unless `include` names its line. Warns of a possible need."""
    warnings = []
    for definition, tie in graph.ties(renamed, contents):
        place = f"{definition.path}:{definition.symbol.name_line}"
        subject = f"`{definition.symbol.qualified_name}` {tie.reason}"
        is_insisted_on = any(f"{entry}:".startswith(f"{place}:") for entry in operation.include)
        if tie.is_likely and not is_insisted_on:
            message = f'{subject}, so its name must stay. If you know better, put "{place}" in `include`.'
            raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message)
        warnings.append(f"Warning: {subject}.")
    return warnings[:1]


def _assigned_field(operation: RenameSymbol, source: Source, graph: Graph) -> Definition | None:
    *outer, name = Spelling.parse(operation.target_ref).parts
    owners = [symbol for symbol in source.outline.symbols if symbol.kind in ("class", "trait")]
    if outer and outer != ["self"]:
        try:
            owners = find_declarations(replace(operation, target_ref=".".join(outer), expected_digest=""), source)
        except RefusalError:
            return None
    contents = {source.path: source.data}
    fields = [graph.assigned_field(_definition(source, owner), name.removeprefix("$"), contents) for owner in owners]
    found = [field for field in fields if field]
    return found[0] if len(found) == 1 else None


def _definition(source: Source, symbol: Symbol) -> Definition:
    return Definition(source.path, source.outline.symbols.index(symbol), symbol)
