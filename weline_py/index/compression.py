"""Compress the index's blobs. Zstandard is more than twice as fast as zlib, in both directions."""

import threading

from zstandard import ZstdCompressor, ZstdDecompressor


class _Contexts(threading.local):
    """Making one takes longer than a small file does, and threads must not share one."""

    def __init__(self) -> None:
        self.compressor = ZstdCompressor(level=1, write_checksum=True)
        self.decompressor = ZstdDecompressor()


_contexts = _Contexts()


def compress(data: bytes) -> bytes:
    return _contexts.compressor.compress(data)


def decompress(blob: bytes) -> bytes:
    """Raises `ZstdError` for a damaged blob."""
    return _contexts.decompressor.decompress(blob)
