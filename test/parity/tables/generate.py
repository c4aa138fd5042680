"""Saves one table in every format, and records what pandas reads back from each file."""

import json
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd

FIXTURES = Path(__file__).parent / "fixtures"
ROWS = 60


def people():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "age": random.integers(18, 90, ROWS),
            "score": random.normal(size=ROWS) * 10.0 ** random.integers(-8, 8, ROWS),
            "rate": random.integers(1001, 9999, ROWS) / 1000,
            "sex": random.choice(["Female", " Male", "?", None], ROWS),
            "note": random.choice(['say "hi", twice', "two\nlines", "서울", "naïve"], ROWS),
            "member": random.random(ROWS) < 0.5,
            "day": pd.date_range("2024-01-30", periods=ROWS),
            "year": random.choice([2023, 2024], ROWS),
            "region": random.choice(["north/east", "far south"], ROWS),
        }
    )
    frame.loc[::7, "score"] = np.nan
    return frame


def cells(column):
    if pd.api.types.is_bool_dtype(column) or pd.api.types.is_datetime64_any_dtype(column):
        column = column.astype(str)
    return [None if pd.isna(cell) else cell for cell in column.tolist()]


def write_encodings(path, frame, version):
    """Small pages in each of Parquet's encodings, with lists and structs."""
    encodings = {
        "age": "DELTA_BINARY_PACKED",
        "year": "DELTA_BINARY_PACKED",
        "rate": "BYTE_STREAM_SPLIT",
        "note": "DELTA_BYTE_ARRAY",
        "region": "DELTA_LENGTH_BYTE_ARRAY",
        "member": "RLE",
    }
    frame.assign(
        debt=np.arange(ROWS) % 7 * -(2**40),
        unknown=pd.array([None] * ROWS, dtype="Float64"),
        tags=[None if row % 5 == 0 else ["a", None, "b"][: row % 4] for row in range(ROWS)],
        home=[{"city": "xy"[row % 2], "share": row + 0.5} for row in range(ROWS)],
    ).to_parquet(
        path,
        index=False,
        compression={"age": "brotli", "sex": "gzip", "score": "zstd", "note": "lz4", "debt": "snappy"},
        data_page_version=version,
        max_rows_per_page=20,
        column_encoding=encodings,
        use_dictionary=["sex", "debt", "unknown", "tags.list.element", "home.city"],
        write_statistics=False,
        store_schema=False,
    )


def read_nested(path):
    def as_json(cell):
        return json.dumps(cell, separators=(",", ":"), default=list)

    frame = pd.read_parquet(path)
    return frame.assign(**{name: frame[name].map(as_json, na_action="ignore") for name in ("tags", "home")})


def main():
    shutil.rmtree(FIXTURES, ignore_errors=True)
    FIXTURES.mkdir()
    frame = people()
    expected = {}

    def case(name, write, read):
        write(FIXTURES / name)
        expected[name] = [[str(key), cells(column)] for key, column in read(FIXTURES / name).items()]

    def read_csv(**options):
        return lambda path: pd.read_csv(path, **options)

    european = {"sep": ";", "decimal": ","}
    gzip = {"method": "gzip", "mtime": 0}
    repeated = ["a", "a", "a.1", "", "a", "b", "b", "c", "d"]
    case("plain.csv", lambda path: frame.to_csv(path, index=False), read_csv())
    case("european.csv", lambda path: frame.to_csv(path, **european), read_csv(index_col=0, **european))
    case("bare.csv", lambda path: frame.to_csv(path, index=False, header=False), read_csv(header=None))
    case("repeated.csv", lambda path: frame.to_csv(path, index=False, header=repeated), read_csv())
    case(
        "tabs.tsv.gz",
        lambda path: frame.to_csv(path, sep="\t", index=False, compression=gzip),
        read_csv(sep="\t"),
    )
    case(
        "lines.jsonl",
        lambda path: frame.astype({"day": str}).to_json(path, orient="records", lines=True),
        lambda path: pd.read_json(path, lines=True, precise_float=True),
    )
    typed = frame.astype({"age": "Int16", "rate": "float32", "sex": "category"}).sample(
        frac=1, random_state=0
    )
    typed.loc[::9, "age"] = None
    for codec in ("snappy", "gzip", "zstd", "lz4", "none"):
        options = {"compression": codec, "row_group_size": 25}
        case(
            f"{codec}.parquet",
            lambda path, options=options: typed.to_parquet(path, **options),
            pd.read_parquet,
        )
    for version in ("1.0", "2.0"):
        case(
            f"encodings-{version}.parquet",
            lambda path, version=version: write_encodings(path, typed, version),
            read_nested,
        )
    case(
        "parts",
        lambda path: frame.to_parquet(
            path, partition_cols=["year", "region"], basename_template="part-{i}.parquet"
        ),
        pd.read_parquet,
    )
    (FIXTURES / "parts" / "_SUCCESS").touch()

    def write_workbook(path):
        with pd.ExcelWriter(path) as writer:
            pd.DataFrame([["Read me"]]).to_excel(writer, sheet_name="Cover", index=False, header=False)
            frame.to_excel(writer, sheet_name="People", index=False, startrow=2, startcol=1)
            writer.sheets["People"]["A1"] = "Members by region"
            other = pd.DataFrame({"n": np.arange(600) / 500 + 1.001, "text": "1,5", "grouped": "7.500"})
            other.round(3).to_excel(writer, sheet_name="Other", index=False)

    case("book.xlsx", write_workbook, lambda path: pd.read_excel(path, "People", skiprows=2).iloc[:, 1:])

    def write_database(path):
        """Small pages, so that the table's tree has interior and overflow pages."""
        rows = frame[["age", "score", "sex"]].assign(
            note=frame["note"] * (1 + np.arange(ROWS) % 20 // 19 * 150),
            debt=[(-2) ** (row % 50) - 1 for row in range(ROWS)],
        )
        with sqlite3.connect(path) as database:
            database.execute("PRAGMA page_size = 512")
            database.execute(
                'CREATE TABLE people (id INTEGER PRIMARY KEY, "age" INT CHECK (age IN (age, 0)), -- in years, whole\n'
                "score DECIMAL(9, 3), [sex] TEXT, note TEXT, debt INTEGER, UNIQUE (id, age))"
            )
            rows.to_sql("people", database, if_exists="append", index=False)
            rows.head(2).to_sql("other", database)

    case("people.db", write_database, lambda path: pd.read_sql("SELECT * FROM people", sqlite3.connect(path)))
    (FIXTURES / "expected.json").write_text(json.dumps(expected, ensure_ascii=False), encoding="utf-8")


main()
