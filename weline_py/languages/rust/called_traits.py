"""Whether Rust code may need a trait in scope, although it does not name it."""

import re

from weline_py.languages.common.move_model import CodeVersion, MovingProject, Word
from weline_py.languages.rust.module_tree import rooted
from weline_py.languages.rust.moved_users import mentions
from weline_py.languages.rust.use_edits import RustImport

_STANDARD = {
    "Write": "write write_all write_fmt write_str write_char writeln flush",
    "Read": "read read_exact read_to_end read_to_string bytes take chain by_ref",
    "BufRead": "lines read_line read_until fill_buf consume split",
    "Seek": "seek rewind stream_position",
    "Error": "source description cause",
    "Hasher": "finish write write_u8 write_u32 write_u64 write_usize",
    "BuildHasher": "build_hasher hash_one",
    "Display": "fmt",
    "Debug": "fmt",
    "Any": "type_id",
    "Future": "poll",
}
_CALLED = re.compile(r"(?:\.|::)\s*(\w+)|\b(write|writeln)!")


def called_names(text: str) -> set[str]:
    return {method or macro for method, macro in _CALLED.findall(text)}


def members_of(code: CodeVersion, name: str) -> set[str]:
    traits = [symbol for symbol in code.symbols([name]) if symbol.kind == "trait"]
    return {one.name for one in code.outline.symbols if traits and one.qualified_name.startswith(f"{name}.")}


def may_be_called(project: MovingProject, code: CodeVersion, entry: RustImport, text: str) -> bool:
    """Whether `text` may call a method of what an import names."""
    name = entry.wanted.path[-1]
    called = called_names(text)
    if not name[0].isupper() or not called:
        return False
    start = code.data.rfind(name.encode(), *entry.item.byte_range)
    if start >= 0:
        found = project.meaning(code.path, Word(name, start, start + len(name)))
        if found:
            return any(members_of(project.code(one.path), one.symbol.qualified_name) & called for one in found)
    path = rooted(project, code.path, entry.wanted.path)
    if path != entry.wanted.path:
        files = project.imported_files(code.path, "::".join(path))
        if files:
            return any(members_of(project.code(file), name) & called for file in files)
    snake_case = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    if called & {snake_case, *_STANDARD.get(name, "").split()} or name.endswith("Ext"):
        return True
    # An import that its file never names can only be a trait.
    is_known = name in _STANDARD or entry.wanted.path[0] in ("std", "core", "alloc")
    return not is_known and not entry.wanted.visibility and not mentions(code, entry.wanted.local)
