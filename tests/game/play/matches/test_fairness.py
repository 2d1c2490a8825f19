import numpy as np

from game.files.own_agent import load_method, template
from game.play.matches.modes import Entrant, arrange
from game.play.matches.opponent import guest
from game.play.training.run import Run
from game.worlds.catalogue import level_from
from tests.racing import offered, play_round, quiet

RIGHT = 1


def blind_duel(level, rival):
    return arrange(offered(level, "Blind duel, this maze"), rival, 0, quiet)(0)


def test_both_sides_of_a_blind_duel_get_the_same_start_and_slips():
    match = blind_duel(level_from({"map": "........G", "start": "anywhere", "slip": {"stay": 0.5}}), "rookie")
    while match.phase != "over":
        play_round(match, lambda cell: RIGHT)
        yours, theirs = match.you.moves, match.rival.moves
        assert yours[0].state == theirs[0].state
        for one, other in zip(yours, theirs, strict=False):
            assert (one.went == one.action) == (other.went == other.action)


def test_an_own_agent_that_fails_forfeits_the_round_and_is_shown_its_line(tmp_path):
    source = template().decode().replace("terminated):", "terminated):\n        1 / 0")
    (path := tmp_path / "mine.py").write_text(source, "utf-8")
    run = Run(level_from({"map": "S.G", "slip": {}}), method=load_method(path))
    match = blind_duel(run.level, Entrant("Mine", run.checkpoint(), run.method))
    play_round(match, lambda cell: RIGHT)
    assert match.wins == [1, 0]
    assert "ZeroDivisionError" in match.snapshot().scoreboard.detail[-1]


def test_a_guest_forgets_the_part_of_its_model_that_this_level_makes_false():
    run = Run(level_from({"map": "S..G", "slip": {}, "agent": {"name": "dyna-q"}}))
    run.advance(500)
    model = guest("Saved", run.checkpoint(), level_from({"map": "S.#G", "slip": {}})).run.learner.agent.model
    assert np.flatnonzero(model.known).tolist() == [0]
