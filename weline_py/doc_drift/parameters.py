"""Set the arguments that a document shows against a function's parameters."""

import re
from dataclasses import dataclass

from weline_py.index import Definition
from weline_py.languages import language_of, traits_of
from weline_py.languages.common.overloads import parameters_of, split_list

_RECEIVERS = ("self", "cls", "this", "")


@dataclass(frozen=True)
class SignatureParameters:
    names: tuple[str, ...]
    fewest: int
    most: int | None
    is_whole: bool  # An outline cuts a long signature short.

    @classmethod
    def of(cls, definition: Definition) -> "SignatureParameters":
        written = [one for one in parameters_of(definition) if _name(one, definition.path) not in _RECEIVERS]
        rests = [one for one in written if "..." in one or one.strip().startswith("*")]
        needed = [one for one in written if one not in rests and "=" not in one and "?:" not in one]
        names = tuple(_name(one, definition.path) for one in written)
        signature = definition.symbol.signature
        most = None if rests else len(written)
        is_whole = signature.count("(") == signature.count(")")
        return cls(names, len(needed), most, is_whole)

    def are_spelled_by(self, arguments: str) -> bool:
        """The document gives the whole list, by name."""
        given = [one for one in split_list(arguments) if one.strip() not in (*_RECEIVERS, "*", "/")]
        is_same = (re.search(rf"\b{re.escape(name)}\b", one) for name, one in zip(self.names, given, strict=False))
        return len(given) == len(self.names) > 0 and all(is_same)

    def take(self, arguments: str) -> bool:
        given = split_list(arguments)
        if not (given and self.is_whole) or "..." in arguments or "…" in arguments:
            return True
        matches = (re.match(r"\s*(\w+)=(?![=>])", one) for one in given)
        keywords = {match[1] for match in matches if match}
        fits_the_rest = self.most is None or (len(given) <= self.most and keywords <= set(self.names))
        return len(given) >= self.fewest and fits_the_rest


def _name(parameter: str, path: str) -> str:
    if variable := re.search(r"\$(\w+)", parameter):
        return variable[1]
    head = re.split(r"=|(?<!:):(?!:)", parameter)[0]  # Before a default value, or a type after a colon.
    words: list[str] = re.findall(r"\w+", head) or [""]
    if traits_of(language_of(path)).parameter_names_come_first or "$" in parameter:
        return words[0]
    return words[-1]
