"""Cut a stream of JPEG files, laid end to end, into single ones."""

from collections.abc import Iterator
from io import BufferedReader

_START, _END = b"\xff\xd8\xff", b"\xff\xd9"
_LARGEST = 16_000_000


def split_jpegs(stream: BufferedReader) -> Iterator[bytes]:
    """Drops noise and unfinished frames. It would mistake a thumbnail for a frame; the Pi's have none."""
    pending = bytearray()
    while chunk := stream.read1(1 << 16):
        searched = max(0, len(pending) - 1)
        pending += chunk
        while (end := pending.find(_END, searched)) >= 0:
            if (start := pending.rfind(_START, 0, end)) >= 0:
                yield bytes(pending[start : end + len(_END)])
            del pending[: end + len(_END)]
            searched = 0
        if len(pending) > _LARGEST:
            pending.clear()
