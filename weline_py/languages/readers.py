"""Open the use reader of a file's language: `READER` in the part `reader`."""

from collections.abc import Sequence

from weline_py.languages import part
from weline_py.languages.parsing import grammar_of, kept_tree, parse
from weline_py.syntax.parsing import ParsedFile, parse_without
from weline_py.syntax.sites.by_name import ByNameReader
from weline_py.syntax.sites.reader import Reader


def open_reader(path: str, data: bytes) -> Reader | None:
    """None for a file that is not code, and for one that takes too long to parse."""
    parsed = parse(path, data)
    if parsed is None:
        return None
    return _reader_of(parsed, data)


def open_partial_reader(language: str, data: bytes, skipped: Sequence[tuple[int, int]]) -> Reader | None:
    """None if the whole tree is at hand, or the rest has an error: the parser might recover in another way."""
    if kept_tree(language, data):
        return None
    parsed = parse_without(grammar_of(language), data, skipped)
    if parsed is None or parsed.has_errors:
        return None
    return _reader_of(parsed, data)


def _reader_of(parsed: ParsedFile, data: bytes) -> Reader:
    module = part(parsed.language, "reader")
    kind: type[Reader] = module.READER if module else ByNameReader
    return kind(parsed, data)
