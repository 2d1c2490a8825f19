"""How scripted players fare against the Rookie, in every kind of match of every built-in level.

python -m tests.benchmarks.matches [MATCHES [LEVEL ...]]
"""

import sys
from pathlib import Path

import numpy as np

import assets
from game.files.levels import built_in
from game.play.matches.modes import arrange
from game.worlds.catalogue import world_of
from tests import scripted_boards as boards
from tests.racing import quiet
from tests.scripted_matches import at_random, idle, skilled, winner_of

_MATCHES_A_ROOKIE = 10


def winners(make, world, seed):
    """Against the idle, the random and the skilled player."""
    rng = np.random.default_rng(seed)
    if world == "chess":
        scripts = ((lambda pose: None, 60), (boards.at_random(seed),), (boards.perfectly,))
    elif world == "traffic-lights":
        scripts = ((lambda pose: None,), (lambda pose: int(rng.integers(2)),), (boards.until_empty,))
    else:
        return [winner_of(make(seed), script, seed) for script in (idle, at_random, skilled)]
    return [boards.played(make(seed), *script).winner for script in scripts]


def shares(offer, world, matches):
    """Of matches lost by doing nothing, lost at random, and won with skill."""
    counts = np.zeros(3)
    for seed in range(matches):
        if seed % _MATCHES_A_ROOKIE == 0:
            make = arrange(offer, "rookie", seed, quiet, "scripted")
        counts += np.equal(winners(make, world, seed), (1, 1, 0))
    return counts / matches


def main(matches=50, *names):
    everything = sorted(path.stem for path in (Path(assets.__file__).parent / "levels").glob("*.toml"))
    print("| Level | Match | Idle loses | Random loses | Skilled wins |\n|---|---|---|---|---|")
    played = []
    for name in names or everything:
        level = built_in(name).level
        for offer in world_of(level).matches():
            same = (
                offer.kind,
                offer.slowed,
                offer.made_up or offer.level.replace(title="", summary="", lesson=""),
            )
            if same not in played:
                played.append(same)
                cells = " | ".join(f"{share:.0%}" for share in shares(offer, level.world, int(matches)))
                print(f"| `{name}` | {offer.title} | {cells} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
