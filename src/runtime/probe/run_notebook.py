"""Runs the cells in a JSON file from the top: in IPython where that is installed, for the sake of magics."""

from __future__ import annotations

import json
import linecache
import os
import re
import sys
import types

MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)


def run_plainly(cells: list[str]) -> None:
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main)["display"] = print
    for number, cell in enumerate(cells, 1):
        name, source = f"<cell {number}>", MAGIC.sub(r"\1pass", cell)
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        exec(compile(source, name, "exec", dont_inherit=True), vars(main))  # noqa: S102


def run(cells: list[str]) -> None:
    try:
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config
    except ImportError:
        return run_plainly(cells)

    class Shell(InteractiveShell):  # type: ignore[misc]
        def enable_gui(self, gui: object = None) -> None:
            """`%matplotlib` asks for this, and there is no window."""

    shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    if not all(shell.run_cell(cell, store_history=True).success for cell in cells):
        sys.exit(1)


if __name__ == "__main__":
    with open(sys.argv.pop(1), encoding="utf-8") as file:
        notebook = json.load(file)
    sys.path[0] = os.getcwd()
    run(notebook)
