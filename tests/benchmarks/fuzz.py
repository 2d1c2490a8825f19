"""Spoilt files, opened and then used: `python -m tests.benchmarks.fuzz [EACH] [SEED] [FIRST] [KIND ...]`.

Each must work, or be refused with one short message, within a cap on time and memory.
`NUMBA_BOUNDSCHECK=1`, with a `NUMBA_CACHE_DIR` of its own, also shows a kernel reading past an array.
"""

import faulthandler
import io
import json
import os
import random
import resource
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import tomli_w
from openpyxl import Workbook

from agents.support.errors import InputError
from agents.support.jit import seconds_compiling
from game.api.solving import solved
from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.level_text import level_text, parse_level
from game.files.levels import Opened, built_in, open_file, read_text, settled
from game.files.policies import read_policy
from game.files.progress import Best, Progress, load_progress, save_progress
from game.files.storage import blaming, folder
from game.play.jobs import Cancelled
from game.play.puzzles.receiving import received
from game.play.puzzles.verdict import judge
from game.play.session.live import Live
from game.play.training.run import Run
from game.ui.library.career import campaign_puzzle, changes_of
from game.ui.library.slides import opened_slide
from game.ui.picture import Painter
from game.worlds.catalogue import world_of
from game.worlds.policies import policy_text, with_policy
from tests import spoiling
from tests.playing import Player
from tests.puzzle_answers import answered, stored
from tests.puzzle_samples import GAMBLE

_MEMORY, _SECONDS, _HUNG = 3 * 2**30, 3.0, 300  # bytes of address space; CPU seconds; seconds by the clock
_LONGEST_MESSAGE = 2200
_FIXTURES = Path(__file__).parents[1] / "fixtures"
_CSV = "state,action,next,probability,reward,done\na,go,b,0.5,1,no\na,go,a,0.5,-2,no\na,stay,a,1,0,no\n"
_CSV += "b,go,c,1,5,yes\nb,back,a,1,0,no\n"
_NUM_STATES = "numStates 3\nnumActions 2\nstart 0\nend 2\ntransition 0 0 1 1 0.5\ntransition 0 0 0 -1 0.5\n"
_NUM_STATES += "transition 0 1 0 0 1\ntransition 1 0 2 5 1\nmdptype episodic\ndiscount 0.9\n"
_MDPS = ("recycling-robot", "random-walk", "bandit", "maximisation-bias", "gambler", "traffic-lights")


def _text(rng, text):
    """Or now and then its bytes."""
    if rng.random() < 0.25:
        return spoiling.bytes_of(rng, text.encode())
    for _ in range(rng.choice((1, 1, 2))):
        text = spoiling.words_of(rng, text)
    return text.encode()


def _toml(rng, texts):
    text = rng.choice(texts)
    return (
        _text(rng, text) if rng.random() < 0.25 else spoiling.toml_of(rng, text, rng.choice(texts)).encode()
    )


def _archive(rng, data):
    return spoiling.bytes_of(rng, data) if rng.random() < 0.25 else spoiling.archive_of(rng, data)


class Kinds:
    """Each spoils a sample, and returns it with what opens and uses it."""

    def __init__(self):
        self.player, self.painter = Player((1024, 600)), Painter((480, 270))
        self.answers = {
            name: answered(built_in_puzzle(name), **stored()[name]["wins"]) for name in puzzle_names()
        }
        self.puzzles = [GAMBLE, *(level_text(each.puzzle) for each in self.answers.values())]
        self.puzzles += [level_text(each.level) for each in self.answers.values()]
        self.mdps = [level_text(built_in(name).level) for name in _MDPS]
        book = Workbook()
        for line in _CSV.split():
            book.active.append([float(cell) if cell[-1].isdigit() else cell for cell in line.split(",")])
        book.save(saved := io.BytesIO())
        self.workbook = saved.getvalue()

    def _use(self, level):
        assert parse_level(level_text(level)) == level
        run = Run(level)
        run.advance(300)
        if run.world.problem:
            solved(run.world, None, needs_table=False)
        live = Live(run)
        live.overlays = ("values", "policy", "q")
        self.painter.screen(live.snapshot(0))

    def _open(self, path, legend=None):
        self._use(open_file(path, legend=legend).level)

    def _show(self, *keys):
        app = self.player.app
        for key in keys:
            app.window.surface.set_clip(0, 0, 1, 1)
            self.player.key(key)
            self.player.key(key, down=False)
            app.frame()
        app.draw()
        for scene in app.scenes[:0:-1]:
            scene.close()

    def toml(self, rng):
        return _toml(rng, self.mdps), self._open

    def shapes(self, rng):
        """Nothing is spoilt: these are small MDPs of odd shapes, with loops and twin actions."""
        form = rng.choice(("s{}", "{}", "({}, 1)", "{0},{0}"))
        names, rows = [form.format(number) for number in range(rng.choice((1, 2, 3, 5, 9, 30)))], []
        for state in rng.sample(names, rng.randint(1, len(names))):
            ends = []
            for action in range(rng.choice((1, 1, 2, 3, 9))):
                if not ends or rng.random() < 0.2:
                    ends = rng.choices(names, k=rng.choice((1, 2, 4)))
                rows += [[state, action, end, 1 / len(ends), rng.choice((0, 0, 1, -1e9))] for end in ends]
        agent = {"gamma": rng.choice((0, 0.9, 1)), "name": rng.choice(("q-learning", "actor-critic"))}
        return tomli_w.dumps({"world": "mdp", "transitions": rows, "agent": agent}).encode(), self._open

    def csv(self, rng):
        return _text(rng, _CSV.replace(",", rng.choice(",,;\t "))), self._open

    def num_states(self, rng):
        return _text(rng, _NUM_STATES), self._open

    def xlsx(self, rng):
        return _archive(rng, self.workbook), self._open

    def npz(self, rng):
        arrays = {"P": np.full((2, 4, 4), 0.25), "R": np.ones(rng.choice((4, (4, 2), (2, 4, 4))))}
        arrays["gamma"] = np.array(0.9)
        whole = rng.random() < 0.5
        np.savez(saved := io.BytesIO(), **(spoiling.data_of(rng, arrays) if whole else arrays))
        return saved.getvalue() if whole else _archive(rng, saved.getvalue()), self._open

    def legend(self, rng):
        def use(path):
            legend = path.read_text("utf-8", "replace")
            self._use(settled(read_text("a.b#\n#?.c\nx..7", "map", None, legend), "map").level)

        return _text(rng, "a=start,b=floor,c=goal,?=-5,x=pit,#=wall,U+002E=floor,7=2.5"), use

    def policy(self, rng):
        level = built_in(rng.choice(("noisy-maze", "recycling-robot"))).level
        problem = world_of(level).problem
        feasible = problem.mdp.feasible
        text = policy_text(feasible / np.maximum(feasible.sum(1, keepdims=True), 1), problem)
        if level.world == "maze" and rng.random() < 0.5:
            text = "> > > G\n^ # ^ H\n^ < < <\n"
        return _text(rng, text), lambda path: self._use(with_policy(level, read_policy(path, level)))

    def _play(self, level):
        if not level.puzzle:
            return self._use(level)
        with blaming("sent"):
            attempt = received(level, [each.puzzle for each in self.answers.values()]).attempt
        self.player.app.go.present_puzzle(Opened(level, "sent"), attempt, list)
        self._show("h", "right")
        end = _clock() + 0.05

        def report(*_):
            if _clock() > end:  # training may take as long as the puzzle says, if it can be stopped
                raise Cancelled

        with suppress(Cancelled):
            judge(attempt, report)

    def puzzle(self, rng):
        return _toml(rng, self.puzzles), lambda path: self._play(open_file(path).level)

    def clipboard(self, rng):
        def use(path):
            self._play(settled(read_text(path.read_text("utf-8", "replace"), "pasted"), "pasted").level)

        text = f"Try this:\n```toml\n{_toml(rng, self.puzzles).decode(errors='replace')}```\n"
        return text.replace("\n", rng.choice(("\n", "\n> ", "\r\n"))).encode(), use

    def slide(self, rng):
        def use(path):
            document, look = opened_slide(path)
            document.passing = True
            self.player.app.go.watch(document, look)
            self._show(",", ".", "o", ".")
            document.live.run.advance(300)

        return spoiling.sealed_of(rng, rng.choice(sorted(_FIXTURES.glob("*/*.slide"))).read_bytes()), use

    def progress(self, rng):
        def use(path):
            (kept := folder("settings") / "progress").mkdir(parents=True, exist_ok=True)
            path = path.replace(kept / f"{name}.json")
            go = self.player.app.go
            go.career._progress = load_progress()
            try:
                self._show()
                go.puzzle(campaign_puzzle(name))
                self._show("h")
                save_progress(name, progress)
                assert "solved" in load_progress()[name].medals
            finally:
                self.player.settle()
                path.unlink()

        changes = changes_of(self.answers[name := rng.choice(puzzle_names())])
        progress = Progress(1, 1e9, ("solved",), 1, changes, Best(changes, 1, (2.0, 9.0)))
        text = json.dumps(spoiling.data_of(rng, json.loads(msgspec.json.encode(progress))))
        return _text(rng, text) if rng.random() < 0.2 else text.encode(), use


def _clock():
    return time.process_time() - seconds_compiling()


def _outcome(use):
    """And what is wrong with it, if anything."""
    began, fault = _clock(), ""
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            use()
        outcome = "used"
    except InputError as error:
        outcome = "refused"
        fault = f"a long message: {str(error)[:150]}" * (len(str(error)) > _LONGEST_MESSAGE)
    except Exception:
        outcome, fault = "failed", traceback.format_exc(-4)[-1500:]
    took = _clock() - began
    return outcome, fault or f"took {took:.1f} s" * (took > _SECONDS)


def main(each=1000, seed=1, first=0, *names):
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    faulthandler.enable()
    faults = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["QARCADE_HOME"] = scratch
        kinds, path = Kinds(), Path(scratch) / "input"
        print(f"After a crash or a hang, the input is left in {path}")
        for name in names or [name for name in vars(Kinds) if not name.startswith("_")]:
            outcomes, began = Counter(), time.process_time()
            for number in range(first, first + each):
                faulthandler.dump_traceback_later(_HUNG, exit=True)
                data, use = getattr(kinds, name)(random.Random(f"{seed} {name} {number}"))
                path.write_bytes(data)
                outcome, fault = _outcome(partial(use, path))
                outcomes[outcome] += 1
                if fault:
                    faults[fault] += 1
                if faults[fault] == 1:
                    print(
                        f"{fault}\nTo replay it: python -m tests.benchmarks.fuzz 1 {seed} {number} {name}\n"
                    )
            print(f"{name}: {dict(outcomes)} in {time.process_time() - began:.0f} CPU s", flush=True)
        kinds.player.close()
    print(f"{faults.total()} faults")
    return int(bool(faults))


if __name__ == "__main__":
    raise SystemExit(main(*map(int, sys.argv[1:4]), *sys.argv[4:]))
