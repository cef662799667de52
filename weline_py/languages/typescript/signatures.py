"""What TypeScript adds to JavaScript's parameters."""

import re

from weline_py.languages.common.signature_model import Formal, Function, UnfitError
from weline_py.languages.javascript.signatures import JavaScriptRules

_LITERAL_TYPES = {r"-?[\d._]+": "number", r"true|false": "boolean", r"['\"`].*": "string"}


class _TypeScript(JavaScriptRules):
    checks_counts = True

    def declaration_for(self, function: Function, parameter: Formal, declaration: str) -> str:
        """A signature without a body can have neither a default nor a modifier."""
        if function.body or not (parameter.default or parameter.is_property):
            return declaration
        inferred = (name for pattern, name in _LITERAL_TYPES.items() if re.fullmatch(pattern, parameter.default))
        written = parameter.type or next(inferred, "")
        if not written:
            raise UnfitError(f"A signature without a body needs the type of `{parameter.name}`. Declare it with one.")
        if parameter.optional:
            return f"{parameter.name}?: {written}"
        return f"{parameter.name}: {written}"


RULES = _TypeScript()
