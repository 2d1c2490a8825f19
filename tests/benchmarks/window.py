"""The game in a 1920×1080 window: frame times, training speed, start-up and idling.

It uses a virtual screen if Xvfb is installed, and otherwise the real one. Each case is its own process.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

SIZE = (1920, 1080)
SECONDS = 4.0
MAIN = Path(__file__).parents[2] / "main.py"


def _level(name):
    from game.files.levels import open_level
    from tests.random_mazes import scattered_maze

    return scattered_maze(int(name), 77) if name.isdigit() else open_level(name).level


def play(player, seconds, each_frame=lambda frame: None):
    """The game's own loop. Returns the work in each frame, in ms, and the frames a second."""
    import numpy as np

    app, frame, costs = player.app, player.app.frame, []
    end = time.perf_counter() + seconds

    def timed():
        began = time.perf_counter()
        each_frame(len(costs))
        drew = frame()
        costs.append(1000 * (time.perf_counter() - began))
        app.running = time.perf_counter() < end
        return drew

    app.frame, app.running = timed, True
    app.run()
    app.frame = frame
    return np.array(costs), len(costs) / seconds


def _at_full_speed(name):
    from tests.playing import Player

    player = Player(SIZE)
    live = player.open(_level(name), paused=False).live
    live.pacer.chosen = float("inf")
    return player, live


def _peak_megabytes():
    if sys.platform != "linux":
        return float("nan")
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def frames(name):
    """At full speed, going through every overlay."""
    import numpy as np

    from game.play.training.run import Run

    player, live = _at_full_speed(name)
    play(player, 1.0)
    fills, before = [fill for fill in player.scene.view.overlays if fill != "policy"], live.run.steps

    def turn(frame):
        live.overlays = (fills[frame // 30 % len(fills)], "policy")

    costs, rate = play(player, SECONDS, turn)
    steps, memory, alone = live.run.steps - before, _peak_megabytes(), Run(live.level)
    live.evaluator.reset()
    alone.advance(before)
    began = time.perf_counter()
    alone.advance(steps)
    share = (time.perf_counter() - began) / SECONDS
    return [
        f"{rate:.1f}",
        f"{np.quantile(costs, 0.99):.1f}",
        f"{costs.max():.0f}",
        f"{share:.0%}",
        f"{memory:.0f}",
    ]


def changing_agent(name):
    from agents.support.jit import compiling_in_background

    with compiling_in_background():
        player, _ = _at_full_speed(name)
        costs, rate = play(player, 12.0, lambda frame: frame % 80 == 40 and player.scene.menus.turn_agent(1))
    return f"worst frame {costs.max():.0f} ms, {rate:.1f} frames a second"


def learning(name):
    from tests.playing import Player
    from tests.random_mazes import SHORTEST_PATH, scattered_maze, shortfall

    player = Player(SIZE)
    live = player.open(scattered_maze(100, int(name), **SHORTEST_PATH)).live
    live.pacer.chosen, live.pacer.paused, seconds = float("inf"), False, 0.0
    while seconds < 20 and (not seconds or shortfall(live.run) > 0.02):
        player.app._last_frame = time.perf_counter()
        play(player, 0.25)
        seconds += 0.25
    return f"{seconds:.2f} s, {live.run.steps / 1e6:.0f} M steps"


def unaided(name, seed):
    """At the automatic speed, as a lesson opens, for 20 s. The greedy return is the one on the screen."""
    import numpy as np

    from tests.playing import Player

    player = Player(SIZE)
    live, returns = player.open(_level(name), int(seed)).live, []
    live.pacer.paused, player.app._last_frame = False, time.perf_counter()

    def note(frame):
        shown = live.evaluator.evaluation
        returns.append((time.perf_counter(), shown.returns[0] if shown else -np.inf))

    costs, rate = play(player, 20.0, note)
    best = live.evaluator.optimum.start_value
    short = [when for when, earned in returns if earned < best - 0.02 * abs(best)]
    since = "NOT" if short[-1] == returns[-1][0] else f"from {short[-1] - returns[0][0]:.1f} s"
    return f"{since} within 2%, {rate:.1f} frames a second, 99% in {np.quantile(costs, 0.99):.1f} ms"


def idling(name):
    from tests.playing import Player

    player = Player(SIZE)
    player.open(_level(name))
    play(player, 2.0)
    began = time.process_time()
    play(player, SECONDS)
    return f"{(time.process_time() - began) / SECONDS:.1%} of a core"


def starting(began, *words):
    """The real command, until its first frame and then for two seconds more."""
    from game.cli import main
    from game.ui.app import App

    frame, ends = App.frame, []

    def timed(app):
        drew = frame(app)
        ends.append(time.time())
        app.running = ends[-1] < ends[0] + 2
        return drew

    App.frame = timed
    main(list(words))
    worst = max(later - earlier for earlier, later in zip(ends, ends[1:], strict=False))  # noqa: RUF007
    return f"first frame {ends[0] - float(began):.2f} s, then at worst {1000 * worst:.0f} ms between frames"


def _case(environment, *words):
    command = [sys.executable, "-m", "tests.benchmarks.window", *map(str, words)]
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def _command_seconds(environment, *words):
    times = []
    for _ in range(4):
        began = time.perf_counter()
        subprocess.run([sys.executable, MAIN, *words], env=environment, stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - began)
    return sorted(times)[1]


def main():
    from game.files.levels import save_level
    from tests.real_window import virtual_screen

    screen = virtual_screen(SIZE) if shutil.which("Xvfb") else nullcontext(os.environ)
    with screen as environment, tempfile.TemporaryDirectory() as folder:
        environment = {**environment, "QARCADE_HOME": folder, "SDL_AUDIODRIVER": "dummy"}
        row = "{:16}{:>10}{:>10}{:>10}{:>16}{:>8}".format
        print(row("full speed", "frames/s", "99% ms", "worst ms", "training share", "MB"))
        print(row("target", "60", "16.7", "100", "60%", "1024"))
        for name in ("two-ways-round", "20", "50", "100", "300", "1024", "cart-pole", "ball", "helicopter"):
            print(row(f"{name}×{name}" if name.isdigit() else name, *_case(environment, "frames", name)))
        save_level(huge := Path(folder) / "huge.toml", _level("1024"))
        cold = environment | {"NUMBA_CACHE_DIR": str(Path(folder) / "cold")}
        print("changing the agent, nothing compiled yet (100 ms):", _case(cold, "changing_agent", 100))
        for seed in (301, 302, 303):
            print("unseen 100×100 to within 2% (5 s, 120 M):", _case(environment, "learning", seed))
        for name in ("chess", "traffic-lights", "gym:Taxi-v4"):
            for seed in range(2):
                fresh = environment | {"QARCADE_HOME": tempfile.mkdtemp(dir=folder)}  # with no kept agent
                print(f"{name}, unaided (20 s):", _case(fresh, "unaided", name, seed))
        print("paused (3%):", _case(environment, "idling", "two-ways-round"))
        print("start-up, warm (1 s):", _case(environment, "starting", time.time()))
        cold = environment | {"NUMBA_CACHE_DIR": str(Path(folder) / "first")}
        print("start-up, nothing compiled yet (1.5 s):", _case(cold, "starting", time.time()))
        print("opening 1024×1024 (2 s):", _case(environment, "starting", time.time(), huge))
        print(f"--help (0.3 s): {_command_seconds(environment, '--help'):.2f} s")
        print(f"solve noisy-maze (1 s): {_command_seconds(environment, 'solve', 'noisy-maze'):.2f} s")


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
    else:
        main()
