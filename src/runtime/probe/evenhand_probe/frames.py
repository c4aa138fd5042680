"""Copies of tables, arrays and tensors as plain columns, since the script may go on to change its own."""

from __future__ import annotations

import numbers
import sys
import weakref
from typing import Any, Dict

Fields = Dict[str, Any]

MOST_COLUMNS = 2000
FEWEST_ROWS_SAMPLED = 2000
# Beyond this many cells in all, each further copy is the smallest sample.
MOST_CELLS_HELD = 40_000_000


class Frame:
    cells_held = 0

    def __init__(self, fields: Fields, cells: int) -> None:
        self.fields, self.cells = fields, cells
        Frame.cells_held += cells

    def __del__(self) -> None:
        type(self).cells_held -= self.cells


def package_of(value: object) -> str:
    return type(value).__module__.partition(".")[0]


def factorized(cells: Any) -> tuple[Any, list[Any]]:
    import numpy as np

    if "pandas" in sys.modules:
        codes, levels = sys.modules["pandas"].factorize(cells)
        return codes, levels.tolist()
    known: dict[Any, int] = {}
    codes = [-1 if cell is None or cell != cell else known.setdefault(cell, len(known)) for cell in cells]  # noqa: PLR0124
    return np.array(codes, int), list(known)


copies: weakref.WeakValueDictionary[tuple[int, bytes], Any] = weakref.WeakValueDictionary()


def copy_of(cells: Any) -> Any:
    """A column that passes through many calls is held, written and analysed once."""
    import numpy as np

    values = np.array(cells, "<f8")
    key = len(values), values[:: len(values) // 64 + 1].tobytes()
    earlier = copies.setdefault(key, values)
    return earlier if np.array_equal(earlier.view("<i8"), values.view("<i8")) else values


def column_of(cells: Any, name: object = None) -> Fields:
    import numpy as np

    named = {"name": name} if isinstance(name, str) else {}
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iuf":
        return {**named, "values": copy_of(cells)}
    try:
        codes, levels = factorized(cells)
    except TypeError:
        codes, levels = factorized(np.array([str(cell) for cell in cells], object))
    if all(isinstance(level, numbers.Number) and not isinstance(level, bool) for level in levels):
        return {**named, "values": np.array([*levels, np.nan], "<f8")[codes]}
    return {**named, "codes": codes.astype("<i4"), "levels": [str(level) for level in levels]}


def sample_of(row_count: int, width: int, most_cells: int) -> Any:
    """The same rows for all frames of one size, from a generator that the script does not share."""
    import numpy as np

    room = min(most_cells, MOST_CELLS_HELD - Frame.cells_held)
    count = max(FEWEST_ROWS_SAMPLED, room // max(width, 1))
    if row_count <= count:
        return None
    draws = np.random.default_rng(0).random(row_count, np.float32)
    return np.flatnonzero(draws < count / row_count).astype("<i4")


def as_rows(value: Any) -> Any:
    """A frame, sparse matrix or array with two axes; None for what has no rows to copy."""
    import numpy as np

    if hasattr(value, "to_frame"):
        return value.to_frame()
    if hasattr(value, "tocsr"):
        return value.tocsr()
    if package_of(value) == "torch" and hasattr(value, "detach"):
        value = value.detach().cpu()
        value = (value.float() if "bfloat" in str(value.dtype) else value).numpy()
    elif hasattr(value, "iloc") or (package_of(value) == "polars" and hasattr(value, "get_columns")):
        return value
    # Anything else may be an iterator, which a look would use up.
    if not (isinstance(value, (list, tuple)) or hasattr(value, "__array__")):
        return None
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, RuntimeError):
        return None
    return array.reshape(len(array), -1) if array.ndim and array.size else None


def frame_of(value: Any, most_cells: int) -> Frame | None:
    table = None if value is None or "numpy" not in sys.modules else as_rows(value)
    if table is None:
        return None
    row_count, width = table.shape
    width = width if width <= MOST_COLUMNS else 0
    rows = sample_of(row_count, width, most_cells)
    fields: Fields = {"rowCount": row_count, "rows": rows}
    if hasattr(table, "iloc"):
        if table.index.nlevels == 1:
            fields["index"] = column_of(table.index, table.index.name)
        table = table.copy(deep=False) if rows is None else table.take(rows)
        named = list(table.items()) if width else []
    elif package_of(table) == "polars":
        table = table if rows is None else table[rows]
        named = [(series.name, series.to_numpy()) for series in table.get_columns()[:width]]
    else:
        table = (table if rows is None else table[rows])[:, :width]
        fields["isSparse"] = hasattr(table, "toarray")
        named = [(None, cells) for cells in (table.toarray() if fields["isSparse"] else table).T]
    fields["isFloat32"] = bool(named) and all(cells.dtype == "float32" for _, cells in named)
    fields["columns"] = [column_of(cells, name) for name, cells in named]
    return Frame(fields, table.shape[0] * width + row_count * ("index" in fields))
