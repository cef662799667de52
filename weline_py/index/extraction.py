"""Read files from disk, and make what the index stores of each."""

import os
import stat
import sys
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import starmap
from typing import NamedTuple

import xxhash

from weline_py.index.document import Document, make_document
from weline_py.platforms import current
from weline_py.syntax.model import Outline
from weline_py.workspace.exclusions import NOT_A_FILE, PRIVATE_KEY, TOO_LARGE, UNREADABLE, excluded_by_content, is_utf8
from weline_py.workspace.links import is_direct
from weline_py.workspace.notebooks import shown_bytes, size_limit
from weline_py.workspace.private_keys import holds_private_key
from weline_py.workspace.stamps import UNSETTLED, settled_stamp


class Job(NamedTuple):
    path: str
    known_hash: str = ""
    asked_for: bool = False
    size: int = 0  # As last seen. It only bounds how much is in memory at a time.
    parse: bool = True


class Extracted(NamedTuple):
    """With neither a document nor a reason to skip, the bytes are those already stored, and only the stamp is new."""

    path: str
    stamp: int
    size: int = 0
    hash: str = ""
    skipped: str | None = None
    document: Document | None = None
    is_utf8: bool = True


class _Changed(NamedTuple):
    """A file whose bytes are not those that are stored."""

    job: Job
    stamp: int
    hash: str
    data: bytes


def content_hash(data: bytes) -> str:
    return xxhash.xxh3_64_hexdigest(data)


def extract_all(root: str, jobs: Iterable[Job], max_bytes: int, *, keeps_outlines: bool = False) -> list[Extracted]:
    """One result a job, in their order. `keeps_outlines` is for a process that may be asked for them again.

    Each stage runs over all the files before the next begins, so that its tables stay in the processor's cache.
    """
    prefix = os.path.join(root, "")
    is_direct_folder = cache(partial(is_direct, prefix))
    files = [_read(prefix, job, max_bytes, is_direct_folder) for job in jobs]
    changed = [file for file in files if isinstance(file, _Changed)]
    outlines = _outlines(changed, keeps_outlines)
    documented = map(_with_document, changed, outlines)
    return [next(documented) if isinstance(file, _Changed) else file for file in files]


def _read(prefix: str, job: Job, max_bytes: int, is_direct_folder: Callable[[str], bool]) -> Extracted | _Changed:
    absolute = prefix + job.path
    stamp = UNSETTLED
    try:
        status = current.lstat(absolute)
        stamp = settled_stamp(status)
        if not is_direct_folder(job.path.rpartition("/")[0]):
            return Extracted(job.path, UNSETTLED, skipped=NOT_A_FILE)  # The stamp would outlast the link.
        if not stat.S_ISREG(status.st_mode):
            return Extracted(job.path, stamp, skipped=NOT_A_FILE)
        if status.st_size > size_limit(job.path, max_bytes):
            return Extracted(job.path, stamp, status.st_size, skipped=TOO_LARGE)
        with open(absolute, "rb", buffering=0) as file:
            raw = file.read()
    except OSError as error:
        return Extracted(job.path, stamp if _is_lasting(error) else UNSETTLED, skipped=UNREADABLE)
    data = shown_bytes(job.path, raw)
    if len(data) > max_bytes:
        return Extracted(job.path, stamp, len(raw), skipped=TOO_LARGE)
    if data is not raw and holds_private_key(raw):
        return Extracted(job.path, stamp, len(raw), skipped=PRIVATE_KEY)
    if reason := excluded_by_content(job.path, data, asked_for=job.asked_for):
        return Extracted(job.path, stamp, len(data), skipped=reason)
    digest = content_hash(data)
    if digest == job.known_hash:
        return Extracted(job.path, stamp, len(data), digest)
    return _Changed(job, stamp, digest, data)


def _with_document(file: _Changed, outline: Outline) -> Extracted:
    path = file.job.path
    document = make_document(path, file.data, outline)
    return Extracted(path, file.stamp, len(file.data), file.hash, document=document, is_utf8=is_utf8(file.data))


def _is_lasting(error: OSError) -> bool:
    """Windows denies access to a file that another program holds open, and its stamp does not tell when that ends."""
    return isinstance(error, PermissionError) and sys.platform != "win32"


def _outlines(files: list[_Changed], keeps_outlines: bool) -> list[Outline]:
    if not files:
        return []  # Most refreshes parse nothing, and need not import the parser.
    from weline_py.languages.outline import outlines, recent_outline

    sources = [(file.job.path, file.data) for file in files if file.job.parse]
    parsed = starmap(recent_outline, sources) if keeps_outlines else iter(outlines(sources))
    return [next(parsed) if file.job.parse else Outline("text") for file in files]
