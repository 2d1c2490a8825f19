"""The keys that enter an answer on the puzzle screen, from a fresh puzzle."""

from game.play.puzzles.attempt import Attempt
from game.play.puzzles.guesses import question_of

_WAYS = {"u": "up", "r": "right", "d": "down", "l": "left"}


def keys_for(puzzle, tiles=(), dials=(), moves="", arrows=(), guess=None):
    attempt, keys = Attempt.begin(puzzle), []
    at = divmod(puzzle.map.index("S"), puzzle.shape[1] + 1) if tiles or arrows else None
    for row, column, what in (*tiles, *arrows):
        down, right = row - at[0], column - at[1]
        ways = ["down" if down > 0 else "up"] * abs(down) + ["right" if right > 0 else "left"] * abs(right)
        keys += ["shift+" * bool(moves) + way for way in ways]
        keys += (
            [str(list(attempt.table.place).index(what) + 1), "enter"] if tiles else [f"shift+{_WAYS[what]}"]
        )
        at = row, column
    if attempt.dials and attempt.table.place:
        keys.append("tab")
    for dial in attempt.dials:
        if dial.name in dials:
            stop = dial.stop_at(dials[dial.name])
            now = dial.stop_at(attempt.value(dial.name))
            if now is None:
                keys, now = [*keys, *["left"] * len(dial.stops)], 0
            keys += ["right" if stop > now else "left"] * abs(stop - now)
        keys.append("tab")
    if guess:
        keys += ["down"] * question_of(attempt).options.index(guess) + ["enter"]
    return keys + [_WAYS[letter] for letter in moves]
