"""A reader for each language: `READER` in the module that this table names."""

from importlib import import_module

from weline_py.syntax.parsing import parse
from weline_py.syntax.sites.reader import Reader

_SHARED_MODULES = {"javascript": "ecmascript", "typescript": "ecmascript", "tsx": "ecmascript", "cpp": "c"}


def open_reader(path: str, data: bytes) -> Reader | None:
    """None for a file that is not code, and for one that takes too long to parse."""
    parsed = parse(path, data)
    if parsed is None:
        return None
    module = import_module(f"{__name__}.{_SHARED_MODULES.get(parsed.language, parsed.language)}")
    reader: Reader = module.READER(parsed, data)
    return reader
