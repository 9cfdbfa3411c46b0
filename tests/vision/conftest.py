import pytest

from stonebag_vision.reader import Reader


@pytest.fixture(scope="session")
def reader():
    return Reader()
