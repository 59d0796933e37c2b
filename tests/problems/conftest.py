import json
from pathlib import Path

import pytest

from autograder.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples" / "problems"


class Solver:
    """`mdpgrade solve` on a file with the given content."""

    def __init__(self, folder, capture):
        self.folder, self.capture = folder, capture

    def run(self, *words):
        status = main(["solve", *map(str, words)])
        out, error = self.capture.readouterr()
        return status, out.decode(), error.decode()

    def write(self, content, name):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.folder / name

    def text(self, content, *words, name="p.yaml"):
        status, out, error = self.run(self.write(content, name), *words)
        assert (status, error) == (0, "")
        return out

    def json(self, content, *words, name="p.yaml"):
        return json.loads(self.text(content, "--format", "json", *words, name=name))

    def fault(self, content, *words, name="p.yaml"):
        status, out, error = self.run(self.write(content, name), *words)
        assert (status, out) == (2, "")
        return error


@pytest.fixture
def solver(tmp_path, capsysbinary):
    return Solver(tmp_path, capsysbinary)


@pytest.fixture
def example():
    return lambda name: (EXAMPLES / name).read_text(encoding="utf-8")
