"""The chess endgame's view."""

from functools import partial

import numpy as np
from pygame import FRect, Vector2

from game.play.snapshot import Actor, Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.gui import Control, Gui
from game.ui.keys import Command, Key, Press
from game.ui.layout import take_bottom, take_left, take_right, take_top
from game.ui.theme import BODY, BUTTON_HEIGHT, INK, SMALL, THEMES, WHITE, mix
from game.ui.views.chess.board import BLACK, KING, ROOK, Squares, colour_of, draw_board, draw_piece, tint
from game.ui.views.chess.handling import Handling, Option
from game.ui.views.chess.readings import BEST, draw_best, draw_map, draw_tags, targets_of
from game.ui.views.fill import Fill, fill_for
from game.ui.views.legend import LEGEND_WIDTH, legend
from game.ui.views.picker import Choose
from game.ui.views.view import Hands, View
from game.ui.widgets.buttons import button
from game.worlds.env import Move, Observation
from game.worlds.finite.chess.board import Position, in_check
from game.worlds.finite.chess.endgame import turns
from game.worlds.finite.chess.pose import Game, notation, position_named, position_of
from game.worlds.finite.chess.world import ChessLevel
from game.worlds.level import Level

_BRIGHT = THEMES["dark"]  # the wood is the same in both themes
_EXAMPLE, _IN_A_CORNER = "Kd4 Rf2 kg6", "Kb6 Rd7 kb8"
_SMALLEST_SQUARE = 18
_HEAD, _GUTTER = 26, 24
_NARROWEST_MAP = 200
_QUICKEST = 0.03  # seconds a move; at a quicker pace the board stands still, and only its numbers change
_LONGEST_GLIDE = 0.22
_MAP_TITLES = {"visits": "Visits", "error": "Error"}


class ChessView(View):
    overlays = ("values", "policy", "visits", "error")
    mouse_hint = ("Drag", "Move a piece")
    picks = True

    def __init__(self, name: str, leader: View | None = None) -> None:
        super().__init__(name, leader)
        self._leader = leader if isinstance(leader, ChessView) else None
        self.handling = Handling()
        self.game: Game | None = None  # the one on show
        self.squares = Squares(FRect())
        self._glides: list[tuple[int, int, float]] = []  # a piece, its square before, and when it sets off
        self._glide = 0.0
        self._editing = False

    def draw(self, gui: Gui, rect: FRect, snapshot: Snapshot, pane: Pane, hands: Hands | None) -> None:
        canvas, level = gui.canvas, snapshot.level
        assert isinstance(level, ChessLevel)
        if gui.partial:
            return  # at speed nothing here moves between whole drawings, and training needs the time
        actor = pane.actors[-1] if pane.actors else None
        # With nobody to play for, in the editor or a plan, moving a piece sets the level's start.
        self._editing = hands is not None and self.choose is None and self._leader is None
        game, live = self._follow(gui, snapshot, level, actor)
        fill = fill_for(snapshot, pane.estimates, np.ones(len(turns()[0].positions.king), np.bool_), False)

        fill = None if snapshot.plain else fill
        keyed = fill is not None or (len(snapshot.panes) > 1 and bool(snapshot.overlays))
        head, board, beside = _laid_out(rect, keyed or (self._editing and bool(level.start)))
        self.squares = Squares.within(canvas, board)
        mine = live and not (snapshot.scoreboard and game.white_to_move and actor and actor.role != "human")
        self._offer(gui, game, hands, mine)
        self._draw_game(gui, game, pane, fill, "policy" in snapshot.overlays)
        self._caption(canvas, head, game, pane, live or gui.still or not actor)
        if self._editing and level.start and hands and beside.w > _NARROWEST_MAP:
            anywhere = partial(hands.edit, level.replace(start=""), "start")
            button(gui, take_left(take_bottom(beside, BUTTON_HEIGHT, 8), 160), "Start anywhere", anywhere)
        if fill:
            _draw_beside(canvas, beside, self._as_seen(game, gui.now), fill)

    def _as_seen(self, game: Game, now: float) -> Position:
        """Each piece on the square that it is nearer to, so that the map keeps step with the board."""
        squares = list(game.middle if game.ending == "rook taken" else game.now)
        for piece, origin, set_off in self._glides:
            if now < set_off + self._glide / 2:
                squares[piece] = origin
        return Position(*squares)

    def _follow(
        self, gui: Gui, snapshot: Snapshot, level: ChessLevel, actor: Actor | None
    ) -> tuple[Game, bool]:
        """The game to show, and whether it is the actor's own."""
        shown, leader = self.game, self._leader
        live = actor is not None and not self._editing and (snapshot.pace >= _QUICKEST or gui.still)
        if actor and live and (actor.steps or actor.move or actor.serial or not gui.still):
            game = Game.from_pose(actor.pose)
        elif leader and leader.game:
            game = leader.game
        elif shown and not (self._editing and level.start):
            game = Game.at(shown.now if shown.white_to_move else shown.before)
        else:
            game = Game.at(position_named(level.start or _EXAMPLE))
        if game != shown:
            self._set_gliding(gui.now, snapshot.pace if shown else 0.0, shown, game)
        self.game = game
        return game, live

    def _set_gliding(self, now: float, pace: float, shown: Game | None, game: Game) -> None:
        """White's piece and then Black's, but not one that has been seen to move, or was dragged there."""
        origin = game.middle if shown and shown.now == game.middle else game.before
        moved = [piece for piece in (KING, ROOK, BLACK) if origin[piece] != game.now[piece] and pace]
        self._glide = min(pace / 3, _LONGEST_GLIDE)
        self._glides = [
            (piece, origin[piece], now + turn * self._glide)
            for turn, piece in enumerate(moved)
            if (piece, game.now[piece]) != self.handling.dropped
        ]
        self.handling.dropped = None

    def _offer(self, gui: Gui, game: Game, hands: Hands | None, mine: bool) -> None:
        choose, options = self.choose, []
        if self._editing and hands:
            options = _placings(game.now, hands)
        elif choose and mine:
            replies = {step: (BLACK, after.black) for step, after in game.replies().items()}
            options = [
                Option(piece, square, partial(choose, move))
                for move, (piece, square) in (targets_of(game) | replies).items()
            ]
        self.handling.offer(game.now, options, partial(choose, None) if choose else None, self._editing)
        if choose or self._editing:
            pointer = partial(self.handling.pointer, self.squares)
            gui.add(Control(self.name, self.squares.rect, pointer=pointer, focusable=False))

    def _draw_game(self, gui: Gui, game: Game, pane: Pane, fill: Fill | None, policy: bool) -> None:
        canvas, squares, handling = gui.canvas, self.squares, self.handling
        self._glides = [glide for glide in self._glides if -1 < gui.now - glide[2] < self._glide]
        gui.animating |= bool(self._glides)
        draw_board(canvas, squares)
        for was, now in zip(game.before, game.now, strict=True):
            for square in (was, now) if was != now else ():
                tint(canvas, squares, square, _BRIGHT.gold, 0.45)
        if game.black_to_move and in_check(game.now) and not self._glides:
            tint(canvas, squares, game.now.black, _BRIGHT.bad, 0.85)
        if handling.held is not None:
            tint(canvas, squares, game.now[handling.held], BEST, 0.5)
        thinking = (
            game.white_to_move and not self._glides and not (self._editing and handling.held is not None)
        )
        tagged = thinking and fill is not None
        if thinking and policy and pane.estimates:
            draw_best(canvas, squares, game, pane.estimates, tagged)
        if not (tagged or self._glides or (self._editing and handling.held is None)):
            for square in {option.square for option in handling.options}:
                taking = square in game.now
                dot = mix(colour_of(square), INK, 0.35)
                canvas.disc(
                    squares.centre(square), squares.size * (0.48 if taking else 0.13), dot, 4 * taking
                )
        self._draw_pieces(gui, game)
        if tagged and fill:
            draw_tags(canvas, squares, game, fill, handling.held)
        if handling.cursor is not None and (self.choose or self._editing):
            canvas.box(squares.place(handling.cursor).inflate(5, 5), INK, 7, 5)
            canvas.box(squares.place(handling.cursor).inflate(3, 3), WHITE, 6, 3)

    def _draw_pieces(self, gui: Gui, game: Game) -> None:
        squares, handling = self.squares, self.handling
        places = [squares.centre(square) for square in game.now]
        for piece, origin, set_off in self._glides:
            share = min(max((gui.now - set_off) / self._glide, 0.0), 1.0)
            places[piece] = squares.centre(origin).smoothstep(places[piece], share)
        if handling.held is not None and handling.dragged_to is not None:
            places[handling.held] = Vector2(FRect(handling.dragged_to, (0, 0)).clamp(squares.rect).topleft)
        for piece, at in enumerate(places):
            if not (piece == ROOK and game.ending == "rook taken" and not self._glides):
                draw_piece(gui.canvas, piece, at, squares.size * 1.02)

    def _caption(self, canvas: Canvas, head: FRect, game: Game, pane: Pane, live: bool) -> None:
        theme, frame = canvas.theme, self.squares.frame
        words = game.ending.capitalize() or f"{'Black' if game.black_to_move else 'White'} to move"
        if self.handling.in_doubt:
            words = "Pick the king or the rook first"
        elif self._editing:
            words = "Move a piece to set the start"
        elif not live:
            words = "Held still while it learns"
        ink = theme.good if game.ending == "checkmate" else theme.bad if game.ending else theme.muted
        ink = theme.gold if self.handling.in_doubt else ink
        status = canvas.text(words, (frame.right, head.centery), BODY, ink, "Semibold", "midright")
        colour = theme.role(pane.actors[0].role) if pane.actors else theme.text
        room = status.left - frame.x - 12
        canvas.text(pane.title, (frame.x, head.centery), BODY, colour, "Semibold", width=room)

    def choosing(self, choose: Choose, hint: str) -> list[Command]:
        handling = self.handling
        use = [] if handling.cursor is None else [Command(Key.USE, handling.enter, "Pick up, or move there")]
        return [Command(Key.MOVE, hint=hint, on_press=handling.arrow), *use]

    def commands(self, gui: Gui, hands: Hands | None) -> list[Command]:
        handling = self.handling
        if not self._editing:
            return []
        return [Command(Key.MOVE, on_press=handling.arrow), Command(Key.USE, handling.enter)]

    def point(self, hands: Hands | None, press: Press) -> None:
        self.handling.arrow(press)

    @property
    def chosen_cell(self) -> Observation | None:
        return (self.game.state,) if self.game else None

    def thumbnail(self, canvas: Canvas, rect: FRect, level: Level) -> None:
        assert isinstance(level, ChessLevel)
        squares, position = Squares.within(canvas, rect), position_named(level.start or _EXAMPLE)
        if squares.size < _SMALLEST_SQUARE:  # a corner of the board, where the pieces can be made out
            side = 8 * max(rect.h / 3, rect.w / 5)
            squares, position = Squares(FRect(rect.topleft, (side, side))), position_named(_IN_A_CORNER)
        with canvas.clipped(rect):
            draw_board(canvas, squares)
            for piece, square in enumerate(position):
                draw_piece(canvas, piece, squares.centre(square), squares.size)

    def aspect(self, level: Level) -> float:
        return 1.0

    def narrate(self, level: Level, move: Move) -> str:
        game = self.game
        if not game or game.now == game.before or game.state != move.next_state[0]:
            return f"played {self.name_pair(level, int(move.state[0]), move.action)}"
        played, reply = game.notation
        return ", ".join(filter(None, (f"played {played}", reply and f"Black replied {reply}", game.ending)))

    def name_pair(self, level: Level, row: int, action: int) -> str:
        position = position_of(row)
        return f"{notation(position, Game.at(position).moves().get(action, position))} from {position.name}"

    def sound(self, level: Level, move: Move) -> str | None:
        assert isinstance(level, ChessLevel)
        if move.terminated:
            return "lose" if move.reward == level.draw_reward else "win"
        return "step" if move.actor == "human" else None


def _laid_out(rect: FRect, with_map: bool) -> tuple[FRect, FRect, FRect]:
    """The caption, the board, and what room is left beside them for the map and its key."""
    side = min(rect.h - _HEAD, rect.w - LEGEND_WIDTH * with_map)
    spare = rect.w - side - _GUTTER - LEGEND_WIDTH
    beside = (min(spare, side) + _GUTTER) * (spare >= _NARROWEST_MAP) + LEGEND_WIDTH if with_map else 0
    area = FRect(0, 0, side + beside, side + _HEAD)
    area.center = rect.center
    right = take_right(area, beside)
    take_left(right, _GUTTER if beside > LEGEND_WIDTH else 0)
    return take_top(area, _HEAD), area, right


def _draw_beside(canvas: Canvas, rect: FRect, position: Position, fill: Fill) -> None:
    head = take_top(rect, _HEAD)
    key = take_right(rect, LEGEND_WIDTH - 8, 8)
    if rect.w > 0:
        squares = Squares.within(canvas, FRect(rect.topleft, (min(rect.size),) * 2), rim=0.0)
        title = f"{_MAP_TITLES.get(fill.name, 'Value')}, by where the black king stands"
        canvas.text(title, (squares.rect.x, head.centery), SMALL, canvas.theme.muted, width=head.w)
        draw_map(canvas, squares, position, fill)
        key.update(squares.rect.right + 10, squares.rect.y, key.w, squares.rect.h)
    legend(canvas, key, fill.scale)


def _placings(position: Position, hands: Hands) -> list[Option]:
    """Every square for every piece that leaves a position in which White could be to move."""

    def place(piece: int, square: int) -> None:
        moved = position._replace(**{Position._fields[piece]: square})
        hands.edit(hands.level.replace(start=moved.name), "start")

    return [
        Option(piece, square, partial(place, piece, square))
        for piece, name in enumerate(Position._fields)
        for square in np.flatnonzero(
            turns()[0].number(position._replace(**{name: np.arange(64)})) >= 0
        ).tolist()
        if square != position[piece]
    ]
