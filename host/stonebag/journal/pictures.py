"""The small picture of each draw. These are plain files, and the journal is whole without them."""

import logging
from pathlib import Path

log = logging.getLogger(__name__)


class Pictures:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save(self, name: str, jpeg: bytes) -> None:
        path = self.folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(jpeg)
        except OSError as error:
            log.warning("A draw's picture could not be saved: %s", error)

    def load(self, name: str) -> bytes | None:
        path = self.folder / name
        try:
            return path.read_bytes() if path.resolve().is_relative_to(self.folder.resolve()) else None
        except OSError:
            return None
