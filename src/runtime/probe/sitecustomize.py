"""Python imports this as it starts, since `evenhand run` puts this folder first on PYTHONPATH."""

import os
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))


def start_probe() -> None:
    writes_no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        import evenhand_probe

        evenhand_probe.watch_process(os.environ["EVENHAND_RECORDING"])
    except Exception:  # noqa: BLE001, S110 (whatever is wrong, the script must still run)
        pass
    finally:
        sys.dont_write_bytecode = writes_no_bytecode


def start_own_sitecustomize() -> None:
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != FOLDER]
    ours = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # noqa: F401 (the next one on the path)
    except ImportError as error:
        if error.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", ours)


start_probe()
start_own_sitecustomize()
