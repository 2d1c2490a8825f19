import pytest

from game.files.levels import built_in
from game.files.records import add_result, record_of
from game.play.matches.modes import record_name
from game.play.snapshot import Actor, Pane, Scoreboard, Snapshot
from game.ui.picture import Painter
from game.ui.screens.home.cards import arenas, read_arenas
from game.ui.screens.lobby import Lobby
from game.ui.screens.versus import Versus
from game.worlds.catalogue import level_from, world_of
from game.worlds.env import Move
from tests.on_screen import texts, writing

CORRIDOR = level_from({"map": "S..G", "slip": {}, "step_reward": -1, "agent": {"gamma": 1}})


def begin(player):
    player.until(lambda: isinstance(player.scene, Versus))
    return player.scene


def skip_countdown(player):
    player.until(lambda: player.scene.match.phase == "countdown")
    player.scene.match.update(2)


def test_a_match_is_played_by_keyboard_recorded_and_replayed_at_once(player):
    player.open(CORRIDOR)
    player.press("m")
    player.click("Opponent: Expert")
    player.click("It keeps learning between rounds")
    player.press("enter")
    scene = begin(player)
    first = scene.match
    for _ in range(2):
        skip_countdown(player)
        player.press("up", "right", "right", "right")
        player.until(lambda: first.phase != "playing")
        player.press("enter")
    player.until(lambda: scene.match is not first)
    player.settle()
    assert (first.wins, scene.match.wins, scene.match.round) == ([0, 2], [0, 0], 1)
    record = record_of(CORRIDOR, "Race")
    assert (record.best_round, record.results) == (-2, {"Expert": (0, 1)})
    player.press("escape")
    assert isinstance(player.scene, Lobby)


def test_a_race_can_be_played_by_mouse(player):
    player.open(CORRIDOR)
    player.click("tab Versus")
    player.click("Play")
    scene = begin(player)
    skip_countdown(player)
    player.click("pad right")
    assert scene.match.you.pose == (0, 1)


def test_a_match_in_turns_asks_for_the_first_move_and_only_then_starts_its_clock(player):
    player.open(CORRIDOR)
    player.press("m", "enter")
    scene = begin(player)
    skip_countdown(player)
    scene.match.patience = 0.0
    player.press("v")
    assert scene.match.phase == "playing" and "Your move. Use the arrow keys." in texts(player)
    assert not scene.tabs()
    player.press("right")
    player.until(lambda: scene.match.phase == "review")
    assert scene.match.wins == [0, 1]


def test_a_held_arrow_pushes_the_cart_and_a_dialog_pauses_the_duel(player):
    player.open("cart-pole")
    player.press("m", "enter")
    scene = begin(player)
    assert scene.paused  # the player may have looked away while the rival trained
    player.press("space")
    assert not scene.paused
    skip_countdown(player)
    player.key("left")
    player.until(lambda: len(scene.match.you.moves) >= 2)
    player.key("left", down=False)
    assert scene.match.world.actions[scene.match.you.moves[-1].action] == "left"
    player.press("f1", "escape")
    assert scene.paused
    assert scene._terms.following(False) is None  # and not a harder duel
    assert scene._terms.following(True)[0] == "Trained"


def test_one_key_does_not_give_up_a_match_that_is_under_way(player):
    player.open(CORRIDOR)
    player.press("m", "enter")
    scene = begin(player)
    skip_countdown(player)
    player.press("right", "escape", "enter")
    assert player.scene is scene
    player.press("escape", "down", "enter")
    assert isinstance(player.scene, Lobby)
    player.settle()
    assert record_of(CORRIDOR, "Race").results == {"Rookie": (0, 1)}


def test_walls_are_moved_by_keyboard_and_a_win_leads_to_the_next_rival(player):
    player.open(level_from({"map": "S.G\n...", "slip": {}}))
    player.press("m", "enter")
    match = begin(player).match
    skip_countdown(player)
    player.press("right", "right")
    player.until(lambda: match.phase == "review")
    player.press("enter", "right", "right", "enter", "space")
    assert (match.level.map, match.phase) == ("S#G\n...\n", "learning")
    match.update(5)
    skip_countdown(player)
    player.press("down", "right", "right", "up")
    player.until(lambda: match.phase == "over")
    player.press("enter")
    player.until(lambda: isinstance(player.scene, Versus) and player.scene.match is not match)
    assert (player.scene.match.rival.name, player.scene.match.level.map) == ("Trained", "S.G\n...\n")


def test_a_solo_time_is_kept_and_a_cart_has_only_two_arrows(player):
    level = player.open("cart-pole-duel").live.level
    player.press("m")
    player.click("Opponent: Nobody")
    player.click("Play")
    scene = begin(player)
    names = {control.name for control in scene.gui.controls}
    assert {name for name in names if name.startswith(("pad", "chip"))} == {"pad left", "pad right"}
    skip_countdown(player)
    scene.match.update(60)
    player.frames(2)
    player.settle()
    record = record_of(level, "Endurance")
    assert (record.best_round, record.results) == (scene.match.seconds, {})


def test_the_lobby_leads_back_to_where_it_was_opened_from(player):
    player.press("m", "enter")
    assert isinstance(player.scene, Lobby) and "Your agent" not in texts(player)  # it has learned nothing
    player.press("escape")
    assert player.app.at_home
    player.open(CORRIDOR)
    player.press("m", "escape")
    assert type(player.scene).__name__ == "Watch"


def test_a_card_on_home_has_a_star_for_each_opponent_beaten(home):
    offer = world_of(arenas()[0].opened.level).matches()[0]
    for rival, won in (("Rookie", True), ("Trained", False)):
        add_result(offer.level, record_name(offer), rival, won, None)
    card = read_arenas()[0]
    assert card.line.startswith(offer.title) and card.stars == (True, False, False)


@pytest.mark.parametrize(
    ("name", "before", "action", "after", "reward", "words"),
    [
        ("gambler", "30", 19, "50", 0, {"50", "Heads: won 20.", "1", "49"}),
        ("blackjack", "hard 13, dealer A", 1, "hard 18, dealer A", 0, {"18", "A", "Hit on 13.", "stick"}),
        ("blackjack", "hard 13, dealer A", 1, "lost", -1, {"Last hand: hit on 13, and went bust."}),
    ],
)
def test_a_wager_shows_what_is_held_and_what_the_last_move_did(name, before, action, after, reward, words):
    level = built_in(name).level
    problem = world_of(level).problem
    start, end = (problem.observation_of(problem.state_numbers[state]) for state in (before, after))
    you = Actor("You", "human", end, Move(start, action, reward, end, bool(reward), False, action))
    score = Scoreboard("Race", ("You", "Rookie"), ("human", "agent"), (0, 0))
    with writing() as lines:
        Painter((1024, 600)).boards(Snapshot(level, (Pane(actors=(you,)),), scoreboard=score))
    assert words <= dict(lines).keys()


def test_the_random_walk_has_no_match_until_its_policy_is_taken_away(player):
    """A coin would play perfectly in half of its rounds."""
    live = player.open("random-walk").live
    player.press("m")
    assert player.app.toast.text == "This level follows a given policy, so it has no match."
    live.give_policy("")
    player.press("m")
    assert type(player.scene).__name__ == "Lobby"
