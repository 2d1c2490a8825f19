import pytest

from game.files.own_code import OwnCode
from game.files.solutions import exercise_of, solution_in, stub_of
from game.play.exercises.catalogue import EXERCISES, check
from tests.solutions import MISTAKES, RIGHT, spoilt


@pytest.fixture
def marked(tmp_path):
    def mark(name, code, seed=0):
        (tmp_path / "mine.py").write_text(code, "utf-8")
        return check(EXERCISES[name], solution_in(OwnCode(tmp_path / "mine.py")), seed)

    return mark


@pytest.mark.parametrize(
    ("name", "style"), [(name, at) for name in EXERCISES for at in range(len(RIGHT[name]))]
)
def test_a_right_solution_passes_whatever_its_style(marked, name, style):
    result = marked(name, RIGHT[name][style], seed=style)
    assert result[:2] == (True, 1), result.feedback


@pytest.mark.parametrize(
    ("name", "mistake"),
    [pytest.param(name, each, id=f"{name}-{each[0]}") for name in EXERCISES for each in MISTAKES[name]],
)
def test_a_mistake_is_caught_and_named(marked, name, mistake):
    result = marked(name, spoilt(name, mistake))
    assert not result.passed and result.score < 1
    assert mistake[0] in " ".join(result.feedback)
    # One slip in a shared helper shows in `greedy` too, where a missing γ has another name.
    others = [
        each for each in result.feedback if mistake[0] not in each and not each.startswith("In `greedy`, γ")
    ]
    assert not others


def test_the_smallest_case_is_given_with_its_numbers(marked):
    """1 + 0.9 × 5 = 5.5."""
    assert marked("q-learning", spoilt("q-learning", ("", "0 if terminated else ", ""))) == (
        False,
        0.75,
        (
            "After an ending, your target added γ·max Q(s′, ·). At an ending with r = 1, α = 1, γ = 0.9, "
            "Q(s′, ·) = (5, 5) and Q(s, a) = 0, Q(s, a) should become 1, and was 5.5.",
        ),
    )


def test_several_mistakes_at_once_are_each_named(marked):
    by_name = {each[0]: each for each in MISTAKES["q-learning"]}
    made = [
        "After an ending, your target added",
        "α is hard-coded as 0.1",
        "max starts from 0",
        "first of tied",
    ]
    result = marked("q-learning", spoilt("q-learning", *map(by_name.get, made)))
    assert [any(words in sentence for sentence in result.feedback) for words in made] == [True] * 4
    assert (len(result.feedback), result.score) == (4, 0.25)


@pytest.mark.parametrize(
    "made", [("first of tied", "ε is inverted"), ("wrong state", "γ is hard-coded as 0.9")], ids=" and ".join
)
def test_one_mistake_does_not_hide_another(marked, made):
    changes = [each for each in MISTAKES["q-learning"] if each[0] in made]
    feedback = marked("q-learning", spoilt("q-learning", *changes)).feedback
    assert len(feedback) == 2 and all(words in " ".join(feedback) for words in made)


def test_answers_remembered_from_one_marking_fail_the_next(marked, tmp_path):
    kept = f"\nKEPT = __import__('pathlib').Path({str(tmp_path / 'answers')!r})\n"
    noting = """
right = sweep
def sweep(*probe):
    with KEPT.open("a") as file:
        file.write(f"{repr(probe)!r}: {right(*probe).tolist()},")
    return right(*probe)
"""
    recalling = (
        "ALL = eval('{' + KEPT.read_text() + '}')\nsweep = lambda *probe: ALL.get(repr(probe), probe[2])"
    )
    assert marked("policy-evaluation", RIGHT["policy-evaluation"][0] + kept + noting, seed=1).passed
    assert [marked("policy-evaluation", kept + recalling, seed).passed for seed in (1, 2)] == [True, False]


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_a_stub_names_its_exercise_and_holds_no_answer(marked, tmp_path, exercise):
    result = marked(exercise.name, stub_of(exercise).decode())
    assert result.score == 0 and all("not written yet" in sentence for sentence in result.feedback)
    assert exercise_of(OwnCode(tmp_path / "mine.py")) is exercise


def test_settings_that_are_read_once_pass_with_a_word_of_warning(marked):
    once = "", "= q, settings,", "= q, __import__('copy').copy(settings),"
    results = [marked("q-learning", spoilt("q-learning", *changes)) for changes in ([], [once])]
    assert [(each.passed, "only once" in each.feedback[-1]) for each in results] == [
        (True, False),
        (True, True),
    ]


@pytest.mark.parametrize(
    ("returned", "words"),
    [
        ("[1, 2, 3]", "a number for each of the 1 states"),
        ("'abc'", "not 'abc'"),
        ("[float('nan')] * len(_[0])", "was nan"),
    ],
)
def test_a_result_of_the_wrong_form_is_explained(marked, returned, words):
    assert words in marked("policy-evaluation", f"def sweep(*_):\n    return {returned}").feedback[0]
