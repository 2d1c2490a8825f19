import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.play.matches.match import figure
from game.ui.numbers import brief, briefs, plain, rate, reward_label, rounded, setting
from tests.on_screen import read

numbers = st.builds(
    lambda digits, power, sign: sign * digits * 10.0**power,
    st.floats(1, 10),
    st.integers(-30, 14),
    st.sampled_from((-1, 1)),
)


@given(numbers)
def test_a_number_reads_as_itself_at_any_scale(value):
    for style in (rounded, brief, plain, reward_label, setting, figure):
        assert read(style(value)) == pytest.approx(value, rel=0.05, abs=0)
    assert read(rate(abs(value))) == pytest.approx(abs(value), rel=0.06, abs=0)
    assert len(brief(value)) <= 9


@given(numbers, numbers)
def test_among_larger_numbers_a_small_one_keeps_its_sign_and_size(value, largest):
    assert read(brief(value, abs(largest))) == pytest.approx(value, rel=0.34, abs=0)
    assert briefs([value, 0.0], abs(largest)) == [brief(value, abs(largest)), brief(0.0, abs(largest))]


@pytest.mark.parametrize(
    ("value", "largest", "text"),
    [
        (0.81, 1, "0.81"),
        (-3, 4, "−3.00"),
        (0, 1, "0.00"),
        (0.004, 1, "0.004"),
        (0.5**30, 1, "9e−10"),
        (9.9e-9, 1e-8, "9.9e−9"),
        (-960_000, 1e6, "−960k"),
        (999_999, 1e6, "1.00M"),
        (-5e-324, 1, "0.00"),
        (-math.inf, 1, "−∞"),
    ],
)
def test_a_cells_number_is_short(value, largest, text):
    assert brief(value, largest) == text


def test_a_setting_is_not_rounded_to_another():
    assert [setting(value) for value in (0.1, 0.0002, 0.99999, 1e8)] == [
        "0.10",
        "0.0002",
        "0.99999",
        "100,000,000",
    ]
    assert [reward_label(value) for value in (1, -100, 1e-8, -1e6)] == ["+1", "−100", "+1e−8", "−1M"]
