import pytest

from tests.host.readers import running_reader


@pytest.fixture
def reader(tmp_path):
    with running_reader(tmp_path, camera="none") as reader:
        yield reader


@pytest.fixture
def mock_reader(tmp_path):
    with running_reader(tmp_path) as reader:
        yield reader
