"""Find the symbol or section that an operation names, and check its digest."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process, utils

from weline_py.editing.failures import RefusalError
from weline_py.editing.operations.base import SymbolOperation
from weline_py.editing.splicing.guards import is_unchanged
from weline_py.errors import ErrorCode
from weline_py.languages.names import Spelling, closest, matching_symbols, symbol_uid
from weline_py.regions import Source, guard_matches
from weline_py.syntax.model import Symbol
from weline_py.words.phrases import listed

Candidate = tuple[Source, Symbol]
_SHOWN_CANDIDATES = 4


def find_target(operation: SymbolOperation, source: Source, *, needs_digest: bool = False) -> Symbol:
    symbol = _only_match(operation, source)
    if symbol.doubt and operation.needs_span:
        raise _in_doubt(source, symbol)
    if _has_digest(operation, source, symbol) or not (operation.expected_digest or needs_digest):
        return symbol
    region = source.symbol_region(symbol)
    name = f"{source.handle(symbol)} in {source.path}"
    if region.digest is None:
        message = f"{name} holds bytes that are not UTF-8, so it has no digest. Use replace_text on its ASCII parts."
        raise RefusalError(ErrorCode.EDIT_ENCODING_UNSUPPORTED, message, [region])
    if not operation.expected_digest:
        message = f"Replacing {name} needs expected_digest, which shows that you have seen all of it."
        raise RefusalError(ErrorCode.EDIT_DIGEST_REQUIRED, message, [region])
    if is_unchanged(operation, source.sha256):
        cause = "has another digest"
    else:
        cause = "is not as it was when it was read"
    raise RefusalError(ErrorCode.EDIT_DIGEST_STALE, f"{name} {cause}.", [region])


def find_declarations(operation: SymbolOperation, source: Source) -> list[Symbol]:
    """Overloads, or a getter and its setter, share their name, so a rename means them all."""
    found = closest(_matches(operation, source))
    if len(found) > 1 and not operation.expected_digest and len({symbol.qualified_name for symbol in found}) == 1:
        return found
    return [find_target(operation, source)]


def pick_by_guards(operation: SymbolOperation, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Narrows the candidates by the digest, then by the file's hash. Empty if neither fits any."""
    by_digest = [candidate for candidate in candidates if _has_digest(operation, *candidate)]
    by_file = [candidate for candidate in by_digest or candidates if is_unchanged(operation, candidate[0].sha256)]
    return by_file or by_digest


def _in_doubt(source: Source, symbol: Symbol) -> RefusalError:
    message = (
        f"Weline cannot tell where {source.handle(symbol)} in {source.path} starts and ends, because of "
        f"{symbol.doubt}. Use replace_text, or replace_range with the lines that you mean."
    )
    return RefusalError(ErrorCode.EDIT_SPAN_UNPROVEN, message, [source.symbol_region(symbol)])


def _has_digest(operation: SymbolOperation, source: Source, symbol: Symbol) -> bool:
    return guard_matches(operation.expected_digest, source.data[symbol.start_byte : symbol.end_byte])


def _only_match(operation: SymbolOperation, source: Source) -> Symbol:
    matches = _matches(operation, source)
    found = closest([match for match in matches if _has_digest(operation, source, match[1])] or matches)
    if len(found) == 1:
        return found[0]
    if not found:
        raise _not_found(operation, source, operation.if_not_found)
    handles = listed(f"{source.handle(symbol)} (line {symbol.name_line})" for symbol in found)
    message = f"{operation.target} has several meanings in {source.path}. Name one: {handles}."
    raise RefusalError(operation.if_ambiguous, message, map(source.symbol_region, found[:_SHOWN_CANDIDATES]))


def _matches(operation: SymbolOperation, source: Source) -> list[tuple[int, Symbol]]:
    symbols = source.outline.symbols
    name = operation.target_name
    if operation.symbol_uid:
        uid = operation.symbol_uid
        if found := [(1, s) for s in symbols if symbol_uid(source.path, s.kind, source.handle(s)) == uid]:
            return found
    if not name:
        return []
    fits = {position: fit for fit, position in matching_symbols(Spelling.parse(name), source.path, source.outline)}
    # A handle as shown always names its symbol, even where it also spells the end of another's.
    best = max(fits.values(), default=0) + 1
    fits |= {position: best for position, symbol in enumerate(symbols) if source.handle(symbol) == name}
    return [(fit, symbols[position]) for position, fit in sorted(fits.items())]


def _not_found(operation: SymbolOperation, source: Source, code: str) -> RefusalError:
    symbols = source.outline.symbols
    if not symbols:
        return RefusalError(code, f"Weline sees no symbols or sections in {source.path}. Use replace_text.")
    handles = [source.handle(symbol) for symbol in symbols]
    near = process.extract(operation.target, handles, scorer=fuzz.WRatio, processor=utils.default_process, limit=6)
    message = f"{source.path} has no {operation.target}. The nearest: {listed(handle for handle, _, _ in near)}."
    return RefusalError(code, message, [source.symbol_region(symbols[near[0][2]])])
