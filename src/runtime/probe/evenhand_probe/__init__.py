"""Records what a training run loads, fits, scores and measures, for Python 3.8 or later.

It draws no conclusions. src/core/observe/recording.ts holds the other side of the format.
"""

from __future__ import annotations

import atexit
import os
import sys

from . import libraries, listeners, wrapping
from .recorder import RECORDER


def watch() -> None:
    if not RECORDER.is_watching:
        RECORDER.is_watching = True
        RECORDER.before_saving.append(listeners.add_decisions)
        sys.addaudithook(RECORDER.note_file)
        wrapping.after_import(libraries.is_wanted, libraries.patch)
        wrapping.quietly(wrapping.rebind_imported)


def save(folder: str) -> None:
    wrapping.quietly(RECORDER.save, folder)


def watch_process(folder: str) -> None:
    process = os.getpid()

    def save_unless_worker() -> None:
        # What the workers of a search fit are its inner fits.
        main = getattr(sys.modules.get("__main__"), "__file__", None) or ""
        if os.getpid() == process and "loky" not in main.split(os.sep):
            save(folder)

    def save_first() -> None:
        # Before the libraries that were imported since then shut down: Keras cannot be saved after h5py has.
        atexit.unregister(save_unless_worker)
        atexit.register(save_unless_worker)

    if "--multiprocessing-fork" not in sys.argv:
        watch()
        save_first()
        RECORDER.after_new_model.append(save_first)
