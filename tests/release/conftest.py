import pytest

from tests.release.helpers import SHOP_ONLY, build, unpack, write_assignment

MIXED = f"""\
functions: {{q_value: 4, linear_q: 6, sarsa_episode: 10}}
sheets:
  racing:
  chocolate:
{SHOP_ONLY}"""


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """An assignment of every kind of question, with its release in `out`. Tests leave it as it is."""
    folder = write_assignment(tmp_path_factory.mktemp("built"), MIXED)
    assert build(folder, folder / "out") == 0
    return folder


@pytest.fixture
def kit(built, tmp_path):
    return unpack(built / "out" / "student.zip", tmp_path / "my kit é")
