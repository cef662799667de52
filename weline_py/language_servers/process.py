"""A server's process, which gets little of the environment and cannot outlive Weline."""

import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from weline_py.platforms import current

_COMMON_VARIABLES = (
    *current.BASIC_VARIABLES,
    *("PATH", "LANG", "LC_ALL", "LC_CTYPE"),
    *("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"),
)
_URL_WITH_LOGIN = re.compile(r"://[^/\s]*@")


def environment_for(needed: Iterable[str], granted: Iterable[str]) -> dict[str, str]:
    """`granted` is the user's list: each entry is `NAME`, to pass a variable on, or `NAME=value`."""
    environment = {}
    for name in (*_COMMON_VARIABLES, *needed):
        if name in os.environ and not _URL_WITH_LOGIN.search(os.environ[name]):
            environment[name] = os.environ[name]
    for entry in granted:
        name, has_value, value = entry.partition("=")
        if has_value:
            environment[name] = value
        elif name in os.environ:
            environment[name] = os.environ[name]
    return environment


class ServerProcess:
    def __init__(self, command: Sequence[str], root: Path, environment: dict[str, str]) -> None:
        """Raises OSError or ValueError if the command cannot be run."""
        self._server, self._end_group = current.start_dependent(
            [os.path.expanduser(command[0]), *command[1:]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=root,
            env=environment,
        )
        assert self._server.stdin and self._server.stdout
        self.input = self._server.stdin
        self.output = self._server.stdout

    def end(self) -> None:
        """Ends the server, and the programs that it has started."""
        self._end_group()
        self._server.kill()  # It may have left the group.
        self._server.wait()
