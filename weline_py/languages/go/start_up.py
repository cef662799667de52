"""The code that a Go package runs when a program starts."""

from tree_sitter import Node

from weline_py.languages.common.signature_model import descendants, field, text
from weline_py.syntax.sites.dialect import words

_PURE_CALLS = words("""
    append byte cap errors.New float32 float64 fmt.Errorf fmt.Sprintf int int32 int64 len make max min new
    regexp.MustCompile rune string strings.NewReplacer time.Duration uint uint32 uint64
""")


def start_up_code(root: Node) -> list[Node]:
    """A file's `init` functions, and its variables whose values may have a side effect."""
    return [node for node in root.named_children if _is_init(node) or _has_call(node)]


def _is_init(node: Node) -> bool:
    return node.type == "function_declaration" and text(field(node, "name")) == "init"


def _has_call(node: Node) -> bool:
    return node.type == "var_declaration" and bool(eager_calls(node))


def eager_calls(node: Node) -> list[Node]:
    """The calls that run when the node is evaluated, and may have a side effect."""
    calls = [one for one in descendants(node, ("func_literal",)) if one.type == "call_expression"]
    callees = [(call, text(field(call, "function"))) for call in calls]
    own_types = _types_of_file(node) if calls else set()
    return [call for call, callee in callees if not _is_pure(callee) and callee not in own_types]


def _types_of_file(node: Node) -> set[str]:
    """A call of one is a conversion."""
    root = node
    while root.parent:
        root = root.parent
    declarations = [one for one in root.named_children if one.type == "type_declaration"]
    return {text(field(spec, "name")) for declaration in declarations for spec in declaration.named_children}


def _is_pure(callee: str) -> bool:
    # As in `var _ Shape = (*Square)(nil)`.
    is_conversion = callee.startswith(("(*", "[]"))
    return is_conversion or callee in _PURE_CALLS
