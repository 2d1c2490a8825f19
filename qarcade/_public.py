"""The names of `qarcade`, which imports this file when the first of them is used."""

from agents.support.errors import InputError
from game.api.python.calls import QarcadeWarning
from game.api.python.check import Marks, check
from game.api.python.compare import Comparison, Means, compare
from game.api.python.draw import draw
from game.api.python.drawing import Drawing
from game.api.python.levels import Level, load
from game.api.python.mdp import mdp
from game.api.python.play import play
from game.api.python.solve import Solution, solve
from game.api.python.train import TrainedAgent, load_agent, train
from game.files.gradebook import Mark
from game.play.student.guard import AgentError

__all__ = [
    "AgentError",
    "Comparison",
    "Drawing",
    "InputError",
    "Level",
    "Mark",
    "Marks",
    "Means",
    "QarcadeWarning",
    "Solution",
    "TrainedAgent",
    "check",
    "compare",
    "draw",
    "load",
    "load_agent",
    "mdp",
    "play",
    "solve",
    "train",
]
