"""What a function's signature says of its parameters, where that tells overloads apart."""

import re
from functools import lru_cache

from weline_py.syntax.model import Definition

_ARROWS = re.compile(r"[-=]>|<-")
_NO_PART_OF_TYPE = re.compile(r"@\w+(?:\([^)]*\))?|\bfinal\b|=.*|\b\w+(?:\.|::)(?=\w)|<.*>")
_TYPE_VARIABLE = re.compile(r"(?:[A-Z]\d?|T[A-Z][a-z]\w*)\W*")
_CACHED_SIGNATURES = 4096  # Each overload of a name is compared with every other.


def arity(definition: Definition) -> int:
    """The number of a function's parameters, as far as its signature goes."""
    return len(parameters_of(definition))


def has_modifier(definition: Definition, modifier: str) -> bool:
    return modifier in definition.symbol.signature.partition("(")[0].split()


def same_parameters(base: Definition, heir: Definition) -> bool:
    """By the spelling of their types. A type variable of the base stands for any type."""
    ours = list(map(_type_of, parameters_of(base)))
    theirs = list(map(_type_of, parameters_of(heir)))
    return len(ours) == len(theirs) and all(
        one == other or _TYPE_VARIABLE.fullmatch(one) for one, other in zip(ours, theirs, strict=True)
    )


def parameters_of(definition: Definition) -> tuple[str, ...]:
    return _parameters(definition.symbol.name, definition.symbol.signature)


@lru_cache(maxsize=_CACHED_SIGNATURES)
def _parameters(name: str, signature: str) -> tuple[str, ...]:
    return tuple(split_list(signature.partition(f"{name}(")[2] or signature.partition("(")[2]))


def split_list(written: str) -> list[str]:
    """At the commas outside brackets, up to a bracket that was not opened."""
    depth = 0
    parameters = [""]
    for character in _ARROWS.sub("", written):
        depth += (character in "(<[{") - (character in ")>]}")
        if depth < 0:
            break
        if not depth and character == ",":
            parameters.append("")
        else:
            parameters[-1] += character
    return [parameter for parameter in parameters if parameter.strip() not in ("", "void")]


@lru_cache(maxsize=_CACHED_SIGNATURES)
def _type_of(parameter: str) -> str:
    """Of `name: Type`, of `Type name`, or of a type alone."""
    parameter = _NO_PART_OF_TYPE.sub(" ", parameter)
    if ":" in parameter:
        return "".join(parameter.partition(":")[2].split())
    tokens = re.findall(r"\w+|\S", parameter)
    return "".join(tokens[:-1] if len(tokens) > 1 and tokens[-1].isidentifier() else tokens)
