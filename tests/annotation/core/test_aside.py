import os
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from annotation.core import aside
from annotation.core.errors import Invalid, Unavailable
from annotation.core.validation import clean_note
from tests.running import running, wait_until


@pytest.mark.processes
def test_a_computation_runs_elsewhere_and_its_refusal_or_its_death_is_told():
    assert aside.call(os.getpid) != os.getpid()
    with pytest.raises(Invalid, match="2,000 characters") as refusal:
        aside.call(clean_note, "x" * 3000)
    assert refusal.value.field == "note"
    with pytest.raises(Unavailable, match="could not be worked out"):
        aside.call(os._exit, 1)


@pytest.mark.processes
def test_a_computation_ends_when_its_web_process_is_killed():
    work = "import time; print('started', flush=True); time.sleep(60)"
    script = f"from annotation.core import aside; aside.call(exec, {work!r})"
    with psutil.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as web:
        assert web.stdout.readline() == "started\n"
        children = web.children()
        web.kill()
    assert children
    wait_until(lambda: not running(children), "the computation to end", seconds=10)


def test_a_fourth_request_for_figures_is_turned_away():
    with ExitStack() as waiting:
        for _ in range(3):
            waiting.enter_context(aside.turn())
        with pytest.raises(Unavailable, match="Try again in a minute"), aside.turn():
            pass
    with aside.turn():
        pass
