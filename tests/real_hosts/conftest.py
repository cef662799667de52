import fcntl
import socket
import struct
from pathlib import Path

import pytest

from tests.real_hosts.codex import Codex
from tests.real_hosts.model import ScriptedModel

SET_FLAGS, UP = 0x8914, 1


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    routes = [line for line in Path("/proc/net/route").read_text().splitlines()[1:] if not line.startswith("lo\t")]
    if routes:
        pytest.exit("These tests run only without a network. Use `bin/test --hosts`.", 1)
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_FLAGS, struct.pack("16sH22x", b"lo", UP))


@pytest.fixture
def codex(private_home, tmp_path_factory):
    with ScriptedModel() as model:
        yield Codex(private_home, tmp_path_factory.mktemp("temporary"), model)
