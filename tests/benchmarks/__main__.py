"""Runs every benchmark, or those named: `python -m tests.benchmarks [NAME ...]`."""

import subprocess
import sys
from importlib.util import find_spec

# Each with the peer that it needs, if any.
# The long runs, `defaults`, `fuzz`, `matches`, `monkey`, `puzzles`, `soak` and `uncompiled`, go only by name.
_USUAL = {
    "q_learning": "mdp",
    "q_learning_mdps": "mdp",
    "solver": "quantecon",
    "random_mdps": "quantecon",
    "cart_pole_ppo": "stable_baselines3",
    "maze_learning": None,
    "physical_learning": None,
    "methods": None,
    "student": None,
    "figures": None,
    "first_launch": None,
    "window": None,
    "screens": None,
    "large_screens": None,
    "brush": None,
    "maps": None,
    "demos": None,
    "interfaces": None,
    "vector": None,
}


def main(names):
    failed = False
    for name in names or _USUAL:
        print(f"\n== {name}", flush=True)
        if (peer := _USUAL.get(name)) and not find_spec(peer):
            print(f"skipped: {peer} is not installed")
        else:
            failed |= bool(subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"]).returncode)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
