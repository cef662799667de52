"""Comments and trailing commas in a file whose host does not accept them."""

from collections.abc import Iterator
from pathlib import Path

from weline_py.hosts import jsonc
from weline_py.hosts.documents import read_text
from weline_py.hosts.findings import Finding
from weline_py.hosts.host import Host


def unreadable_files(host: Host) -> Iterator[Finding]:
    paths = [host.config_file()]
    if host.hooks_file and host.hooks_file() not in paths:
        paths.append(host.hooks_file())
    for path in paths:
        if path.suffix == ".toml":
            continue
        extras = _extras(host, path)
        if not extras:
            continue
        found = f"{path} has {' and '.join(extras)}."
        if host.json_syntax == "unknown":
            message = f"{found} {host.title} is not known to accept that, and may not load the file."
            yield Finding(host.title, "note", message, "If it does not, make the file plain JSON.")
        else:
            message = f"{found} {host.title} does not accept that, so nothing in the file takes effect."
            yield Finding(host.title, "problem", message, "Make the file plain JSON.")


def _extras(host: Host, path: Path) -> list[str]:
    if host.json_syntax == "comments and commas":
        return []
    text = (read_text(path) or "").removeprefix("\ufeff")
    extras = []
    comments = jsonc.comment_lines(text)
    if comments and host.json_syntax != "comments":
        extras.append(f"a comment at line {comments[0]}")
    if lines := jsonc.trailing_comma_lines(text):
        extras.append(f"a trailing comma at line {lines[0]}")
    return extras
