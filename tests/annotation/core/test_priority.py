import os
import subprocess
import sys
from pathlib import Path

import pytest

from annotation.core.priority import NICENESS

GROUP = Path("/proc/self/autogroup")
LOWER = "from annotation.core import priority; priority.lower(); import os; "


def printed(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(not os.access(GROUP, os.W_OK), reason="This kernel does not group processes by session.")
def test_a_lowered_process_is_behind_other_sessions_too_and_leaves_its_parents_alone():
    before = GROUP.read_text()
    own, group, _, of_group = printed(f"{LOWER}print(os.nice(0), open('{GROUP}').read())").split()
    assert (int(own), int(of_group)) == (min(19, os.nice(0) + NICENESS), NICENESS)
    # The file is empty for a process that never started a session, as under some service managers.
    assert group not in before.split()
    assert GROUP.read_text() == before
