"""Weline. The names here are its whole public Python API; every module below is internal."""

# Not `typing.TYPE_CHECKING`: hooks import this package, and must start fast.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from weline_py.api import Project, Result, open_project
    from weline_py.errors import WelineError

__all__ = ["Project", "Result", "WelineError", "open_project"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("weline_py.errors" if name == "WelineError" else "weline_py.api"), name)
