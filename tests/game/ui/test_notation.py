import re

import numpy as np
import pytest

from game.play.session.live import Live
from game.play.training.run import Run
from game.ui.panels.notation.page import offered, writer
from game.ui.panels.notation.subject import Subject
from tests.slide_samples import lesson


def learning(name, /, steps=400, **settings):
    live = Live(Run(lesson(name, **settings), 3))
    live.pacer.paused = True
    live.run.advance(steps)
    return live


def step(live):
    live.trainer.watch()
    return live.run.last[0]


def written(live, notation, room=24, pointed=None):
    sweep = live.planning.sweep if live.planning else None
    write = writer(notation, Subject(live.run.world, live.snapshot(), live.run.gamma, sweep, pointed))
    if isinstance(write, str):
        return []
    return [["".join(word.text for word in cell).strip() for cell in line] for line in write(room).lines]


def by_hand(text):
    plain = re.sub(r"\[.*?\]|best|,(?=\d{3})", "", text).replace("−", "-").replace("×", "*")
    return eval(plain.strip("= "))


def agree(sum_, answer):
    """To the digits that are shown."""
    largest = max(abs(float(number)) for number in re.findall(r"\d+\.?\d*", f"{sum_} {answer}"))
    return by_hand(sum_) == pytest.approx(by_hand(answer), abs=1e-3 * largest)


def test_p_and_r_are_the_textbooks():
    live = learning("noisy-maze")
    assert written(live, "transitions", pointed=(2, 0))[0] == [
        "up", "R = −0.04000", "0.8 → (1, 0), r −0.04", "0.1 → (2, 1), r −0.04", "0.1 → (2, 0), r −0.04",
    ]  # fmt: skip
    assert written(live, "transitions", 1, (2, 0))[0][3] == "0.2 → 2 more, mean r −0.04"
    rows = {row[0]: row[1:] for row in written(learning("recycling-robot"), "transitions", pointed=(1,))}
    assert rows["search"] == ["R = 0.000", "0.6 → low, r 2", "0.4 → high, r −3"]
    assert rows.keys() == {"search", "wait", "recharge"}


@pytest.mark.parametrize("name", ["noisy-maze", "recycling-robot", "cart-pole"])
def test_an_episode_adds_up_to_the_discounted_sum_of_its_rewards(name):
    live, rewards = learning(name, 0, gamma=0.9), []
    for _ in range(40):
        move = step(live)
        rewards.append(move.reward)
        for room in (2, 24):
            *terms, answer = written(live, "episode", room)[2][1:]
            assert agree(" ".join(terms), answer)
            assert agree(f"{sum(0.9**t * reward for t, reward in enumerate(rewards)):.9f}", answer)
        rewards = [] if move.terminated or move.truncated else rewards


def test_steps_that_were_too_fast_to_watch_are_one_term():
    live = learning("cliff", 3, gamma=0.5, random_starts=0.0)
    earlier, move = live.run.episode_log.lanes[0].discounted, step(live)
    _, steps, terms = written(live, "episode")
    assert steps[1] == "3 steps" and agree(terms[1], str(earlier))
    assert by_hand(terms[2]) == 0.125 * move.reward


@pytest.mark.parametrize("name", ["noisy-maze", "recycling-robot", "cart-pole"])
def test_both_values_add_up(name):
    live = learning(name, epsilon=0.2)
    for room in (1, 24):
        step(live)
        _, mean, best = written(live, "values", room)
        assert agree(" ".join(mean[1:-1]), mean[-1])
    assert by_hand(" ".join(best[1:-1]) if len(best) > 3 else best[1]) == by_hand(best[-1])
    chances = sorted(float(cell.split()[1]) for cell in mean[1:-1])
    assert chances[0] == pytest.approx(0.2 / len(chances), abs=1e-4) and sum(chances) == pytest.approx(
        1, abs=1e-3
    )


@pytest.mark.parametrize("name", ["random-policy", "teleports"])
def test_a_planners_value_is_the_one_that_its_next_sweep_sets(name):
    live = learning(name, 0)
    sweep = live.planning.sweep.following().following().following()
    live.planning.go_to(sweep, (0.0,))
    following = sweep.following().values
    for state in np.flatnonzero(sweep.problem.standing).tolist():
        mean = written(live, "values", pointed=sweep.problem.observation_of(state))[1]
        assert agree(mean[-1], f"{following[state]:.9f}")


def test_the_minibatch_on_show_accounts_for_the_whole_change_in_q():
    live = learning("noisy-maze", replay=3, replay_only=True, replay_size=50, alpha=0.5, gamma=0.9)
    checked = 0
    for _ in range(30):
        q = live.run.estimates().q.copy()
        step(live)
        drawn = [each for each in live.run.workings.minibatch.listed if each.drawn]
        assert sum(each.drawn for each in drawn) == 3
        if len(drawn) == 3:
            for each in drawn:
                target = each.reward + (0 if each.terminated else 0.9 * q[each.next_state].max())
                q[each.state, each.action] += 0.5 * (target - q[each.state, each.action])
            np.testing.assert_allclose(q, live.run.estimates().q, atol=1e-12)
            checked += 1
    move, newest = live.run.last[0], [line[-1] for line in written(live, "replay")]
    assert checked > 20 and newest[0] == str(move.state) and newest[3].startswith(str(move.next_state))


def test_each_imagined_path_adds_up_and_stops_at_the_value_that_was_used():
    live, seen = learning("cliff", 2000, name="lookahead", gamma=0.9, alpha=0.5), 0
    for _ in range(20):
        before = live.run.estimates().q.copy()
        move = step(live)
        for room in (2, 24):
            assert all(agree(line[3], line[2]) for line in written(live, "lookahead", room))
        for path in live.run.workings.paths[:1]:
            assert set(path.rewards) <= {-1, -100}
            if path.future and path.end != live.run.world.state_of(move.state):
                assert path.future == before[path.end].max()
                seen += 1
    assert seen > 5


@pytest.mark.parametrize("rate", [0.3, 50.0])
def test_the_actors_and_the_critics_updates_add_up_to_what_was_stored(rate):
    live, held = learning("noisy-maze", name="actor-critic", actor_rate=rate), 0
    for _ in range(30):
        before = live.run.estimates().q.copy()
        move = step(live)
        state, now = live.run.world.state_of(move.state), live.run.estimates()
        error, critic, actor = written(live, "actor")
        free, _, bound = actor[3].partition(", held at ")
        assert agree(*error[2:]) and agree(*critic[2:]) and agree(actor[2], free)
        assert agree(critic[3], f"{now.critic[state]:.9f}") and agree(
            bound or free, f"{now.q[state, move.action]:.9f}"
        )
        chance = np.exp(before[state, move.action]) / np.exp(before[state]).sum()
        assert live.run.workings.actor.chance == pytest.approx(chance)
        held += bool(bound)
    assert held or rate < 1


def test_only_what_applies_is_offered():
    def on(name, /, **settings):
        return " ".join(offered(Live(Run(lesson(name, **settings)))))

    assert on("cliff") == "transitions episode values"
    assert on("replay") == "transitions episode values replay"
    assert on("cliff", name="lookahead") == "transitions episode values lookahead"
    assert on("cliff", name="actor-critic") == "transitions episode actor"
    assert on("teleports") == "transitions values"
    assert on("cart-pole", replay=4) == "episode values"


def test_one_tab_turns_through_them_stays_put_and_follows_a_step_back(player):
    player.resize((1024, 600))
    live = player.open("discount").live
    panel = player.scene._explainer
    assert panel.page == "Lesson"
    player.press(".")
    first = panel.notation_page.sheet
    assert (panel.page, panel.notation) == ("Notation", "episode")
    player.press(".")
    assert panel.notation_page.sheet != first
    player.press(",")
    assert panel.notation_page.sheet == first
    player.press("o")
    assert panel.notation == "values"
    player.click("tab notation")
    player.press(".", "space")
    assert (panel.page, panel.notation, live.pacer.paused) == ("Notation", "transitions", False)
    player.press("space", "f", ".")
    assert panel.page == "Last step"
