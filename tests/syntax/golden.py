"""An outline as text that a person can check against its fixture."""

from pathlib import Path

from weline_py.languages.outline import outline

FIXTURES = Path(__file__).with_name("fixtures")
SOURCES = sorted(path.name for path in FIXTURES.iterdir() if path.is_file() and path.suffix != ".outline")


def describe(path, data):
    found = outline(path, data)
    lines = [f"{found.language} {found.namespace}".strip()]
    for item in found.imports:
        words = ["reexport" if item.reexport else "import", item.module, item.name, item.alias and f"as {item.alias}"]
        lines.append(f"{item.start_line}-{item.end_line} " + " ".join(filter(None, words)))
    lines += _references(found, None, "")
    indents = {None: ""}
    for position, symbol in enumerate(found.symbols):
        indent = indents[symbol.parent]
        indents[position] = indent + "  "
        span = f"{symbol.start_line}-{symbol.end_line}"
        lines.append(f"{indent}{span} {symbol.kind} {symbol.qualified_name} | {symbol.signature}")
        lines += _references(found, position, indent + "    ")
    return "\n".join(lines) + "\n"


def _references(found, owner, indent):
    by_kind = {}
    for name, kind, position in found.references:
        if position == owner:
            by_kind.setdefault(kind, []).append(name)
    parts = [f"{kind}: {' '.join(names)}" for kind, names in sorted(by_kind.items())]
    return [f"{indent}-> {'; '.join(parts)}"] if parts else []
