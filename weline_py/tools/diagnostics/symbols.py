"""`inspect_symbol`."""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from weline_py.errors import ErrorCode, WelineError
from weline_py.tools.arguments import InRepository
from weline_py.tools.bundle import answer_bundle
from weline_py.tools.bundle_arguments import BundleArguments, Name
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.toolbox import Tool, Toolbox

if TYPE_CHECKING:
    from weline_py.graph import Graph, Impact
    from weline_py.index import Definition

_MOST_DEFINITIONS = 5
_DEPTHS = {"callers": 1, "callees": 1, "impact": 3, "upstream": 3, "downstream": 3}


class SymbolArguments(InRepository):
    symbol: Name = Field(description="A name like Cart.save.")
    mode: Literal["context", "references", "callers", "callees", "impact", "upstream", "downstream"] = Field(
        "context", description="context and references show code. impact, upstream and downstream go to depth 3."
    )


def inspect_symbol(toolbox: Toolbox, caller: Caller, given: SymbolArguments) -> Answer:
    if given.mode not in _DEPTHS:
        shared = given.model_dump(include=set(InRepository.model_fields))
        return answer_bundle(toolbox, caller, BundleArguments.parse(shared | {"symbols": [given.symbol]}))
    project = toolbox.project(given, caller)
    is_ready = project.index.refresh(toolbox.wait_for(caller), caller.progress).complete
    definitions = project.index.find_symbols(given.symbol, every_scope=True)
    if not definitions:
        if is_ready:
            advice = "Mode context names the nearest."
        else:
            advice = "The index is still being built; ask again."
        raise WelineError(ErrorCode.NOT_FOUND, f"No definition of {given.symbol} is indexed. {advice}")
    lines = []
    results = []
    for definition in definitions[:_MOST_DEFINITIONS]:
        reach = _reach(project.graph, definition, given.mode)
        related = [{"depth": one.depth, **_place(one.path, one.definition)} for one in reach.callers]
        fields = {**_place(definition.path, definition), "related": related, "complete": reach.complete and is_ready}
        doubt = "" if fields["complete"] else "; there may be more"
        lines.append(f"{given.mode} of {_line(fields)}: {len(related)}{doubt}")
        lines += [f"  depth {one['depth']}: {_line(one)}" for one in related]
        if given.mode == "impact":
            subclasses = [_place(subclass.path, subclass) for subclass in reach.subclasses]
            lines += [
                *(f"  subclass: {_line(subclass)}" for subclass in subclasses),
                *(f"  test: {path}" for path in reach.tests),
            ]
            fields |= {"subclasses": subclasses, "tests": list(reach.tests)}
        results.append(fields)
    if more := len(definitions[_MOST_DEFINITIONS:]):
        lines.append(f"{more} more symbols have this name. Qualify it, as in Cart.save.")
    return Answer("\n".join(lines), lambda: {"mode": given.mode, "symbols": results, "symbol_count": len(definitions)})


def _reach(graph: "Graph", definition: "Definition", mode: str) -> "Impact":
    if mode in ("callees", "downstream"):
        return graph.callees(definition, _DEPTHS[mode])
    return graph.impact(definition, _DEPTHS[mode])


def _place(path: str, definition: "Definition | None") -> dict[str, object]:
    if definition is None:
        return {"symbol": "", "path": path, "line": 1}
    return {"symbol": definition.symbol.qualified_name, "path": path, "line": definition.symbol.name_line}


def _line(place: dict[str, object]) -> str:
    return f"{place['symbol'] or 'the top level'} at {place['path']}:{place['line']}"


TOOLS = (Tool("inspect_symbol", "A symbol's uses, callers, callees or impact.", SymbolArguments, inspect_symbol, True),)
