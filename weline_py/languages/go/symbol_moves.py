"""move_symbol for Go."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tree_sitter import Node

from weline_py.languages.common.move_model import (
    CannotMoveError,
    CodeVersion,
    Move,
    MoveEdit,
    MovingProject,
    Span,
    cannot_stand_alone,
    descendants,
    name_clash,
    shares_declaration,
    within,
)
from weline_py.languages.common.move_setup import note_left_behind, note_now_run, set_up_behind
from weline_py.languages.common.move_text import appended, cut, reindented, rewritten, spans_of
from weline_py.languages.go import across_packages, import_edits
from weline_py.languages.go.across_packages import package_files, refuse_cycles, top_names
from weline_py.languages.go.import_edits import Spec, specs
from weline_py.languages.go.module_names import declared_package, module_name, package_name
from weline_py.languages.go.start_up import eager_calls, start_up_code
from weline_py.languages.naming import folder_of, name_of
from weline_py.syntax.model import Symbol
from weline_py.syntax.nodes import child, children

__all__ = ["move_symbols", "refuse_cycles"]
_CONSTRAINT = re.compile(r"^//\s*(?:go:|\+)build .*?(?=\r?$)", re.MULTILINE)
_PLATFORM = re.compile(
    r"(?:_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows))?"
    r"(?:_(?:386|amd64|arm|arm64|loong64|mips\w*?|ppc64|ppc64le|riscv64|s390x|wasm))?(?=(?:_test)?\.go$)"
)
_SPECS = ("const_spec", "var_spec", "type_spec", "type_alias")


def move_symbols(project: MovingProject, move: Move) -> None:
    code = project.code(move.source)
    for symbol in code.symbols(move.names):
        _refuse_unmovable(code, symbol, move)
    if not project.has(move.destination):
        project.create(move.destination, _header(project, move))
    _refuse_other_build(project, move)
    if move.destination in package_files(project, move.source):
        _note_start_up_order(project, move)
        _carry(project, move, move.source, _spans(project, move, with_methods=False)[move.source], [])
        return
    _check_setup(project, move)
    move = _cross_packages(project, move)
    spans = _spans(project, move, with_methods=True)
    staying = top_names(project, move.source) - set(move.names)
    for path in sorted(spans, key=lambda one: one != move.source):
        _carry(project, move, path, spans[path], sorted(staying))
    _check_still_run(project, move)


def _runs_at_start(code: CodeVersion, symbol: Symbol) -> bool:
    spec = _spec(code, symbol)
    if spec is None:
        return symbol.qualified_name == "init"
    return spec.type == "var_spec" and bool(eager_calls(spec))


def _note_start_up_order(project: MovingProject, move: Move) -> None:
    """Go initializes a package in the order of its files' names, and then of their lines."""
    code = project.code(move.source)
    spans = _spans(project, move, with_methods=False)[move.source]
    for symbol in code.symbols(move.names):
        if not _runs_at_start(code, symbol):
            continue
        for path in package_files(project, move.source):
            others = start_up_code(project.code(path).root)
            if any(path != move.source or not within(node.start_byte, spans) for node in others):
                project.note(f"Warning: `{symbol.name}` may now be initialized in another order. Check if it matters.")
                break


def _check_still_run(project: MovingProject, move: Move) -> None:
    """Checks, after the move, that a variable's call still runs.

    It runs only in the programs that import its new package.
    """
    if any(move.destination in project.imports_of(path) for path in package_files(project, move.source)):
        return
    there = project.code(move.destination)
    for symbol in there.symbols(move.names):
        if not _runs_at_start(there, symbol):
            continue
        subject = f"`{symbol.name}` is set by a call, which would run only where its new package is imported"
        if not project.uses(there.path, [symbol]):
            raise CannotMoveError(f"{subject}, and nothing uses it. Move it with text edits, and add a blank import.")
        project.note(f"Warning: {subject}.")


def _header(project: MovingProject, move: Move) -> str:
    code = project.code(move.source)
    folder = folder_of(move.destination)
    package = declared_package(project, move.source)
    if folder != folder_of(move.source) or (package.endswith("_test") and not move.destination.endswith("_test.go")):
        package = package_name(project, folder)
    constraints = "".join(f"{line}\n" for line in _constraints(code))
    return f"{constraints}\npackage {package}\n".lstrip()


def _constraints(code: CodeVersion) -> list[str]:
    clause = child(code.root, "package_clause")
    if clause is None:
        return []
    return _CONSTRAINT.findall(code.slice(0, clause.start_byte))


def _refuse_other_build(project: MovingProject, move: Move) -> None:
    conditions = []
    for path in (move.source, move.destination):
        platform = _PLATFORM.search(name_of(path))
        suffix = platform[0] if platform else ""
        conditions.append((_constraints(project.code(path))[:1], suffix))
    if conditions[0] != conditions[1] or name_of(move.destination).startswith(("_", ".")):
        raise CannotMoveError(f"{move.source} and {move.destination} are built under different conditions.")
    if move.source.endswith("_test.go") != move.destination.endswith("_test.go"):
        _refuse_across_tests(project, move)


def _refuse_across_tests(project: MovingProject, move: Move) -> None:
    """Tests see the package's code, and it does not see them."""
    code = project.code(move.source)
    spans = _spans(project, move, with_methods=False)[move.source]
    if move.source.endswith("_test.go"):
        if any(re.match(r"Test|Benchmark|Example|Fuzz", name) for name in move.names):
            raise CannotMoveError(f"A test runs only in a file named *_test.go, which {move.destination} is not.")
        for word in code.free_words(spans):
            found = project.meaning(code.path, word)
            if word.text not in move.names and any(one.path.endswith("_test.go") for one in found):
                raise CannotMoveError(f"It uses `{word.text}`, which only tests can see. Choose a *_test.go file.")
        return
    for symbol in code.symbols(move.names):
        for place in project.uses(move.source, [symbol]):
            is_inside = place.path == move.source and within(place.start, spans)
            if not is_inside and not place.path.endswith("_test.go"):
                raise CannotMoveError(f"{place.path} uses `{symbol.name}`, and cannot see a test's file.")


def _spec(code: CodeVersion, symbol: Symbol) -> Node | None:
    node = code.node_at(symbol.name_byte, symbol.name_byte + 1).parent
    return node if node and node.type in _SPECS else None


def _refuse_unmovable(code: CodeVersion, symbol: Symbol, move: Move) -> None:
    if symbol.parent is not None:
        raise cannot_stand_alone(symbol)
    if symbol.name == "init" and len(code.symbols(["init"])) > 1:
        raise CannotMoveError(f"{code.path} has several `init` functions. Move one with text edits.")
    spec = _spec(code, symbol)
    if spec is None or spec.parent is None:
        return
    if any(code.text(name) not in move.names for name in spec.children_by_field_name("name") if name.is_named):
        raise shares_declaration(symbol.name)
    group = list(descendants(spec.parent, "const_spec"))
    counts = any(not one.child_by_field_name("value") or "iota" in code.field(one, "value") for one in group)
    if spec.type == "const_spec" and counts and any(code.field(one, "name") not in move.names for one in group):
        later = group[group.index(spec) :]
        if any(not one.child_by_field_name("value") or "iota" in code.field(one, "value") for one in later):
            raise CannotMoveError(f"The values in the group of `{symbol.name}` depend on their order. Move them all.")


def _spans(project: MovingProject, move: Move, *, with_methods: bool) -> dict[str, list[Span]]:
    """The spans that move, by file. Methods may have to go along, since they must be in the package of their type."""
    found = {}
    paths = package_files(project, move.source) if with_methods else [move.source]
    for path in paths:
        code = project.code(path)
        symbols = code.symbols(move.names) if path == move.source else []
        if with_methods:
            methods = [one for one in code.outline.symbols if one.kind == "method" and one.parent is None]
            symbols += [one for one in methods if one.qualified_name.partition(".")[0] in move.names]
        if symbols:
            found[path] = _with_whole_groups(code, spans_of(project, code, symbols))
    return found


def _with_whole_groups(code: CodeVersion, spans: list[Span]) -> list[Span]:
    """A group in parentheses whose members all move goes as it is, with the comment above it."""
    for declaration in code.root.named_children:
        if not declaration.type.startswith(("const", "var", "type")):
            continue
        members = list(descendants(declaration, *_SPECS))
        if not members or within(declaration.start_byte, spans):
            continue
        if all(within(member.start_byte, spans) for member in members):
            first = declaration
            while above := first.prev_named_sibling:
                if not above.is_extra or above.end_point[0] + 1 != first.start_point[0]:
                    break
                first = above
            spans = [span for span in spans if not within(span[0], [declaration.byte_range])]
            spans.append((first.start_byte, declaration.end_byte))
    return sorted(spans)


def _check_setup(project: MovingProject, move: Move) -> None:
    """A user of the new package need not import the old one, whose `init` then never runs."""
    variables = {one.name for one in project.code(move.source).symbols(move.names) if _is_variable(project, move, one)}
    for code in map(project.code, package_files(project, move.source)):
        starters = _init_functions(code)
        for node in starters:
            for statement in descendants(node, "assignment_statement", "inc_statement", "expression_statement"):
                for word in code.free_words([statement.byte_range])[:1]:
                    if word.text in variables and not code.path.endswith("_test.go"):
                        raise set_up_behind(code, word.text, word.start)
        if code.path == move.source:
            blanks = [node for node in descendants(code.root, "import_spec") if code.field(node, "name") == "_"]
            note_left_behind(project, code, [*blanks, *starters])
    for code in map(project.code, package_files(project, move.destination)):
        if not code.path.endswith("_test.go"):
            note_now_run(project, code, _init_functions(code))


def _init_functions(code: CodeVersion) -> list[Node]:
    return [node for node in children(code.root, "function_declaration") if code.field(node, "name") == "init"]


def _is_variable(project: MovingProject, move: Move, symbol: Symbol) -> bool:
    spec = _spec(project.code(move.source), symbol)
    return spec is not None and spec.type == "var_spec"


def _cross_packages(project: MovingProject, move: Move) -> Move:
    """Exports the names that both packages need, and updates the users. Returns the move with its new names."""
    for name in move.names:
        owner, dot, _ = name.partition(".")
        if dot and owner not in move.names:
            raise CannotMoveError(f"{name} is a method, and must be in the package of {owner}. Move {owner}.")
        if name in ("init", "main"):
            raise CannotMoveError(f"`{name}` has its meaning only in its own package.")
        if any(
            project.code(path).symbols([name]) for path in package_files(project, move.source) if path != move.source
        ):
            raise CannotMoveError(f"`{name}` is declared for several platforms. Move them with text edits.")
    move = replace(move, names=tuple(name for name in move.names if "." not in name))
    spans = _spans(project, move, with_methods=True)
    for path in spans:
        _refuse_other_build(project, replace(move, source=path))
    across_packages.refuse_private_members(project, move, spans)
    inside = {word.text for path in spans for word in project.code(path).free_words(spans[path])}
    files = [project.code(path) for path in package_files(project, move.source)]
    shared = set()
    for name in move.names:
        if any(not within(word.start, spans.get(code.path, ())) for code in files for word in code.uses(name)):
            shared.add(name)
    for name in sorted(inside & top_names(project, move.source) - set(move.names)):
        across_packages.export(project, move.source, name)
    names = list(move.names)
    for position, name in enumerate(move.names):
        if name in shared:
            names[position] = across_packages.export(project, move.source, name)
    move = replace(move, names=tuple(names))
    theirs = top_names(project, move.destination)
    for path in package_files(project, move.destination):
        theirs |= {spec.local for spec in specs(project, project.code(path))}
    for name in move.names:
        if name in theirs:
            raise name_clash(name, folder_of(move.destination) or move.destination)
        across_packages.update_users(project, move, name, _spans(project, move, with_methods=True))
    return move


def _carry(project: MovingProject, move: Move, path: str, spans: Sequence[Span], staying: Sequence[str]) -> None:
    """`staying` has the names of the old package, if that is not the new one."""
    code = project.code(path)
    words = code.free_words(spans)
    imports = {spec.local: spec for spec in specs(project, code)}
    needs: list[Spec] = []
    edits = []
    for word in words:
        if word.text in staying:
            needs.append(across_packages.import_of(project, move.destination, move.source))
            edits.append(MoveEdit(word.start, word.start, f"{needs[-1].local}."))
        elif word.text not in imports or not code.data.startswith(b".", word.end):
            if staying and word.text in top_names(project, move.destination) and word.text not in move.names:
                raise name_clash(word.text, move.destination)
        elif staying and move.destination in project.imported_files(path, imports[word.text].path):
            edits.append(MoveEdit(word.start, word.end + 1))
        else:
            needs.append(_fitting(project, move, code, imports[word.text]))
            edits.append(MoveEdit(word.start, word.end, needs[-1].local))
    known = {*imports, *top_names(project, path)}
    if "." in imports and any(word.text[0].isupper() and word.text not in known for word in words):
        raise CannotMoveError(f"It may use the dot import of {path}. Give that import a name first.")
    text = "\n\n".join(_standing_alone(code, span, edits) for span in spans)
    if "//go:embed" in text or "//go:linkname" in text:
        if folder_of(path) != folder_of(move.destination):
            raise CannotMoveError("Its //go: directive is tied to its folder. Choose a file beside this one.")
        needs += [spec for spec in specs(project, code) if spec.path in ("embed", "unsafe") and spec.alias == "_"]
    project.edit(move.destination, [appended(project.code(move.destination), text)])
    for spec in {spec.line: spec for spec in needs}.values():
        import_edits.add(project, move.destination, spec)
    cut(project, path, spans)
    for name in dict.fromkeys(word.text for word in words if word.text in imports and word.text != "_"):
        import_edits.drop_unused(project, path, name)


def _fitting(project: MovingProject, move: Move, code: CodeVersion, spec: Spec) -> Spec:
    """The import as the new file has it, or can have it."""
    if spec.path == "C":
        raise CannotMoveError("It uses cgo, whose declarations belong to its file. Move it with text edits.")
    for file in project.imported_files(code.path, spec.path)[:1]:
        module_name(project, move.destination, file)
    present = specs(project, project.code(move.destination))
    for other in present:
        if other.path == spec.path and other.alias not in ("_", "."):
            if other.local == spec.local or not code.spelled(other.local):
                return other
            return spec
    if any(other.local == spec.local for other in present) or spec.local in top_names(project, move.destination):
        alias = re.sub(r"\W", "", "".join(spec.path.split("/")[-2:]))
        if alias == spec.local or code.spelled(alias) or project.code(move.destination).uses(alias):
            raise name_clash(spec.local, move.destination)
        return Spec(spec.path, alias, alias)
    return spec


def _standing_alone(code: CodeVersion, span: Span, edits: Sequence[MoveEdit]) -> str:
    """A member of a group gets the group's keyword."""
    declaration = next(node for node in code.root.named_children if node.end_byte > span[0] and not node.is_extra)
    if declaration.start_byte >= span[0]:
        return rewritten(code, span, edits)
    spec = next(node for node in descendants(declaration, *_SPECS) if node.start_byte >= span[0])
    above = rewritten(code, (span[0], spec.start_byte))
    text = f"{above}{code.text(declaration.children[0])} {rewritten(code, (spec.start_byte, span[1]), edits)}"
    # A raw string's lines are its value.
    if "`" in text:
        return text.lstrip("\t")
    return reindented(text, "\t", "")
