"""Moving a PHP file: its namespace, the names that lead to it and from it, and the paths in `require`."""

import re

from weline_py.languages.code import decoded, span
from weline_py.languages.moving import MoveError, MoveRules, Moves
from weline_py.languages.naming import folder_of, is_within, join, relative, stem_of
from weline_py.languages.php.module_names import autoloaded_namespace, declared_namespace, namespace_for
from weline_py.languages.php.name_edits import is_name_in_string
from weline_py.languages.php.name_updates import NameUpdater, Symbols, opening_end
from weline_py.languages.php.namespace_scopes import CLASSES, scopes_of, short

_ENDINGS = (".php", ".phtml", ".inc")
_FROM_OWN_FOLDER = re.compile(
    rb"(?P<base>(?:\\?dirname\(\s*)*(?P<start>__DIR__|__FILE__)(?:\s*(?:,\s*\d+\s*)?\))*)"
    rb"""\s*\.\s*['"](?P<path>/[^'"$\n{*]*)"""
)
_REQUIRED = re.compile(rb"""\b(?:require|include)(?:_once)?\s*\(?\s*['"]([^'"$\n]+)['"]""")
_OWN_FOLDER = re.compile(rb"\b__DIR__\b|\bdirname\(\s*__FILE__")


def update(moves: Moves) -> None:
    words = {stem_of(path) for path in (*moves.files, *moves.folders)}
    for path in moves.holding(filter(None, words), *_ENDINGS):
        _update_paths(moves, path)
    pairs = {old: _namespaces(moves, old) for old in moves.moved(".php")}
    namespaces = {old: pair for old, pair in pairs.items() if pair}
    renamed = {old: _rename_class(moves, old) for old in moves.moved(".php")}
    symbols = Symbols(moves, namespaces, renamed)
    for (kind, old), new in symbols.moved.items():
        if symbols.exists(kind, new) and (kind, new.lower()) not in symbols.moved and old != new.lower():
            raise MoveError(f"The {kind} {new} exists already. Rename one of the two first.")
    for path, (_, namespace) in namespaces.items():
        _update_namespace_line(moves, path, namespace)
    for path in moves.holding(symbols.words, *_ENDINGS) if symbols.moved or namespaces else ():
        for scope in scopes_of(moves.before.code(path)):
            NameUpdater(moves, symbols, scope).update()
    for separator in ("\\", "\\\\"):
        names = {old.replace("\\", separator): new.replace("\\", separator) for old, new in symbols.names.items()}
        for path, where, name in moves.spelled_out(
            {old: names[old] for old in names if "\\" in old or "_" in old}, separator
        ):
            is_text = not path.endswith(_ENDINGS) or _is_text(moves, path, where[0])
            if is_text and moves.before.content(path)[where[1] : where[1] + 1] != b"\\":
                is_certain = path.endswith(_ENDINGS) and is_name_in_string(moves.before.content(path), *where)
                moves.replace(path, where, name, certain=is_certain)


def _rename_class(moves: Moves, path: str) -> dict[str, str]:
    """An autoloader finds a class by the name of its file. Returns the new name for the old one."""
    code = moves.before.code(path)
    renamed = {}
    for node in code.find(*CLASSES):
        name = node.child_by_field_name("name")
        new = _class_name(path, moves.files[path], code.text(name))
        if name and new != code.text(name):
            if not new.isidentifier():
                raise MoveError(f"{code.text(name)} must be named after its file, and `{new}` is not a name.")
            moves.replace(path, span(name), new)
            moves.notes.append(f"Renamed {code.text(name)} to {new}, after its file.")
            renamed[code.text(name)] = new
    return renamed


def _class_name(old: str, new: str, name: str) -> str:
    """By PSR-0, the class `Shop_Cart` is in `Shop/Cart.php`."""
    if name == stem_of(old):
        return stem_of(new)
    inner = name.replace("_", "/") + ".php"
    if "_" not in name or not f"/{old}".endswith(f"/{inner}"):
        return name
    root = old.removesuffix(inner)
    if new.endswith(f"/{inner}") or not new.startswith(root):
        return name
    return new.removeprefix(root).removesuffix(".php").replace("/", "_")


def _is_text(moves: Moves, path: str, offset: int) -> bool:
    return (
        moves.before.code(path).around(offset, "string", "encapsed_string", "heredoc", "nowdoc", "comment") is not None
    )


def _namespaces(moves: Moves, path: str) -> tuple[str, str] | None:
    """The old and the new one. A namespace that did not follow its folder stays."""
    new_path = moves.files[path]
    old = declared_namespace(moves.original, path)
    scopes = scopes_of(moves.before.code(path))
    classes = [name for kind, name in scopes[0].declarations() if kind == "class"]
    if len(scopes) > 1 or folder_of(path) == folder_of(new_path) or not (old or stem_of(new_path) in classes):
        return None
    if scopes[0].namespace != old:
        return old, scopes[0].namespace
    if autoloaded_namespace(moves.original, path) == old:
        new = autoloaded_namespace(moves.after, new_path)
        if new is None and classes:
            raise MoveError(
                f"No autoload rule of composer.json covers {new_path}, so {classes[0]} would not be found. "
                "Add one in this plan, or choose another folder."
            )
    elif not old:
        return None
    else:
        new = autoloaded_namespace(moves.after, new_path) if classes else None
        follows_folder = f"/{folder_of(path)}".endswith(f"/{short(old)}") or bool(classes)
        is_root_moved = any(
            is_within(path, folder) and stem_of(folder) not in old.split("\\") for folder in moves.folders
        )
        if new is None and follows_folder and not is_root_moved:
            new = namespace_for(moves.original, new_path, path)
    return None if new in (None, old) else (old, new or "")


def _update_namespace_line(moves: Moves, path: str, namespace: str) -> None:
    scope = scopes_of(moves.before.code(path))[0]
    code = scope.code
    name = scope.line.child_by_field_name("name") if scope.line else None
    if name and (namespace or (scope.line and scope.line.child_by_field_name("body"))):
        moves.replace(path, span(name), namespace)
    elif scope.line:
        moves.replace(path, code.with_line(*span(scope.line)), "")
    else:
        moves.insert(path, opening_end(scope), f"{code.newline * 2}namespace {namespace};")


def _update_paths(moves: Moves, path: str) -> None:
    data = moves.before.content(path)
    handled: set[int] = set()
    for match in _FROM_OWN_FOLDER.finditer(data):
        handled.update(range(*match.span()))
        if not _is_text(moves, path, match.start("start")):
            _update_anchored(moves, path, match)
    for match in _REQUIRED.finditer(data):
        written = decoded(match[1])
        if _is_text(moves, path, match.start()):
            continue
        if moves.before.has(join(folder_of(path), written)):
            moves.replace(path, match.span(1), moves.rebased(path, written))
        elif (target := join(written)) in moves.files:
            moves.replace(path, match.span(1), written.replace(target, moves.files[target]))
    if path in moves.files and folder_of(moves.files[path]) != moves.destination(folder_of(path)):
        for match in _OWN_FOLDER.finditer(data):
            if match.start() not in handled:
                moves.point_out(path, match.span())


def _update_anchored(moves: Moves, path: str, match: re.Match[bytes]) -> None:
    """`dirname(__DIR__) . '/a.php'` keeps its first half."""
    base = match["base"]
    calls = base.count(b"dirname")
    levels = re.findall(rb"(?:,\s*(\d+)\s*)?\)", base)[:calls]
    up = [".."] * (sum(int(level or 1) for level in levels) + (match["start"] == b"__DIR__"))
    if len(levels) < calls or not up:
        return
    written = decoded(match["path"])
    target = moves.destination(join(path, *up, written.lstrip("/")))
    anchor = join(moves.destination(path), *up)
    if target.startswith("..") or join(anchor, written.lstrip("/")) == target:
        return
    if anchor.startswith(".."):
        moves.replace(path, match.span("base"), "__DIR__" + ")" * (base.count(b")") - calls))
        anchor = folder_of(moves.destination(path))
    slash = "/" if written.endswith("/") else ""
    moves.replace(path, match.span("path"), f"/{relative(target, anchor)}{slash}")


RULES = MoveRules(
    update,
    manifests=r"composer\.json|phpunit\.xml(\.dist)?",
    folder_keys=("classmap", "files"),
)
