"""A small synthetic table, in the several forms that the scripts read."""

import numpy as np
import pandas as pd

ROWS = 150


def make_people():
    random = np.random.default_rng(7)

    def pick(*levels):
        return random.choice(levels, ROWS)

    people = pd.DataFrame(
        {
            "id": np.arange(1000, 1000 + ROWS),
            "age": random.integers(16, 70, ROWS),
            "sex": pick("Male", "Female"),
            "race": pick("White", "Black", "Asian", "Other"),
            "education": pick("HS", "Bachelors", "Masters", "PhD"),
            "work class": pick("Private", "Private", "Private", "Gov", "Gov", "Self", "Self", "?"),
            "hours": random.integers(10, 80, ROWS),
            "salary": random.permutation(ROWS) * 431.5 + 20000.25,
            "tenure": random.integers(0, 200, ROWS) / 10,
            "zip": pick(101, 102, 205, 310),
            "club": pick(0, 1),
            "rating": random.integers(1, 11, ROWS),
        }
    )
    people.loc[random.choice(ROWS, 9, replace=False), "tenure"] = np.nan
    people["hired"] = np.where(people.rating + 2 * people.club + random.normal(0, 3, ROWS) > 7.5, "yes", "no")
    return people


def shuffled(people, name):
    """Shuffles one column, but for the cells that scripts filter on, so that the same rows survive."""
    column = people[name]
    free = column.notna() & (column != "?")
    if name in ("age", "hours"):
        free &= column.between(21, 59)
    values = column.to_numpy().copy()
    values[free] = np.random.default_rng(1).permutation(values[free])
    return people.assign(**{name: values})


def write_files(people, folder, mentioned_in=None):
    """Writes every form, or only those that a script's text mentions."""
    padded = people.to_csv(index=False, header=False).replace(",", ", ")
    writers = {
        "people.csv": lambda path: people.to_csv(path, index=False),
        "people_de.csv": lambda path: people.to_csv(path, index=False, sep=";", decimal=","),
        "people.tsv": lambda path: people.to_csv(path, index=False, sep="\t"),
        "people.data": lambda path: path.write_text(padded),
        "people.parquet": lambda path: people.to_parquet(path, index=False),
        "people.xlsx": lambda path: people.to_excel(path, index=False, sheet_name="staff"),
    }
    folder.mkdir(exist_ok=True)
    for name, write in writers.items():
        if mentioned_in is None or name in mentioned_in:
            write(folder / name)
