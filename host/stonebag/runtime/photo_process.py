"""Decoding an uploaded photo in a child, so that a decoder that crashes or hangs cannot stop the game."""

import pickle
import subprocess
import sys
import threading

from stonebag.errors import InputError
from stonebag.photos import Photo, load_photo
from stonebag.table.commands import Refused

LONGEST_SECONDS = 60

_one_at_a_time = threading.Lock()  # a large photo takes much of a Pi's memory


def decode_photo(data: bytes, seconds: float = LONGEST_SECONDS) -> Photo:
    try:
        with _one_at_a_time:
            child = subprocess.run(
                [sys.executable, "-P", "-m", __name__],
                input=data,
                capture_output=True,
                timeout=seconds,
                check=True,
            )
    except (subprocess.SubprocessError, OSError) as error:
        raise Refused("That photo could not be decoded: take it again, or send a smaller JPEG.") from error
    result: Photo | str = pickle.loads(child.stdout)
    if isinstance(result, str):
        raise Refused(result)
    return result


def _decode_standard_input() -> None:
    result: Photo | str
    try:
        result = load_photo(sys.stdin.buffer.read())
    except InputError as error:
        result = str(error)
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _decode_standard_input()
