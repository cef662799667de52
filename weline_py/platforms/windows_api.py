"""The calls of Windows that the standard library does not offer. Each raises OSError."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, sizeof
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID, WORD

assert sys.platform == "win32"

READ = 0x80000000
WRITE = 0x40000000
READ_ATTRIBUTES = 0x80
OPEN_FOLDERS = 0x02000000
OPEN_LINK_ITSELF = 0x00200000
SHARE_ALL = 7
_OPEN_EXISTING = 3
_INVALID_HANDLE = HANDLE(-1).value
_KILL_ON_JOB_CLOSE = 0x2000
_EXTENDED_LIMITS = 9
_PROCESS_RIGHTS = 0x0001 | 0x0100 | 0x0800  # To end it, to put it in a job, and to resume it.
_FILE_OBJECT = 1
_ACCESS_LIST = 4
_LIST_IS_PROTECTED = 0x1000
_WITHOUT_INHERITANCE = 0x80000000
_WITH_INHERITANCE = 0x20000000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.argtypes = [LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE]
_kernel.CreateFileW.restype = HANDLE
_kernel.CreateJobObjectW.restype = HANDLE
_kernel.OpenProcess.restype = HANDLE
_kernel.FindFirstStreamW.restype = HANDLE


class BasicInformation(ctypes.Structure):
    """Times count 100 ns from the year 1601."""

    _fields_ = (
        ("created", ctypes.c_int64),
        ("accessed", ctypes.c_int64),
        ("written", ctypes.c_int64),
        ("changed", ctypes.c_int64),
        ("attributes", DWORD),
    )


class FileInformation(ctypes.Structure):
    _fields_ = (
        ("attributes", DWORD),
        ("times", DWORD * 6),
        ("volume", DWORD),
        ("size_high", DWORD),
        ("size_low", DWORD),
        ("links", DWORD),
        ("index_high", DWORD),
        ("index_low", DWORD),
    )


class _JobLimits(ctypes.Structure):
    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("most_processes", DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class _Stream(ctypes.Structure):
    _fields_ = (("size", ctypes.c_int64), ("name", ctypes.c_wchar * 296))


def _require(succeeded: object, path: str | None = None) -> None:
    if not succeeded:
        error = ctypes.WinError(ctypes.get_last_error())
        error.filename = path
        raise error


def open_handle(path: str, access: int, flags: int, sharing: int = SHARE_ALL) -> int:
    if "\0" in path:
        raise ValueError("embedded null character")
    handle: int = _kernel.CreateFileW(path, access, sharing, None, _OPEN_EXISTING, flags, None)
    _require(handle != _INVALID_HANDLE, path)
    return handle


def close(handle: int) -> None:
    _kernel.CloseHandle(HANDLE(handle))


@contextmanager
def closing(handle: int) -> Iterator[HANDLE]:
    try:
        yield HANDLE(handle)
    finally:
        close(handle)


def information(path: str, flags: int) -> tuple[BasicInformation, FileInformation]:
    basic = BasicInformation()
    more = FileInformation()
    with closing(open_handle(path, READ_ATTRIBUTES, OPEN_FOLDERS | flags)) as handle:
        _require(_kernel.GetFileInformationByHandleEx(handle, 0, byref(basic), sizeof(basic)), path)
        _require(_kernel.GetFileInformationByHandle(handle, byref(more)), path)
    return basic, more


def flush_folder(path: str) -> None:
    with closing(open_handle(path, WRITE, OPEN_FOLDERS)) as handle:
        _require(_kernel.FlushFileBuffers(handle), path)


def set_attributes(path: str, attributes: int) -> None:
    _require(_kernel.SetFileAttributesW(path, DWORD(attributes)), path)


def stream_names(path: str) -> list[str]:
    """A file's named streams, such as `:Zone.Identifier:$DATA`. Empty on a disk that has no streams."""
    stream = _Stream()
    search = _kernel.FindFirstStreamW(path, 0, byref(stream), 0)
    if search == _INVALID_HANDLE:
        return []
    names = [stream.name]
    while _kernel.FindNextStreamW(HANDLE(search), byref(stream)):
        names.append(stream.name)
    _kernel.FindClose(HANDLE(search))
    return [name for name in names if name != "::$DATA"]


def copy_access_list(source: str, target: str) -> None:
    security = ctypes.WinDLL("advapi32")
    entries = LPVOID()
    descriptor = LPVOID()
    asked = (None, None, byref(entries), None, byref(descriptor))
    if code := security.GetNamedSecurityInfoW(source, _FILE_OBJECT, _ACCESS_LIST, *asked):
        raise ctypes.WinError(code)
    try:
        if not entries:
            return  # The disk has no access lists.
        control = WORD()
        security.GetSecurityDescriptorControl(descriptor, byref(control), byref(DWORD()))
        inheritance = _WITHOUT_INHERITANCE if control.value & _LIST_IS_PROTECTED else _WITH_INHERITANCE
        parts = DWORD(_ACCESS_LIST | inheritance)
        if code := security.SetNamedSecurityInfoW(target, _FILE_OBJECT, parts, None, None, entries, None):
            raise ctypes.WinError(code)
    finally:
        _kernel.LocalFree(descriptor)


def resume_in_new_job(process_id: int) -> int:
    """Puts a suspended process into a new job, and resumes it.

    It ends with all its children when the job's handle is closed.
    """
    job: int = _kernel.CreateJobObjectW(None, None)
    _require(job)
    try:
        # No process may leave. A virtual environment's python.exe runs Python in a job that children leave silently,
        # and those would also leave each job around it that allows it.
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
        _require(_kernel.SetInformationJobObject(HANDLE(job), _EXTENDED_LIMITS, byref(limits), sizeof(limits)))
        opened = _kernel.OpenProcess(_PROCESS_RIGHTS, BOOL(False), process_id)
        _require(opened)
        with closing(opened) as process:
            _require(_kernel.AssignProcessToJobObject(HANDLE(job), process))
            native = ctypes.WinDLL("ntdll")
            if (status := native.NtResumeProcess(process)) < 0:
                raise ctypes.WinError(native.RtlNtStatusToDosError(status))
    except OSError:
        close(job)
        raise
    return job


def end_job(job: int) -> None:
    with closing(job) as handle:
        _kernel.TerminateJobObject(handle, 1)
