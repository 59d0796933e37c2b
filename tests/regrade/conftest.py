import pytest

from autograder.cli import main
from tests.regrade.classes import ASSIGNMENT, rows


@pytest.fixture
def assignment(tmp_path):
    path = tmp_path / "course" / "assignment.yaml"
    path.parent.mkdir()
    path.write_text(ASSIGNMENT)
    return path


@pytest.fixture
def regrade(tmp_path, assignment, capsys):
    """Runs the command, and gives what it printed and the rows of grades.csv by name."""

    def run(export, *options, exits=0):
        assert (
            main(["regrade", str(export), "-a", str(assignment), "-o", str(tmp_path / "out"), *options])
            == exits
        )
        printed = capsys.readouterr()
        grades = rows(tmp_path / "out/grades.csv") if exits != 2 else []
        return printed.out + printed.err, {row["Name"]: row for row in grades}

    return run
