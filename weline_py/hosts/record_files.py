"""Find the record of an install, also after the host's file has become a link or stopped being one."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from weline_py.errors import WelineError
from weline_py.hosts.documents import get, parse, read_text
from weline_py.hosts.host import Host
from weline_py.hosts.registration import Registration


def record_file(data_dir: Path, host: Host) -> Path:
    """The record's path. Its name has a hash of the config file's path, since a host may have several homes."""
    folder = data_dir / "hosts"
    path = host.config_file()
    # Records are named by the path with its links followed, and any of those links may be newer than they are.
    spellings = [*(Path(os.path.realpath(start), path.relative_to(start)) for start in (path, *path.parents)), path]
    named = [folder / f"{host.name}-{_hash_of(spelling)}.json" for spelling in spellings]
    for record in named:
        if has_records(record):
            return record
    others = [record for record in folder.glob(f"{host.name}-{'?' * 12}.json") if _is_record_of(record, host)]
    return others[0] if len(others) == 1 else named[0]


def hooks_record_file(data_dir: Path, host: Host, hooks_file: Path) -> Path:
    """Two homes that link to one config file share its record, but each has a hooks file and a record of its own."""
    record = record_file(data_dir, host)
    own = record.with_suffix(f".hooks-{_hash_of(Path(os.path.realpath(hooks_file)))}.json")
    for other in record.parent.glob(f"{record.stem}.hooks-*.json"):
        if not _is_of_another_home(other, hooks_file):
            return other
    first = record.with_suffix(".hooks.json")
    return own if _is_of_another_home(first, hooks_file) else first


def _is_of_another_home(hooks_record: Path, hooks_file: Path) -> bool:
    """Early records name no file. Such a record, or one whose home is gone, is taken for this home's."""
    recorded = parse(hooks_record, read_text(hooks_record)).get("path")
    if not isinstance(recorded, str) or not os.path.isdir(os.path.dirname(recorded)):
        return False
    return os.path.realpath(recorded) != os.path.realpath(hooks_file)


def has_records(record: Path) -> bool:
    """Whether the record exists, or one of those for hooks and other settings that lie beside it."""
    return any(record.parent.glob(f"{record.stem}*.json"))


def _hash_of(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:12]


def _is_record_of(record_path: Path, host: Host) -> bool:
    """Whether the record is for the host's config file. An early record names no file, so its values are compared."""
    path = host.config_file()
    with suppress(WelineError, OSError):
        record = Registration.load(record_path)
        if record and record.path:
            return os.path.realpath(record.path) == os.path.realpath(path) and not _is_switched(record, host)
        if record:
            document = parse(path, read_text(path))
            launch = [(key, ours) for key, _, ours in record.changed if key[-1] in ("command", "args")]
            return bool(launch) and all(get(document, key) == ours for key, ours in launch)
    return False


def _is_switched(record: Registration, host: Host) -> bool:
    """Whether a link now leads to another config, such as a second profile's, while the recorded one still exists."""
    path = host.config_file()
    if not os.path.exists(record.target) or os.path.realpath(record.target) == os.path.realpath(path):
        return False
    return get(parse(path, read_text(path)), (host.servers_key, record.server_name)) is None
