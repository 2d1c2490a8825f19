"""Chooses the driver for a world."""

from agents.method import Agent
from game.play.driver import Driver
from game.play.ledger import Ledger
from game.play.maze_driver import MazeDriver
from game.play.physical_driver import PhysicalDriver
from game.worlds.maze.world import Maze
from game.worlds.physical.world import Physical
from game.worlds.world import World


def driver_for(world: World, agent: Agent, ledger: Ledger, seed: int, compiled: bool) -> Driver:
    if isinstance(world, Physical):
        return PhysicalDriver(world, agent, ledger, seed, compiled)
    assert isinstance(world, Maze)
    return MazeDriver(world, agent, ledger, seed, compiled)
