"""What a rename must know of Rust."""

import posixpath
import re
from collections.abc import Iterator

from weline_py.languages.common.linker import Linker
from weline_py.languages.common.renames import RenamedMember, RenameRules, Tie
from weline_py.languages.rust.linker import RustLinker
from weline_py.syntax.model import Definition

_PASTED = re.compile(r'\[<([\w\s$:"]+)>\]')


class _Rules(RenameRules):
    def tie(self, member: RenamedMember) -> Tie | None:
        """Why a library needs the name. A member's only base is the trait that its `impl` block names."""
        if member.bases:
            return Tie(f"is in an impl of `{member.bases[0].written}`, a trait from outside the project")
        return None

    def pasting_tie(self, linker: Linker, definition: Definition) -> Tie | None:
        """The `paste` crate joins `[<get_ $field>]` into one name."""
        for path in sorted(linker.files.holding("paste")):
            if not path.endswith(".rs"):
                continue
            text = linker.files.content(path).decode(errors="replace")
            for match in _PASTED.finditer(text):
                pieces = [piece.strip('"') for piece in match[1].split()]
                pattern = "".join(r"\w+" if "$" in piece else re.escape(piece) for piece in pieces)
                has_fixed_part = any("$" not in piece and piece.strip("_") for piece in pieces)
                if has_fixed_part and re.fullmatch(pattern, definition.symbol.name):
                    line = text.count("\n", 0, match.start()) + 1
                    return Tie(f"may be put together by the macro at {path}:{line}")
        return None

    def moved_files(self, linker: Linker, definition: Definition, new_name: str) -> Iterator[tuple[str, str]]:
        """A module's own file, and the folder of the modules inside it."""
        if definition.symbol.kind != "module" or not isinstance(linker, RustLinker) or linker.states_path(definition):
            return
        stem = linker.stem_of(definition)
        new_stem = posixpath.join(posixpath.dirname(stem), new_name)
        inside = [paths for folder, paths in linker.files.folders.items() if f"{folder}/".startswith(f"{stem}/")]
        paths = [path for some in inside for path in some]
        if linker.files.has(f"{stem}.rs"):
            paths.append(f"{stem}.rs")
        if linker.is_inline(definition):
            paths = [path for path in paths if linker.holds_files(definition) and path != f"{stem}.rs"]
        for path in paths:
            yield path, new_stem + path.removeprefix(stem)


RULES = _Rules()
