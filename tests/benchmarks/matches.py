"""How scripted players fare against the Rookie, in every kind of match of every built-in level.

python -m tests.benchmarks.matches [MATCHES [LEVEL ...]]
"""

import sys
from pathlib import Path

import assets
from game.files.levels import built_in
from game.play.matches.modes import arrange
from game.worlds.catalogue import world_of
from tests.racing import quiet
from tests.scripted_matches import at_random, idle, skilled, winner_of

_MATCHES_A_ROOKIE = 10


def shares(offer, matches):
    """Of matches lost by doing nothing, lost at random, and won with skill."""
    counts = [0, 0, 0]
    for seed in range(matches):
        if seed % _MATCHES_A_ROOKIE == 0:
            make = arrange(offer, "rookie", seed, quiet, "scripted")
        for column, (script, hoped) in enumerate(((idle, 1), (at_random, 1), (skilled, 0))):
            counts[column] += winner_of(make(seed), script, seed) == hoped
    return [count / matches for count in counts]


def main(matches=50, *names):
    everything = sorted(path.stem for path in (Path(assets.__file__).parent / "levels").glob("*.toml"))
    print("| Level | Match | Idle loses | Random loses | Skilled wins |\n|---|---|---|---|---|")
    played = []
    for name in names or everything:
        for offer in world_of(built_in(name).level).matches():
            same = (
                offer.kind,
                offer.slowed,
                offer.made_up or offer.level.replace(title="", summary="", lesson=""),
            )
            if same not in played:
                played.append(same)
                cells = " | ".join(f"{share:.0%}" for share in shares(offer, int(matches)))
                print(f"| `{name}` | {offer.title} | {cells} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
