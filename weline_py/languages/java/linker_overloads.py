"""The overloads that a call can mean, by the types that are written for its arguments."""

import re

from weline_py.languages.common.files import Files
from weline_py.languages.common.values import WordPlace
from weline_py.languages.java.overloads import argument_types, may_pass_all
from weline_py.languages.java.project_types import erasure
from weline_py.syntax.model import Definition
from weline_py.syntax.sites.dialect import part, parts_of
from weline_py.syntax.sites.reader import Reader

_TYPE_PARAMETER = r"(?:(?:class|interface|record)\s+\w+\s*|\s)<(?:[^;{()]*,)?\s*%s\s*(?:[>,]|extends\b)"


def callable_overloads(files: Files, path: str, place: WordPlace, overloads: list[Definition]) -> list[Definition]:
    reader = files.reader(path)
    if reader is None:
        return overloads
    name = reader.root.named_descendant_for_byte_range(place.start, place.end)
    if name is None or name.parent is None or name.parent.type != "method_invocation":
        return overloads
    given = _without_variables(reader, argument_types(parts_of(part(name.parent, "arguments"))), "")
    expected = {overload: _parameter_types(files, overload) for overload in overloads}
    exact = [overload for overload in overloads if expected[overload] == given and "" not in given]
    possible = [one for one, types in expected.items() if types is None or may_pass_all(given, _widest(types))]
    return exact or possible or overloads


def _parameter_types(files: Files, method: Definition) -> list[str] | None:
    """None for a method that takes any number of arguments."""
    reader = files.reader(method.path)
    start = method.symbol.name_byte
    name = reader.root.named_descendant_for_byte_range(start, start + 1) if reader else None
    if reader is None or name is None or not method.path.endswith(".java"):
        return None
    parameters = parts_of(part(name.parent, "parameters"))
    if any(parameter.type != "formal_parameter" for parameter in parameters):
        return None
    written = (reader.text(part(one, "type")) + reader.text(part(one, "dimensions")) for one in parameters)
    return _without_variables(reader, [erasure(one) for one in written], "?")


def _widest(types: list[str]) -> list[str]:
    return ["Object" if written == "?" else written for written in types]


def _without_variables(reader: Reader, types: list[str], stand_in: str) -> list[str]:
    """The types, with `stand_in` in place of each type variable."""
    source = reader.data.decode(errors="replace")
    known = []
    for written in types:
        name = written.rstrip("[]")
        is_variable = name[:1].isupper() and re.search(_TYPE_PARAMETER % re.escape(name), source)
        if is_variable:
            known.append(stand_in)
        else:
            known.append(written)
    return known
