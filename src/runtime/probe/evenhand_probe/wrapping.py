"""Gets between a script and its libraries without either of them noticing."""

from __future__ import annotations

import copy
import functools
import os
import sys
import threading
from types import FrameType, FunctionType, ModuleType
from typing import Any, Callable, NamedTuple

LIBRARY_FOLDERS = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(os.path.dirname(__file__)) + os.sep)
# The warnings module passes over frames whose file has these words, so warnings still name the script's line.
UNSEEN_FILE = "<evenhand, hidden like importlib._bootstrap>"

faults: list[str] = []


class Nesting(threading.local):
    is_inside = False


nesting = Nesting()


class Call(NamedTuple):
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    caller: FrameType

    def argument(self, position: int, *names: str) -> Any:
        if position < len(self.args):
            return self.args[position]
        return next((self.kwargs[name] for name in names if name in self.kwargs), None)


@functools.lru_cache(maxsize=None)
def is_users(file: str) -> bool:
    is_installed = "site-packages" in file or "dist-packages" in file or file.startswith(LIBRARY_FOLDERS)
    return not (is_installed or file.startswith("<frozen") or "<evenhand" in file)


def quietly(work: Callable[..., Any], *args: Any) -> Any:
    """Our own work is not watched, and a fault in it is noted instead of raised."""
    was_inside, nesting.is_inside = nesting.is_inside, True
    try:
        return work(*args)
    except Exception as error:  # noqa: BLE001
        # The message could quote a person's values.
        fault = f"{type(error).__name__} in {work.__name__}"
        if fault not in faults:
            faults.append(fault)
        return None
    finally:
        nesting.is_inside = was_inside


# Runs before the call, and may return a function that is then handed the result.
Listener = Callable[[Call], Any]


def wrapped(original: Any, listener: Listener) -> Any:
    name = getattr(original, "__name__", "")

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        was_inside, then = nesting.is_inside, None
        try:
            if not was_inside:
                caller = sys._getframe().f_back
                if caller and is_users(caller.f_code.co_filename):
                    then = quietly(listener, Call(name, args, kwargs, caller))
                nesting.is_inside = True
            result = original(*args, **kwargs)
        except BaseException as error:
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise
        finally:
            nesting.is_inside = was_inside
        if then:
            quietly(then, result)
        return result

    # pandas and polars blame the first frame outside their own folders.
    counts_frames = original.__module__.startswith(("pandas", "polars"))
    folder = os.path.dirname(original.__code__.co_filename)
    file = os.path.join(folder, "<evenhand>") if counts_frames else UNSEEN_FILE
    wrapper.__code__ = wrapper.__code__.replace(co_filename=file)
    return functools.wraps(original)(wrapper)


def is_wrapper(function: FunctionType) -> bool:
    return "<evenhand" in function.__code__.co_filename


class UsersMethod:
    """cloudpickle saves a script's classes by value, and must save them without us."""

    def __init__(self, original: FunctionType, wrapper: FunctionType) -> None:
        self.original, self.wrapper = original, wrapper

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self.wrapper.__get__(instance, owner)

    def __reduce__(self) -> tuple[Any, ...]:
        return copy.copy, (self.original,)


def listen(owner: Any, name: str, listener: Listener) -> None:
    """Does nothing unless `owner` itself defines `name`. Calls within the call go unheard."""
    found = vars(owner).get(name)
    if isinstance(found, property):
        setattr(owner, name, found.getter(wrapped(found.fget, listener)))
    elif isinstance(found, FunctionType) and not is_wrapper(found):
        wrapper = wrapped(found, listener)
        is_own = isinstance(owner, type) and is_users_class(owner)
        setattr(owner, name, UsersMethod(found, wrapper) if is_own else wrapper)
    elif type(found).__name__ == "_AvailableIfDescriptor" and not is_users_class(owner):
        listen(found, "fn", listener)


def is_users_class(owner: type) -> bool:
    file = getattr(sys.modules.get(owner.__module__), "__file__", None)
    return owner.__module__ == "__main__" or (file is not None and is_users(file))


class PatchingLoader:
    def __init__(self, loader: Any, patch: Callable[[ModuleType], None]) -> None:
        self.loader, self.patch = loader, patch

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        quietly(self.patch, module)

    exec_module.__code__ = exec_module.__code__.replace(co_filename=UNSEEN_FILE)


def after_import(is_wanted: Callable[[str], bool], patch: Callable[[ModuleType], None]) -> None:
    """Patches each module before any other can import a name from it. Nothing is imported for our sake."""

    class Finder:
        def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
            if not is_wanted(name):
                return None
            others = sys.meta_path[sys.meta_path.index(self) + 1 :]
            specs = (other.find_spec(name, path, target) for other in others if hasattr(other, "find_spec"))
            spec: Any = next((spec for spec in specs if spec), None)
            if spec and hasattr(spec.loader, "exec_module"):
                spec.loader = PatchingLoader(spec.loader, patch)
            return spec

    sys.meta_path.insert(0, Finder())
    for name, module in list(sys.modules.items()):
        if is_wanted(name):
            quietly(patch, module)


def rebind_imported() -> None:
    """Gives every other name of a function its wrapper too: pickle compares them, and a kernel has its own."""
    modules = [
        module
        for name, module in list(sys.modules.items())
        if name == "__main__" or name.startswith(("sklearn", "pandas", "polars", "xgboost", "lightgbm"))
    ]
    functions = [
        (module, name, value)
        for module in modules
        for name, value in list(vars(module).items())
        if type(value) is FunctionType
    ]
    wrappers = {vars(value)["__wrapped__"]: value for _, _, value in functions if is_wrapper(value)}
    for module, name, value in functions:
        if value in wrappers:
            setattr(module, name, wrappers[value])
