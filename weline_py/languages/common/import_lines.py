"""Add and remove the statements in a file's block of imports."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from tree_sitter import Node

from weline_py.languages.code import Code
from weline_py.languages.moving import Moves


def change_imports(
    moves: Moves,
    code: Code,
    present: Sequence[Node],
    added: Collection[str],
    dropped: Collection[Node],
    heading: int,
    is_apart: Callable[[str], bool],
) -> None:
    """A new statement follows the one that sorts before it. `heading` is the offset after which a first one goes.

    `is_apart` tells a statement of a kind that has a block of its own, such as a static import.
    """
    kept = [node for node in present if node not in dropped]
    if added and dropped and not kept:
        first, *dropped = sorted(dropped, key=lambda node: node.start_byte)
        separator = code.newline + code.indent(first.start_byte)
        moves.replace(code.path, (first.start_byte, first.end_byte), separator.join(sorted(added)))
        added = ()
    for start, end in _runs(code, dropped):
        moves.replace(code.path, code.with_line(start, end), "")
    if not added:
        return
    if not kept:
        block = code.newline.join(sorted(added))
        moves.insert(code.path, heading, code.newline * 2 + block if heading else block + code.newline * 2)
        return
    texts: defaultdict[int, str] = defaultdict(str)
    for line in sorted(added):
        alike = [node for node in kept if is_apart(code.text(node)) == is_apart(line)] or kept
        earlier = [node for node in alike if code.text(node) < line]
        separator = code.newline + code.indent(alike[0].start_byte)
        if earlier:
            texts[_end_of(code, max(earlier, key=code.text))] += separator + line
        else:
            texts[alike[0].start_byte] += line + separator
    for offset, text in texts.items():
        moves.insert(code.path, offset, text)


def _runs(code: Code, nodes: Collection[Node]) -> list[tuple[int, int]]:
    """Statements on neighbouring lines go as one, so that no blank line is left double."""
    runs: list[tuple[int, int]] = []
    for node in sorted(nodes, key=lambda node: node.start_byte):
        if runs and code.between(runs[-1][1], node.start_byte) == code.newline:
            runs[-1] = (runs[-1][0], node.end_byte)
        else:
            runs.append((node.start_byte, node.end_byte))
    return runs


def _end_of(code: Code, node: Node) -> int:
    """With a comment on its line."""
    end = code.line_end(node.end_byte)
    has_comment = code.between(node.end_byte, end).lstrip().startswith(("//", "#"))
    return end if has_comment else node.end_byte
