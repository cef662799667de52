"""A folder of JSON messages. A writer takes no lock and never waits; a reader sees each message whole."""

import json
import os
import time

from weline_py.platforms import current

_SUFFIX = ".json"
_latest = 0


def post(folder: str, message: object) -> None:
    global _latest
    _latest = max(time.time_ns(), _latest + 1)  # Before Python 3.13, the clock on Windows ticks 64 times a second.
    write_whole(f"{folder}/{_latest:020}-{os.urandom(6).hex()}{_SUFFIX}", json.dumps(message))


def waiting(folder: str) -> list[str]:
    """The paths of the messages, oldest first."""
    try:
        return [f"{folder}/{name}" for name in sorted(os.listdir(folder)) if name.endswith(_SUFFIX)]
    except FileNotFoundError:
        return []


def read(path: str) -> object:
    """None for a message that another reader has taken, or that a power cut has left empty."""
    try:
        with open(current.open(path, os.O_RDONLY), "rb") as file:
            return json.load(file)
    except (FileNotFoundError, ValueError):
        return None


def remove(paths: list[str]) -> None:
    for path in paths:
        try:
            current.remove(path)
        except FileNotFoundError:
            continue


def write_whole(path: str, text: str) -> None:
    staged = f"{path}.{os.getpid()}.part"
    try:
        with open(open_private(staged), "w", encoding="utf-8", newline="") as file:
            file.write(text)
        current.rename(staged, path)
    except OSError:
        remove([staged])
        raise


def open_private(path: str, flags: int = os.O_TRUNC) -> int:
    """For writing. The file and its missing folders are for their owner alone."""
    missing = []
    folder = os.path.dirname(os.path.abspath(path))
    while not os.path.lexists(folder) and folder not in missing:  # A drive that is not there is its own parent.
        missing.append(folder)
        folder = os.path.dirname(folder)
    for folder in reversed(missing):
        os.makedirs(folder, 0o700, exist_ok=True)
    return current.open(path, os.O_WRONLY | os.O_CREAT | flags, 0o600)
