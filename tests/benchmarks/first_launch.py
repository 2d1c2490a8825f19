"""The real command with no compiled code, and then with it: how soon it draws, learns and judges a puzzle.

Times are from the start of the process. Give the folder of another checkout to time its start-up beside ours.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
_PUZZLE = "spare-the-vase"


def launch(began, until, *words):
    """Runs until the first `frame`, `step` or `verdict`, or until the machine `code` is there."""
    from game.cli import main, play

    loop, ends, seen = play.play, [], {}

    def timed(app):
        drew, scene = type(app).frame(app), app.scene
        ends.append(time.time() - float(began))
        seen.setdefault("frame", ends[-1])
        if (live := getattr(scene, "live", None) or getattr(scene, "_live", None)) and live.run.steps:
            seen.setdefault("step", ends[-1])
        if until == "verdict" and len(ends) == 1:
            scene._run()
        if getattr(scene, "showing", None):
            seen.setdefault("verdict", ends[-1])
        if until == "code" and "step" in seen:
            from agents.support.jit import seconds_uncompiled

            if seconds_uncompiled() > seen.get("uncompiled", 0):
                seen["code"], seen["uncompiled"] = ends[-1], seconds_uncompiled()
        app.running = until not in seen or (until == "code" and ends[-1] < seen["code"] + 1)
        return drew

    def hooked(app):  # importing the window's code any sooner would change how it is imported
        app.frame = lambda: timed(app)
        loop(app)

    play.play = hooked
    main(list(words))
    gaps = [later - earlier for earlier, later in zip(ends, ends[1:], strict=False)]  # noqa: RUF007
    return seen | {"worst": max(gaps, default=0.0), "rate": len(gaps) / (sum(gaps) or 1)}


def _run(root, cache, *words):
    """Its output, and the seconds that it took."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"QARCADE_HOME": home, "PYTHONPATH": str(root), "SDL_AUDIODRIVER": "dummy"}
        environment |= {"SDL_VIDEODRIVER": "dummy", "PYTHONDONTWRITEBYTECODE": ""}
        environment |= {} if cache is None else {"NUMBA_CACHE_DIR": cache}
        began = time.time()
        command = [sys.executable, "-P", *(str(began if word is None else word) for word in words)]
        done = subprocess.run(command, env=environment, cwd=home, stdout=subprocess.PIPE, check=True)
        return done.stdout, time.time() - began


def _launched(root, cache, *words):
    return json.loads(_run(root, cache, __file__, None, *words)[0].splitlines()[-1])


def _cold(*words):
    with tempfile.TemporaryDirectory() as cache:
        return _launched(ROOT, cache, *words)


def first_launch():
    _launched(ROOT, None, "frame")  # Python's own compiled files are made once
    for name, words in {"Home": (), "the cart-pole": ("cart-pole",)}.items():
        seen = _cold("code", *words)
        print(
            f"{name}: first frame {seen['frame']:.2f} s, first step {seen['step']:.2f} s (target 1), "
            f"compiled by {seen['code']:.1f} s, {seen['rate']:.0f} frames a second until then, "
            f"the worst {1000 * seen['worst']:.0f} ms"
        )
    for words in (("cliff",), ("cliff", "--agent", "dyna-q"), ("recycling-robot",)):
        print(f"{' '.join(words)}: first step {_cold('step', *words)['step']:.2f} s (target 1)")
    seen = _cold("verdict", _PUZZLE)
    print(
        f"{_PUZZLE}: Run is pressed at {seen['frame']:.2f} s, and has its verdict at {seen['verdict']:.2f} s"
    )


def start_up(*others):
    cases = {
        "first frame": lambda root: _launched(root, None, "frame")["frame"],
        "--help": lambda root: _run(root, None, root / "main.py", "--help")[1],
        "solve noisy-maze": lambda root: _run(root, None, root / "main.py", "solve", "noisy-maze")[1],
    }
    for name, seconds in cases.items():
        turns = [[seconds(root) for root in (ROOT, *others)] for _ in range(6)]
        ours, *theirs = map(min, zip(*turns, strict=True))
        print(f"{name}: {ours:.2f} s", *(f"against {each:.2f} s, {each / ours:.2f}×" for each in theirs))
    least = min(_run(ROOT, None, "-c", "import qarcade")[1] for _ in range(3))
    print(f"import qarcade: {least:.2f} s")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        print(json.dumps(launch(*sys.argv[1:])))
    elif sys.argv[1:]:
        start_up(Path(sys.argv[1]).resolve())
    else:
        first_launch()
        start_up()
