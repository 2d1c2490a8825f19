"""What the agent thinks: a tag on the square of each legal move, and a map over the black king's squares."""

from collections import Counter
from functools import lru_cache

import numpy as np
from pygame import FRect, Vector2

from agents.support.arrays import Floats
from agents.values.estimates import Appraisal, Estimates
from game.ui.canvas import Canvas
from game.ui.colour_maps import VALUES, Scale
from game.ui.numbers import brief, count, fixed
from game.ui.theme import INK, WHITE, Colour, mix
from game.ui.views.chess.board import KING, LIGHT, ROOK, Squares, colour_of, draw_arrow, draw_piece
from game.ui.views.fill import Fill, per_action
from game.ui.widgets.figures import size_to_fit
from game.worlds.finite.chess.board import Position
from game.worlds.finite.chess.endgame import turns
from game.worlds.finite.chess.pose import Game

BEST: Colour = (24, 104, 214)  # on the wood, in both themes
_MOST_ARROWS = 3  # more ties than this would hide the board, so only their squares are marked
_CHANCES = Scale(VALUES, 0.0, 1.0, "π(a|s)")


@lru_cache(maxsize=4)
def targets_of(game: Game) -> dict[int, tuple[int, int]]:
    """The piece and the square of each of White's moves."""
    return {
        action: (KING, after.king) if after.king != game.now.king else (ROOK, after.rook)
        for action, after in game.moves().items()
    }


def _text(fill: Fill, number: float) -> str:
    """Whole numbers of moves are the point of this world, so they get no decimals."""
    if fill.name == "visits":
        return count(number, 1000).replace(" ", "")
    if not abs(number) < 1000:
        return brief(number)
    return fixed(number, 0 if abs(number) >= 99.95 or round(number, 1) % 1 == 0 else 1)


def _of_moves(fill: Fill, state: int) -> Appraisal:
    """The overlay's number for each action."""
    estimates = fill.estimates
    numbers: Floats = per_action(estimates, state)
    learned = estimates.learned(state) | estimates.stochastic
    if fill.name == "visits":
        numbers = estimates.tries(state).astype(np.float64)
    elif fill.name == "error" and fill.exact is not None and not estimates.stochastic:
        exact = fill.exact[state]
        numbers = np.abs(np.subtract(numbers, exact, out=np.zeros_like(exact), where=numbers != exact))
    return Appraisal(numbers, learned, learned)


def _paint(scale: Scale, shade: int, learned: bool, ground: Colour, ink: Colour) -> tuple[Colour, Colour]:
    colours = scale.colours
    return (colours.colours[shade], colours.ink(shade)) if learned else (colours.faint(ground)[shade], ink)


def _figure(canvas: Canvas, text: str, place: FRect, size: float, ink: Colour) -> None:
    size = round(size_to_fit(canvas, text, size, place.w - 3, "Semibold"), 1)
    canvas.text(text, place.center, size, ink, "Semibold", "center")


def draw_best(canvas: Canvas, squares: Squares, game: Game, estimates: Estimates, tagged: bool) -> None:
    greedy = estimates.greedy(game.state)
    best = [target for action, target in targets_of(game).items() if greedy[action]]
    for piece, square in best:
        canvas.box(squares.place(square).inflate(-2, -2), BEST, squares.size / 7, squares.size / 16)
        if len(best) <= _MOST_ARROWS:
            draw_arrow(canvas, squares, game.now[piece], square, BEST, 0.22 * tagged)


def draw_tags(canvas: Canvas, squares: Squares, game: Game, fill: Fill, only: int | None) -> None:
    """Where both pieces can go, the king's tag is above the rook's. `only` is the piece in hand."""
    targets = {action: target for action, target in targets_of(game).items() if only in (None, target[0])}
    numbers, _, learned = _of_moves(fill, game.state)
    chances = fill.estimates.stochastic and fill.name != "visits"
    scale, size = _CHANCES if chances else fill.scale, squares.size
    shades, crowd = scale.shades(np.maximum(numbers, 0) if scale.logarithmic else numbers), Counter[int]()
    crowd.update(square for _, square in targets.values())
    for action, (piece, square) in targets.items():
        tag = FRect(0, 0, 0.9 * size, 0.38 * size)
        tag.center = squares.centre(square) + Vector2(0, (piece - 0.5) * 0.42 * size * (crowd[square] > 1))
        ground, ink = _paint(scale, shades[action], learned[action], LIGHT, INK)
        canvas.box(tag, ground, tag.h / 3)
        text = f"{numbers[action]:.0%}" if chances else _text(fill, numbers[action])
        _figure(canvas, f"{'KR'[piece]} {text}", tag, min(0.29 * size, 19), ink)


def draw_map(canvas: Canvas, squares: Squares, position: Position, fill: Fill) -> None:
    """White's pieces stay where they are. With White to move, Black cannot be on a blank square."""
    theme, size = canvas.theme, squares.size
    states = turns()[0].number(position._replace(black=np.arange(64)))
    numbers, shown, learned = fill.appraise(np.maximum(states, 0))
    shades = fill.scale.shades(numbers).tolist()
    for square, number in enumerate(numbers.tolist()):
        place = squares.place(square).inflate(-1.5, -1.5)
        if states[square] < 0:
            canvas.fill(place, mix(theme.background, colour_of(square), 0.14))
        elif not shown[square]:
            canvas.fill(place, theme.floor)
        else:
            ground, ink = _paint(fill.scale, shades[square], learned[square], theme.floor, theme.muted)
            canvas.fill(place, ground)
            _figure(canvas, _text(fill, number), place, min(0.37 * size, 19), ink)
    for piece in (KING, ROOK):
        draw_piece(canvas, piece, squares.centre(position[piece]), size * 0.9)
    here = squares.place(position.black)
    canvas.box(here.inflate(4, 4), INK, 5, 4)
    canvas.box(here.inflate(2, 2), WHITE, 4, 2)
