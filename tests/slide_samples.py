"""Slides, made as a lecturer makes them."""

from agents.support.declare import changed
from game.files.levels import built_in
from game.files.storage import folder


def lesson(name, /, **settings):
    level = built_in(name).level
    return level.replace(agent=changed(level.agent, **settings))


def trained(player, level, steps, watched=5):
    live = player.open(level).live
    for run in live.runs:
        run.advance(steps)
    for _ in range(watched):
        live.step()
    player.until(lambda: not live.busy)
    return live


def saved(player, name):
    player.press("ctrl+l")
    player.type(name)
    player.press("enter")
    player.settle()
    return folder("slides") / f"{name}.slide"
