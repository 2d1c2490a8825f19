"""The page that resizes a maze, or generates a new one."""

from functools import partial

from pygame import FRect

from agents.support.declare import Knob
from agents.support.random_streams import MAX_SEED
from game.files.levels import built_in, built_in_names
from game.play.jobs import Job
from game.play.training.run import Run
from game.ui.dialogs.basic import Wait
from game.ui.keys import Key
from game.ui.layout import columns, take_top
from game.ui.numbers import plain
from game.ui.screens.level_screen import LevelScreen
from game.ui.theme import BUTTON_HEIGHT, ROW_HEIGHT, SLIDER_HEIGHT, SMALL
from game.ui.widgets.buttons import button, picker
from game.ui.widgets.slider import slider
from game.worlds.finite.maze.edits import resize
from game.worlds.finite.maze.generators import GENERATORS, generate, in_place_of
from game.worlds.finite.maze.level import MAX_SIDE, MazeLevel
from game.worlds.finite.maze.scaling import LARGEST_UNSCALED_SIDE, scaled

_SEED = Knob("seed", "Maze seed", "one seed always gives the same maze", 1, MAX_SEED, 1, (0, 9))
_SMALL_SIDE = 60  # where the sliders end, until a larger size is typed
_QUICK = 20_000  # cells that can be resized within a frame


class MazePage:
    def __init__(self, screen: LevelScreen) -> None:
        self._screen, self._shell, self._gui, self._live = screen, screen.shell, screen.gui, screen.live
        self.kind, self.seed = "braided", 0  # no seed until one is generated
        self.generating = False
        self._wanted: tuple[int, int] | None = None  # a size too slow to follow the slider
        self._base: tuple[MazeLevel, MazeLevel] | None = None  # the latest resize's result, and its source

    @property
    def _level(self) -> MazeLevel:
        assert isinstance(self._live.level, MazeLevel)
        return self._live.level

    def draw(self, rest: FRect) -> None:
        gui, canvas, shape = self._gui, self._gui.canvas, self._wanted or self._level.shape
        for axis, title in enumerate(("Rows", "Columns")):
            reach = 1, _SMALL_SIDE if self._level.shape[axis] <= _SMALL_SIDE else MAX_SIDE
            knob = Knob(title, title, f"type a number to go up to {MAX_SIDE}", 1, MAX_SIDE, 1, reach)
            place, set_to = take_top(rest, SLIDER_HEIGHT), partial(self._set_side, axis)
            slider(gui, place, knob, shape[axis], set_to, self._screen.ask_number)
        canvas.text("Generate at this size", take_top(rest, 24, 2).midleft, SMALL, canvas.theme.muted)
        places = [place for _ in range(2) for place in columns(take_top(rest, 28, 5), 2, 5)]
        for (kind, layout), place in zip(GENERATORS.items(), places, strict=True):
            use, label = partial(self._generate, kind, self.seed or 1), kind.capitalize()
            chosen = kind == self.kind and self.seed > 0
            button(gui, place, label, use, primary=chosen, tip=layout.__doc__ or "", size=SMALL)
        picker(gui, take_top(rest, ROW_HEIGHT, 2), "Seed", str(self.seed or 1), self._ask_seed)
        label = "Generating…" if self.generating else f"Another one ({Key.GENERATE.cap})"
        button(gui, take_top(rest, BUTTON_HEIGHT, 6), label, self.another, name="another")
        if max(shape) > LARGEST_UNSCALED_SIDE:
            tip = "Sets the step reward and γ so that a far goal is still worth the walk"
            button(gui, take_top(rest, BUTTON_HEIGHT), "Suit rewards to the route", self._scale, tip=tip)

    def update(self) -> None:
        if self._wanted and not self._gui.dragging:
            run, level, shape, self._wanted = self._live.run, self._level, self._wanted, None
            job = Job(lambda job: Run.resized(run, self._resized(level, *shape)))
            self._shell.open(Wait(self._shell, "Resizing", job, partial(self._live.adopt, label="resizing")))

    def another(self) -> None:
        self._generate(self.kind, self.seed % MAX_SEED + 1)

    def _set_side(self, axis: int, side: float) -> None:
        level, stroke = self._level, self._gui.stroke
        rows, columns = (level.shape[0], int(side)) if axis else (int(side), level.shape[1])
        self._wanted = None
        if (rows, columns) == level.shape:
            return
        if rows * columns > _QUICK:
            self._wanted = rows, columns
        else:
            self._live.edit(self._resized(level, rows, columns), "resizing", stroke)

    def _resized(self, level: MazeLevel, rows: int, columns: int) -> MazeLevel:
        """From the level before a run of resizes, so that shrinking and growing again cuts nothing off."""
        source = self._base[1] if self._base and self._base[0] == level else level
        self._base = resize(source, rows, columns), source
        return self._base[0]

    def _ask_seed(self) -> None:
        self._screen.ask_number(_SEED, self.seed or 1, "", lambda seed: self._generate(self.kind, int(seed)))

    def _generate(self, kind: str, seed: int) -> None:
        if self.generating:
            return
        old, run, name = self._level, self._live.run, self._screen.document.opened.name
        lesson = built_in(name).level if name in built_in_names() else None

        def build() -> Run:
            try:
                return Run(in_place_of(old, generate(kind, *old.shape, seed), lesson), run.seed, run.method)
            finally:
                self.generating = False

        def arrived(fresh: Run) -> None:
            self.kind, self.seed = kind, seed
            self._live.adopt(fresh, "generating a maze")

        self.generating = True
        self._screen.work_on_level(build, arrived)

    def _scale(self) -> None:
        def arrived(suited: MazeLevel) -> None:
            level = self._level.replace(step_reward=suited.step_reward, agent=suited.agent)
            self._live.edit(level, "suiting the rewards")
            self._shell.say(f"Step reward {plain(suited.step_reward)}, γ {suited.agent.gamma}")

        self._shell.errand(partial(scaled, self._level), arrived)
