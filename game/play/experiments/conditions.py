"""Where an experiment's episodes begin and end, and in words how that departs from a book's."""

from dataclasses import dataclass

from agents.support.declare import changed
from agents.support.errors import InputError
from game.play.coach.advice import counted
from game.play.training.run import Run
from game.worlds.level import Level

_LONGEST_WAIT = 10**8  # steps


@dataclass(frozen=True)
class Conditions:
    random_starts: float
    limit: int  # steps
    timed: bool  # the limit is part of the task
    copies: int
    # Where there is to be no limit: the steps after which an episode is taken never to end.
    # Only from then on does `limit` apply, or such a run could take for ever.
    wait: int | None

    def applied_to(self, level: Level) -> Level:
        return level.replace(agent=changed(level.agent, random_starts=self.random_starts))

    def set_limit(self, run: Run) -> None:
        """Call it before the run, and now and then once it has taken `wait` steps."""
        run.settings.episode_limit = self.wait if self.wait and not cut_off(run) else self.limit

    def departures(self, episodes: int, cut: int, runs_cut: int) -> list[str]:
        """Given the totals of a contender's runs."""
        found = []
        if self.random_starts:
            found.append(
                f"About {self.random_starts:.0%} of episodes began at a random start. They trained the agent "
                "but are not in these numbers; --random-starts 0 turns them off."
            )
        if self.copies > 1:
            found.append(
                f"{self.copies} copies of the world trained each agent at once. Episodes count in the order "
                "in which they ended, so short ones come first, and those unfinished at the end are left out."
            )
        limit, share = counted(self.limit, "step"), f"{cut:,} of {counted(episodes, 'episode')}"
        if self.timed:
            found.append(f"An episode lasts at most {limit}, the task's time limit.")
        elif cut and self.wait:
            found.append(
                f"In {counted(runs_cut, 'run')} an episode had not ended after {self.wait:,} steps, so later "
                f"ones got {limit}. That cut off {share}; --episode-limit sets a limit of your own."
            )
        elif cut:
            found.append(f"The limit of {limit} cut off {share}; --episode-limit changes it.")
        return found


def conditions_of(run: Run, in_steps: bool) -> Conditions:
    """Over episodes there are no random starts and no limit, unless the level or the user has set them."""
    settings, live, world = run.level.agent, run.settings, run.world
    random_starts = float(live.random_starts) if in_steps else settings.random_starts or 0.0
    if random_starts == 1:
        raise InputError("with random_starts of 1, no episode begins at the level's start to be counted")
    timed, limit = world.timed, int(live.episode_limit)
    # With no way to a goal, there is nothing to wait for.
    limited = in_steps or timed or settings.episode_limit is not None or world.flaw() or _continuing(run)
    wait = None if limited else min(max(world.tuning.budget, limit), _LONGEST_WAIT)
    return Conditions(random_starts, limit, timed, world.shape.lanes, wait)


def _continuing(run: Run) -> bool:
    """Outside a maze, a discounted task may well be meant never to end."""
    problem = run.world.problem
    return problem is not None and not problem.is_grid and (run.gamma < 1 or not problem.mdp.ended.any())


def cut_off(run: Run) -> int:
    """Episodes of a fresh run that ran out of time."""
    return run.episodes - int(run.episode_log.totals.terminated)
