"""System programs that some tests need."""

import os
import shutil

import pytest


def require_program(*names, install):
    """The path of the first of `names` on PATH. Without one, a user's run skips and CI fails."""
    for name in names:
        if path := shutil.which(name):
            return path
    message = f"{names[0]} is not installed; to run this test: {install}"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)
