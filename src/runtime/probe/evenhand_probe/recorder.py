"""Holds the events of a run, within bounds, and writes them out at its end."""

from __future__ import annotations

import collections
import itertools
import os
import sys
import weakref
from types import FrameType
from typing import Any, BinaryIO, Callable

from . import wrapping
from .frames import Fields, Frame

VERSION = 1
# Of the calls on one line, as in a loop.
MOST_KEPT = 12
MOST_MODELS = 24
MOST_FILES = 2000


def sites_of(frame: FrameType | None) -> list[Fields]:
    """The user's lines that led to a call, innermost first."""
    sites = []
    while frame:
        if wrapping.is_users(frame.f_code.co_filename):
            sites.append({"file": frame.f_code.co_filename, "line": frame.f_lineno})
        frame = frame.f_back
    return sites


def execution() -> int | None:
    """Counts the cells that a kernel has run."""
    ipython = sys.modules.get("IPython")
    return getattr(getattr(ipython, "get_ipython", dict)(), "execution_count", None)


def dump_model(model: object, path: str) -> bool:
    import importlib
    import warnings

    # Only cloudpickle saves a class that the script defines.
    for name in ("cloudpickle", "joblib.externals.cloudpickle", "pickle"):
        try:
            pickler = importlib.import_module(name)
        except ImportError:
            continue
        with open(path, "wb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            pickler.dump(model, file, protocol=4)
        return True
    return False


class Recorder:
    def __init__(self) -> None:
        self.is_watching = False
        self.has_news = False
        self.folder = os.getcwd()
        self.clock = itertools.count()
        self.calls: collections.Counter[object] = collections.Counter()
        self.events: dict[object, collections.deque[Fields]] = {}
        self.fits: dict[int, tuple[weakref.ref[Any], Fields]] = {}
        # For each line and kind of model, the one that scored last.
        self.models: dict[object, tuple[object, Fields]] = {}
        self.tables: set[str] = set()
        self.rows_loaded = 0
        self.files: set[str] = set()
        self.after_new_model: list[Callable[[], None]] = []
        self.before_metric: list[Callable[[], None]] = []
        self.before_saving: list[Callable[[], None]] = []

    def admits(self, call: wrapping.Call, most: int) -> bool:
        """Whether this line has made fewer than `most` such calls, which bounds the time that a loop loses."""
        line = (call.name, call.caller.f_code, call.caller.f_lineno)
        self.calls[line] += 1
        return self.calls[line] <= most

    def add(self, kind: str, sites: list[Fields], most: int = MOST_KEPT, **fields: Any) -> Fields:
        event = {"kind": kind, "at": next(self.clock), "sites": sites, "execution": execution(), **fields}
        self.has_news = self.has_news or kind in ("fit", "scoring", "metric")
        key = (kind, fields.get("name"), str(sites))
        self.events.setdefault(key, collections.deque(maxlen=most)).append(event)
        return event

    def add_fit(self, model: object, name: str, sites: list[Fields], **fields: Any) -> Fields:
        fit = self.add("fit", sites, name=name, **fields)
        self.models = {key: held for key, held in self.models.items() if held[0] is not model}
        identity, fits = id(model), self.fits
        fits[identity] = weakref.ref(model, lambda _: fits.pop(identity, None)), fit
        if (name, str(sites)) not in self.models:
            self.hold(model, fit)
            for then in self.after_new_model:
                then()
        return fit

    def fit_of(self, model: object) -> Fields | None:
        known = self.fits.get(id(model))
        return known[1] if known else None

    def add_scoring(self, model: object, fit: Fields, sites: list[Fields], **fields: Any) -> None:
        self.add("scoring", sites, name=fit["name"], fit=fit, **fields)
        self.hold(model, fit)

    def hold(self, model: object, fit: Fields) -> None:
        key = (fit["name"], str(fit["sites"]))
        self.models.pop(key, None)
        self.models[key] = model, fit
        if len(self.models) > MOST_MODELS:
            del self.models[next(iter(self.models))]

    def note_file(self, event: str, args: tuple[Any, ...]) -> None:
        """An audit hook, for the settings and databases on which the run depends."""
        if event == "open" or event == "sqlite3.connect":
            is_read = event != "open" or (
                isinstance(args[2], int) and not args[2] & (os.O_WRONLY | os.O_RDWR)
            )
            if is_read and isinstance(args[0], (str, os.PathLike)):
                wrapping.quietly(self.add_file, args[0])

    def add_file(self, path: Any) -> None:
        file = os.path.abspath(path)
        if len(self.files) < MOST_FILES and file.startswith(self.folder) and wrapping.is_users(file):
            self.files.add(file)

    def code_files(self) -> list[str]:
        modules = [module for module in list(sys.modules.values()) if type(module) is type(sys)]
        files = (vars(module).get("__file__") for module in modules)
        return [os.path.abspath(file) for file in files if isinstance(file, str) and wrapping.is_users(file)]

    def save(self, folder: str) -> None:
        for finish in self.before_saving:
            wrapping.quietly(finish)
        stem = os.path.join(folder, f"{os.getpid()}-{next(self.clock)}")
        if not self.has_news:
            # The files that it read still count, and so does its having been here.
            self.write(stem, {}, [])
            return
        self.has_news = False
        self.calls.clear()
        kept = [event for events in self.events.values() for event in events]
        events = {event["at"]: event for event in [*kept, *(each["fit"] for each in kept if "fit" in each)]}
        saved = [
            fit["at"]
            for model, fit in self.models.values()
            if wrapping.quietly(dump_model, model, f"{stem}-{fit['at']}.pkl")
        ]
        self.write(stem, events, saved)

    def write(self, stem: str, events: dict[int, Fields], saved: list[int]) -> None:
        import json
        import linecache

        files = {site["file"] for event in events.values() for site in event["sites"]}
        code = self.code_files()
        recording = {
            "version": VERSION,
            "python": sys.executable,
            "folder": self.folder,
            "code": code,
            "tables": sorted(self.tables),
            "files": sorted(self.files),
            "cells": {
                file: "".join(linecache.getlines(file))
                for file in files
                if os.path.join(self.folder, file) not in code
            },
            "faults": wrapping.faults,
            "savedModels": saved,
            "events": [
                {**event, "fit": event["fit"]["at"]} if "fit" in event else event
                for _, event in sorted(events.items())
            ],
        }
        with open(f"{stem}.draft", "wb") as file:
            places: dict[int, Fields] = {}
            header = json.dumps(recording, default=lambda value: packed(value, file, places)).encode()
            file.write(header + len(header).to_bytes(4, "little"))
        os.replace(f"{stem}.draft", f"{stem}.recording")


def packed(value: Any, file: BinaryIO, places: dict[int, Fields]) -> Fields:
    """Writes an array once, and says where. See src/runtime/packed.ts."""
    if isinstance(value, Frame):
        return value.fields
    if id(value) not in places:
        file.write(bytes(-file.tell() % 8))
        places[id(value)] = {"packed": value.dtype.name, "offset": file.tell(), "length": len(value)}
        file.write(value.data)
    return places[id(value)]


RECORDER = Recorder()
