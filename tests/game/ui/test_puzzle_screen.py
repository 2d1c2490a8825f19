import re
import time
from contextlib import contextmanager

import pytest

from game.files.campaign import built_in_puzzle, chapters, puzzle_names
from game.files.level_text import level_text, parse_level
from game.files.levels import Opened, built_in_names
from game.files.progress import Changes, Progress, load_progress, save_progress
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.replay import replayed
from game.play.puzzles.showing import Showing
from game.play.puzzles.verdict import judge
from game.ui.library.career import campaign_puzzle, changes_of
from game.ui.picture import Painter, rgb
from tests.on_screen import texts
from tests.playing import Player
from tests.puzzle_answers import answered, stored
from tests.puzzle_keys import keys_for
from tests.real_window import RealGame, needs_x, virtual_screen, wait_for

VASE = "spare-the-vase"
JARGON = re.compile(r"[α-ω]|V\(s\)|\b(epsilon|gamma|policy|episode|greedy|discount)\b", re.IGNORECASE)


@contextmanager
def sitting():
    player = Player((1024, 600))
    player.settle()
    yield player
    assert player.close() == []


def play(player, name):
    player.app.go.puzzle(campaign_puzzle(name))
    player.frames()
    return player.scene


def strike(player, keys):
    """All in one frame, as a quick typist might."""
    for key in keys:
        player.key(key)
        player.key(key, down=False)
    player.frames(2)


def run(player):
    player.press("space", "space")
    player.until(lambda: not player.scene.running)
    return " ".join(texts(player))


def cell(player, row, column):
    player.app.draw()
    return player.scene.view.cells.cell_rect((row, column)).center


def test_every_answer_can_be_entered_by_keyboard_on_a_screen_without_jargon(player, monkeypatch):
    monkeypatch.setattr("game.ui.screens.puzzle.screen.PuzzleScreen._run", lambda screen: None)
    player.resize((1024, 600))
    for name in puzzle_names():
        screen, wins = play(player, name), stored()[name]["wins"]
        shown = " ".join(texts(player))
        assert screen.attempt.table.goal in shown and "…" not in shown and not JARGON.search(shown), name
        strike(player, keys_for(built_in_puzzle(name), **wins))
        assert screen.attempt.level == answered(built_in_puzzle(name), **wins).level, name


def test_by_mouse_alone_a_failure_is_explained_and_a_win_leads_on(player):
    screen = play(player, VASE)
    for row, column, _ in stored()[VASE]["tempting"]["tiles"]:
        player.drag(cell(player, row, column))
    player.click("run")
    player.click("onward")
    player.until(lambda: not screen.running)
    assert stored()[VASE]["told"] in " ".join(texts(player)) and not screen.won
    pane = screen.snapshot.panes[0]
    assert (
        pane.trails[0].cells[1:] == screen.judged[1].walks[0].poses[1:] and pane.actors[0].feeling == "greedy"
    )
    assert screen.attempt.table.idea not in texts(player)
    player.click("hint Ctrl+Z")
    assert not screen.attempt.placed
    player.click("tool m")
    player.drag(cell(player, 1, 2))
    assert screen.attempt.table.idea in run(player) and screen.won
    player.click("next")
    assert player.scene.opened.name == puzzle_names()[puzzle_names().index(VASE) + 1]


def test_by_mouse_arrows_turn_with_a_click_and_follow_a_drag_and_undo_together(player):
    screen = play(player, "signposts")
    player.drag(cell(player, 1, 1))
    player.drag(cell(player, 1, 1))
    player.drag(cell(player, 1, 3), cell(player, 1, 4), cell(player, 2, 4))
    assert list(screen.attempt.answer.arrows.values()) == ["right", "right", "down"]
    player.press("ctrl+z")
    assert list(screen.attempt.answer.arrows.values()) == ["right"]
    player.drag(cell(player, 1, 1), button=3)
    assert not screen.attempt.answer.arrows


def test_it_stops_on_its_first_discovery_and_only_after_a_guess(player):
    screen = play(player, "its-turn")
    player.press("space")
    assert not screen.running
    player.press("enter")
    player.until(lambda: screen.showing)
    for _ in range(5):
        screen.update(60.0, 0.0)
    found = screen.showing.now()
    assert (
        found.kind == "discovery"
        and screen.attempt.level.symbol(found.snapshot.panes[0].actors[0].pose) == "G"
    )
    player.press("space")
    assert screen.showing.now().kind == "practice" and screen.showing.now().steps >= found.steps


def test_a_second_guess_is_judged_without_the_same_show_again(player):
    screen = play(player, "which-way")
    player.press("enter", "space")
    player.until(lambda: screen.judged)
    player.press("enter")  # the focus has gone to the answer
    player.until(lambda: screen.showing or screen.won)
    assert screen.won


def test_a_dial_says_what_its_present_choice_means(player):
    play(player, "mind-the-cliff")
    assert "It plans as if it will never stumble." in " ".join(texts(player))
    player.press("right", "right")
    assert "It expects to stumble now and then." in " ".join(texts(player))


def test_the_walk_on_show_is_the_judged_one_and_takes_under_ten_seconds():
    showing = Showing(answered(built_in_puzzle(VASE), **stored()[VASE]["tempting"]))
    tested, seconds = {}, 0.0
    while not showing.over:
        if (moment := showing.now()).kind == "test":
            assert moment.snapshot.panes[0].estimates is showing.verdict.estimates
            tested[moment.steps] = moment
        showing.update(0.02)
        seconds += 0.02
    walk = showing.verdict.walks[0]
    assert tuple(moment.snapshot.panes[0].actors[0].pose for moment in tested.values()) == walk.poses
    assert tested[len(walk.moves)].paid == pytest.approx(sum(move.reward for move in walk.moves))
    assert seconds < 10


def test_medals_hints_and_both_answers_are_there_after_a_quit():
    with sitting() as player:
        assert "Play" in texts(player)
        play(player, VASE)
        strike(player, ["h", *keys_for(built_in_puzzle(VASE), **stored()[VASE]["wins"])])
        run(player)
        player.press("r", "1", "up", "enter")
        in_hand = player.scene.attempt.level
    with sitting() as player:
        assert "Continue" in texts(player) and player.app.go.career.medals(VASE) == [True, True]
        player.press("enter")
        assert player.scene.opened.name == puzzle_names()[puzzle_names().index(VASE) + 1]
        assert play(player, VASE).attempt.level == in_hand and "Hint 1" in texts(player)
        player.click("medal")
        assert player.scene.attempt.placed == {(1, 2): "m"}


@pytest.mark.parametrize(
    "stale",
    [
        Changes(tiles=((90, 0, "m"),)),
        Changes(tiles=((0, 0, "?"),)),
        Changes(dials={"gamma": 0.5}),
        Changes(moves=("fly",)),
    ],
)
def test_an_answer_to_an_earlier_version_of_a_puzzle_is_set_aside_and_its_medal_stays(stale):
    save_progress(VASE, Progress(1, time.time(), ("solved",), 99, stale))
    with sitting() as player:
        assert changes_of(play(player, VASE).attempt) == Changes() and player.app.go.career.solved(VASE)


def test_the_ends_of_a_chapter_and_of_the_campaign_are_marked():
    first = chapters()[0].puzzles
    for names, words in ((first, "Chapter 1 complete"), (puzzle_names(), "finished the campaign")):
        for name in names[1:]:
            save_progress(name, Progress(1, 1.0, ("solved",)))
        with sitting() as player:
            play(player, first[0])
            strike(player, ["r", *keys_for(built_in_puzzle(first[0]), **stored()[first[0]]["wins"])])
            player.until(lambda: player.scene.won)
            assert words in " ".join(texts(player))


def test_a_dropped_puzzle_is_played_and_its_win_leads_into_watch(player, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(level_text(built_in_puzzle(VASE).replace(title="Mine")), "utf-8")
    player.drop(path)
    strike(player, keys_for(built_in_puzzle(VASE), **stored()[VASE]["wins"]))
    run(player)
    player.press("w")
    assert type(player.scene).__name__ == "Watch" and player.live.level.symbol((1, 2)) == "m"


def test_a_makers_trial_reports_its_win_and_keeps_no_progress(player):
    wins = []
    player.app.go.puzzle(campaign_puzzle(VASE), lambda attempt, verdict: wins.append(attempt.placed))
    player.frames()
    strike(player, keys_for(built_in_puzzle(VASE), **stored()[VASE]["wins"]))
    run(player)
    player.press("enter")
    player.settle()
    assert wins == [{(1, 2): "m"}] and player.app.at_home and not load_progress()


def test_a_policy_is_chosen_from_lists_where_there_are_no_cells(player):
    rows = '[["a", "wait", "a", 1, 1], ["a", "go", "end", 1, 0]]'
    text = f'world = "mdp"\ntransitions = {rows}\n[puzzle]\ngoal = "Leave."\nplay = "paint"\nreach = "end"\n'
    player.app.go.puzzle(Opened(parse_level(text), "mine"))
    player.settle()
    player.click("a")
    assert player.scene.attempt.answer.arrows == {"a": "wait"}


def test_the_course_is_one_key_away_and_each_lesson_leads_to_the_next(player):
    player.press("c", "enter")
    player.settle()
    player.click("next lesson")
    assert player.app.documents.front.opened.name == built_in_names()[1]
    player.press("pagedown")
    assert player.app.documents.front.opened.name == built_in_names()[2]


@needs_x
def test_the_first_chapter_is_played_by_keyboard_alone_in_a_real_window():
    caps = {"enter": "Return", **{way: way.title() for way in ("up", "down", "left", "right")}}
    with virtual_screen() as screen, RealGame(screen) as game:
        game.screenshot()
        for name in chapters()[0].puzzles:
            game.press("Return")
            game.file(f"settings/progress/{name}.json")
            keys = keys_for(built_in_puzzle(name), **stored()[name]["wins"])
            game.press(*(re.sub(r"\w+$", lambda key: caps.get(key[0], key[0]), key) for key in keys))
            table = built_in_puzzle(name).puzzle
            game.press(*["space"] * (1 if table.guess or table.play == "walk" else 2))  # Run, and skip
            wait_for(lambda name=name: "solved" in load_progress()[name].medals)
        game.quit()


def test_a_clip_shows_the_painted_arrows():
    level = built_in_puzzle("signposts")
    bare = Attempt(level, level)
    pictures = [
        rgb(Painter((400, 300)).boards(next(replayed(attempt, judge(attempt)))))
        for attempt in (bare, bare.paint((1, 1), 1))
    ]
    assert (pictures[0] != pictures[1]).any()


def test_space_does_not_end_a_walk_in_the_fog(player):
    player.app.go.puzzle(campaign_puzzle("in-the-fog"))
    player.settle()
    player.press("right", "space")
    assert not (player.scene.running or player.scene.judged)
