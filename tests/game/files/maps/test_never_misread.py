"""Random mazes in random spellings read back the same, or ask. They are never misread."""

import json
import random
import sys
from collections import Counter

import numpy as np

from agents.support.errors import InputError
from game.files.maps.legend import name_of
from game.worlds.finite.maze.generators import GENERATORS, generate
from tests.pasting import open_text

GROUNDS = [
    "#.",
    "# ",
    "X.",
    "X ",
    "XO",
    "#o",
    "10",
    "01",
    "W.",
    "% ",
    "█ ",
    "@.",
    "#_",
    "#-",
    "* ",
    "KQ",
    "OX",
]
MARKS = ["SG", "SE", "AB", "SF", "sg", "PT", "23", "xG", "S$", "JZ", None]


def numbered(cells, first):
    top = ["", *(str(first + index) for index in range(len(cells[0])))]
    return [top, *([str(first + index), *row] for index, row in enumerate(cells))]


def lines(cells, delimiter):
    return "\n".join(map(delimiter.join, cells))


def printed(cells, show):
    with np.printoptions(threshold=sys.maxsize):
        return show(np.array(cells).astype(float if "".join(map("".join, cells)).isdigit() else str))


WRITERS = {
    "characters": lambda cells: lines(cells, ""),
    "titled": lambda cells: "Exercise 3, the big maze\n\n" + lines(cells, ""),
    "sized": lambda cells: f"{len(cells)} {len(cells[0])}\n" + lines(cells, ""),
    "spaced": lambda cells: lines(cells, " "),
    "commas": lambda cells: lines(cells, ","),
    "tabs": lambda cells: lines(cells, "\t"),
    "labels": lambda cells: lines(numbered(cells, 1), ";"),
    "headings": lambda cells: lines([row[1:] for row in numbered(cells, 0)], ","),
    "index": lambda cells: lines(numbered(cells, 0)[1:], ","),
    "list": lambda cells: f"maze = {cells}",
    "strings": lambda cells: json.dumps(lines(cells, "").split("\n"), indent=2, ensure_ascii=False),
    "block": lambda cells: f'MAZE = """\n{lines(cells, "")}\n"""',
    "printout": lambda cells: printed(cells, str),
    "repr": lambda cells: printed(cells, repr),
}


def sample(seed):
    """The text, the map that it means, and the legend that says so."""
    rng = random.Random(seed)
    rows = generate(rng.choice(list(GENERATORS)), rng.randint(5, 15), rng.randint(5, 15), seed).map.split()
    rows = [row.replace("H", ".") for row in rows]
    ground, marks, way = rng.choice(GROUNDS), rng.choice(MARKS), rng.choice(list(WRITERS))
    if (rng.random() < 0.5 or " " in ground) and set(rows[0]) != {"#"}:
        rows = ["#" * (len(rows[0]) + 2), *(f"#{row}#" for row in rows), "#" * (len(rows[0]) + 2)]
    if marks is None or set(marks.lower()) & set(ground.lower()) or (marks == "23" and not ground.isdigit()):
        marks, rows = "", [row.replace("S", ".").replace("G", ".") for row in rows]
    spelling = dict(zip("#.SG", ground + marks, strict=False))
    meanings = zip(spelling.values(), ("wall", "floor", "start", "goal"), strict=False)
    legend = ",".join(f"{name_of(symbol)}={meaning}" for symbol, meaning in meanings)
    return WRITERS[way]([[spelling[cell] for cell in row] for row in rows]), rows, legend


def read_back(text, marked, legend=None):
    read = open_text(text, "pasted", legend=legend).level.map
    return (read if marked else read.replace("S", ".").replace("G", ".")).split()


def outcome(seed):
    text, rows, legend = sample(seed)
    marked = "start" in legend
    try:
        return "right" if read_back(text, marked) == rows else "misread"
    except InputError as error:
        if "--legend" not in str(error):
            return "asked" if "could be" in str(error) else "refused"
        return "asked" if read_back(text, marked, legend) == rows else "misread with a legend"


def test_random_mazes_in_random_spellings_are_never_misread():
    outcomes = {seed: outcome(seed) for seed in range(1500)}
    assert {seed: found for seed, found in outcomes.items() if found not in ("right", "asked")} == {}
    assert Counter(outcomes.values())["right"] > 1000
