"""Run one piece of work for a person or a script: progress on stderr, the answer on stdout, errors as exit 1."""

import json
import logging
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, TextIO

import typer

from weline_py.cli.error_wording import as_typed, flags_of
from weline_py.cli.options import places_of
from weline_py.config import Settings, load_settings
from weline_py.config.documents import load_json
from weline_py.debug_log import start_debug_log
from weline_py.errors import ErrorCode, WelineError
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.table import tool_named
from weline_py.tools.toolbox import Tool, Toolbox

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
_log = logging.getLogger(__name__)


def call_tool(
    context: typer.Context,
    chosen: str | Tool[Any],
    arguments: Callable[[], Mapping[str, object]],
    *,
    as_json: bool,
    flags: Mapping[str, str] | None = None,
) -> None:
    """`arguments` may read a file, and so fail."""

    def work(toolbox: Toolbox, caller: Caller) -> Answer:
        tool = tool_named(chosen) if isinstance(chosen, str) else chosen
        given = arguments()
        if tool.read_only:
            return toolbox.call(tool, given, caller)
        with _cancelling_on_signals(caller.cancel):
            return toolbox.call(tool, given, caller)

    run(context, work, as_json=as_json, flags=flags)


def run(
    context: typer.Context,
    work: Callable[[Toolbox, Caller], Answer],
    *,
    as_json: bool,
    load: Callable[[Path | None, Path | None], Settings] = load_settings,
    flags: Mapping[str, str] | None = None,
) -> Answer:
    """`flags` says what an error calls each argument. By default, those are the command's own."""
    try:
        settings = load(*places_of(context))
        if settings.debug_log:
            start_debug_log(settings.data_dir)
        _log.debug("Running %s", context.command_path)
        with closing(Toolbox(settings)) as toolbox, _progress_bar() as progress:
            answer = work(toolbox, Caller(waits_for_index=True, agent="user", is_person=True, progress=progress))
            text = printed_form(answer, as_json=as_json)
    except WelineError as error:
        _log.debug("%s failed", context.command_path, exc_info=True)
        if flags is None:
            flags = flags_of(context)
        answer = Answer.of_error(as_typed(error, context, flags))
        text = json.dumps(answer.structured(), ensure_ascii=False) if as_json else answer.text
    if answer.is_error:
        show(text, sys.stderr)
        raise typer.Exit(1)
    show(text, sys.stdout)
    return answer


def printed_form(answer: Answer, *, as_json: bool) -> str:
    if as_json:
        return json.dumps(answer.structured(), ensure_ascii=False, indent=2)
    return answer.text


def show(text: str, stream: TextIO) -> None:
    """A pipe gets the code verbatim. A terminal must not obey the escape sequences in it."""
    if stream.isatty():
        text = _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    stream.buffer.write(text.removesuffix("\n").encode("utf-8", "replace") + b"\n")
    stream.flush()


def read_json(source: str, *, inline: bool = False) -> object:
    """`source` is a file's name or `-`; with `inline`, it is the JSON itself or `-`."""
    name = source
    try:
        if source == "-":
            name = "standard input"
            return load_json(sys.stdin.buffer.read())
        if inline:
            name = "--input"
            return load_json(os.fsencode(source))
        return load_json(Path(source).read_bytes())
    except OSError as error:
        raise WelineError(
            ErrorCode.NOT_FOUND, f"Cannot read {name}: {error.strerror}. Name a JSON file, or - for stdin."
        ) from error
    except (ValueError, RecursionError) as error:
        raise WelineError(
            ErrorCode.JSON_INVALID, f"{name} is not JSON: {error}. Correct it, and save it as UTF-8."
        ) from error


@contextmanager
def _cancelling_on_signals(cancel: threading.Event) -> Iterator[None]:
    """Ctrl-C lets an edit finish or undo itself, where an exception could strike between two steps."""
    earlier = {number: signal.signal(number, lambda *_: cancel.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int, str], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), transient=True)
    task = bar.add_task("")
    with ExitStack() as stack:

        def update(done: int, total: int, stage: str) -> None:
            if not bar.live.is_started:
                stack.enter_context(bar)
            bar.update(task, completed=done, total=total, description=stage)

        yield update


def paths_as_meant(spellings: list[str] | None, repository: str) -> list[str] | None:
    """With `--repository`, paths start at its root. Without it, they start at the current folder."""
    if repository:
        return spellings
    return [from_here(spelling) for spelling in spellings or ()]


def from_here(spelling: str) -> str:
    """A path means what it means to the shell. One that names nothing here is taken from the repository's root."""
    before_pattern = re.split(r"[*?{]|:\d", spelling)[0]
    drive, rest = os.path.splitdrive(spelling)
    before_symbol = drive + rest.partition(":")[0]
    if os.path.lexists(before_pattern) or os.path.isfile(before_symbol):
        return os.path.abspath(spelling)
    return spelling
