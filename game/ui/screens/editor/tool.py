"""The brush and the shape in hand, and the words for what they do."""

from dataclasses import dataclass
from typing import Literal, get_args

from game.ui.numbers import plain
from game.worlds.finite.maze.brushes import Brush, BrushKind, pay_of
from game.worlds.finite.maze.level import MazeLevel

Shape = Literal["paint", "line", "rectangle", "fill", "pan"]
KINDS: tuple[BrushKind, ...] = get_args(BrushKind)
SHAPES: tuple[Shape, ...] = get_args(Shape)
_DRAWING = SHAPES[:-1]  # the keyboard pans without a tool


@dataclass
class Tool:
    kind: BrushKind = "wall"
    shape: Shape = "paint"
    solid: bool = False  # rectangles
    several: bool = False  # starts
    reward: float = 0.5
    ends: bool = True
    fare: float = 0.0  # a teleport's reward
    strength: int = 1

    @property
    def next_shape(self) -> Shape:
        return _DRAWING[min(SHAPES.index(self.shape) + 1, len(_DRAWING)) % len(_DRAWING)]

    @property
    def moves_start(self) -> bool:
        return self.kind == "start" and not self.several

    @property
    def noun(self) -> str:
        if self.kind == "reward":
            return f"{plain(self.reward, signed=True)} {'exits' if self.ends else 'cells'}"
        if self.kind == "wind":
            way = "upward" if self.strength > 0 else "downward"
            return f"{way} wind" if self.strength else "calm"
        return self.kind + "s" * (self.kind != "floor")

    def brush(self, level: MazeLevel) -> Brush:
        if self.kind == "reward":
            return Brush("reward", self.reward, pay_of(level), "end" if self.ends else "continue")
        return Brush(self.kind, self.fare, strength=self.strength, several=self.several)

    @property
    def eraser(self) -> Brush:
        return Brush("wind", strength=0) if self.kind == "wind" else Brush("floor")
