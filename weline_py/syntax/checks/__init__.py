"""The syntax errors that an edit adds. Only new ones count: a file may be broken, or newer than its checker."""

from weline_py.syntax.checks.data import check_data, data_format
from weline_py.syntax.checks.python import check_python
from weline_py.syntax.checks.trees import check_tree
from weline_py.syntax.checks.verdict import SyntaxFault, Verdict
from weline_py.syntax.languages import CODE_LANGUAGES, language_of

__all__ = ["SyntaxFault", "Verdict", "check_syntax"]


def check_syntax(path: str, old: bytes | None, new: bytes) -> Verdict:
    """`old` is None for a new file."""
    language = language_of(path, new)
    if language == "python":
        return check_python(path, old, new)
    if language in CODE_LANGUAGES:
        return check_tree(path, old, new)
    if kind := data_format(path):
        return check_data(kind, path, old, new)
    return Verdict(checked=False, note="no checker for this kind of file")
