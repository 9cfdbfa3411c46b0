"""Writing small files safely."""

import os
import uuid
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """The file is either all there or not changed at all. A `private` one is readable by its owner alone."""
    draft = path.parent / f".new-{uuid.uuid4().hex}"
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
