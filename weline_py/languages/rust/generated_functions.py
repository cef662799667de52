"""The private functions that a Rust file's own macros declare. A move cannot make them more visible."""

import re

from tree_sitter import Node

from weline_py.languages.common.signature_model import field, text

_FUNCTION = re.compile(r"(pub(?:\([^)]*\))?\s+|\$\w+\s+)?(?:(?:const|async|unsafe)\s+)*fn\s+(\$?\w+)")
_FOR_TRAIT = re.compile(r"\bimpl\b[^{;]*\bfor\b|\btrait\b")
_CALLED = re.compile(r"\b([a-z_]\w*)\s*(?:\(|::<)")


def generated_function_called(root: Node, user: str) -> str | None:
    """A generated private function that the text `user` calls.

    It takes the longest name, which is the least likely to match by chance.
    """
    called = set(_CALLED.findall(user))
    return max(sorted(called & _private_functions(root)), key=len, default=None)


def _private_functions(root: Node) -> set[str]:
    """Where a macro is given the name, any word of its call may be one."""
    statements = root.named_children
    macros = {text(field(node, "name")): text(node) for node in statements if node.type == "macro_definition"}
    names = set()
    for node in statements:
        call = node.named_child(0) if node.type == "expression_statement" else node
        definition = macros.get(text(field(call, "macro")), "")
        if _FOR_TRAIT.search(definition):
            continue
        for visibility, name in _FUNCTION.findall(definition):
            if visibility:
                continue
            if name.startswith("$"):
                names.update(re.findall(r"\b[a-z_]\w*\b(?!\s*\()", text(call)))
            else:
                names.add(name)
    return names
