"""Plays built-in levels as a student would."""

from agents.support.declare import changed
from game.files.levels import built_in
from game.play.coach.coach import Coach
from game.play.coach.symptoms import counts_of, progress_of
from game.play.evaluation.measures import greedy_return
from game.play.evaluation.prediction import exact_values
from game.play.training.run import Run

SEEDS = range(3)
_STAGES = (0.001, 0.01, 0.03, 0.11, 0.2, 0.51, 0.81, 1)  # shares of the training budget


def dragged(level, **sliders):
    """A level, or the built-in one of that name, with some of the world's or the agent's sliders moved."""
    level = built_in(level).level if isinstance(level, str) else level
    for knob in level.knobs():
        if knob.name in sliders:
            level = level.with_setting(knob.name, sliders.pop(knob.name))
    for name in ("alpha", "epsilon"):
        if name in sliders:
            sliders.setdefault(f"{name}_decay", None)
    return level.replace(agent=changed(level.agent, **sliders))


def trained(level, seed=0, steps=None, **sliders):
    run = Run(dragged(level, **sliders), seed)
    run.advance(steps or run.tuning.budget)
    return run


def retrained(run, **sliders):
    """Move sliders under an agent that keeps what it has learned."""
    run.edit(dragged(run.level, **sliders))
    run.advance(run.tuning.budget)
    return run


def greedy(run):
    return greedy_return(run.world, run.estimates(), run.gamma, run.seed, episodes=16)


def coached(run, until=1):
    """Train for this share of a budget more, and list the coach's advice, or None, at each stage of it."""
    coach = Coach(run.world, run.gamma, exact_values(run.world, run.gamma))
    began, since, said = run.steps, counts_of(run), []
    for share in _STAGES if run.level.world == "maze" else (0.1, 0.81, 1):
        run.advance(began + int(until * share * run.tuning.budget) - run.steps)
        said.append(coach.advise(progress_of(run, since), run.estimates(), greedy(run)))
    return said


def walk(maze, q):
    """The cells that the greedy policy passes from the start when nothing slips, until it ends or repeats."""
    cells = [maze.grid.starts[0]]
    while len(cells) == len(set(cells)):
        cell, action = cells[-1], q[cells[-1]].argmax()
        cells.append(maze.moves.next_state[cell, action])
        if maze.moves.ended[cell, action]:
            break
    return [maze.grid.position(cell) for cell in cells]


def route(run):
    return walk(run.world, run.estimates().q)


def destination(run):
    """The map's symbol where the greedy route stops."""
    return run.level.symbol(route(run)[-1])
