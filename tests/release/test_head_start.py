import time
from functools import partial
from multiprocessing import active_children

import pytest

from autograder.base.processes import head_start


def test_the_job_is_done_once_it_is_waited_for(tmp_path):
    with head_start(partial((tmp_path / "part").write_text, "done")) as wait:
        wait()
        assert (tmp_path / "part").read_text() == "done"


def test_a_failing_job_says_nothing_since_its_caller_does_it_again(tmp_path, capfd):
    with head_start((tmp_path / "absent").read_text) as wait:
        wait()
    assert capfd.readouterr() == ("", "")


def test_a_build_that_stops_early_leaves_no_process_behind():
    before = set(active_children())
    with pytest.raises(LookupError), head_start(partial(time.sleep, 600)):
        raise LookupError
    assert set(active_children()) == before
