"""Tell a cut-off video from a whole one by the sizes that its container declares.

Frame counts cannot: many are estimates, and a trimmed phone video has frames that are never shown.
"""

from pathlib import Path
from typing import BinaryIO


def is_cut_short(path: Path) -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(8)
        if head[4:] == b"ftyp":
            return _mp4_end(file, size) > size
        if head[:4] == b"RIFF":
            declared = int.from_bytes(head[4:], "little")
            return declared != 0xFFFFFFFF and declared + 8 > size
        if head[:4] == b"\x1a\x45\xdf\xa3":
            return _matroska_end(file) > size
    return False


def _mp4_end(file: BinaryIO, size: int) -> int:
    end = 0
    while end + 16 <= size:
        file.seek(end)
        box = file.read(16)
        length = int.from_bytes(box[:4])
        if length == 1:
            length = int.from_bytes(box[8:])
        if length < 8 or not box[4:8].isalnum():  # open-ended, or a maker's own trailer
            break
        end += length
    return end


def _matroska_end(file: BinaryIO) -> int:
    end = 0
    for _element in ("header", "segment"):
        file.seek(end + 4)
        field = file.read(8).ljust(8, b"\0")
        width = min(8, 9 - field[0].bit_length())
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(field[:width]) & unknown
        if length == unknown:  # recorded live
            return 0
        end += 4 + width + length
    return end
