"""Keeping a child process from outliving its parent."""

import multiprocessing
import os
import threading


def die_with_parent() -> None:
    """Exit when the parent process dies, since a killed parent cannot stop its children."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
