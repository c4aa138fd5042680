"""What the editor runs in a notebook's kernel: once to begin, and again whenever cells have run."""

import os
import sys


def watch_and_save(folder: str) -> None:
    own_folder = os.path.dirname(os.path.abspath(__file__))
    sys.path.insert(0, own_folder)
    try:
        import evenhand_probe
    finally:
        sys.path.remove(own_folder)
    evenhand_probe.watch()
    evenhand_probe.save(folder)
