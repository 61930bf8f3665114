from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.study.endings import Ending
from app.study.pay import Pay, Reason
from tests.support.journey import PAY


def terms(**settings):
    return Pay(**PAY | settings).terms({"": {}}, "", 1)


@pytest.mark.parametrize(
    ("points", "cents"), [(0, 0), (1, 1), (50, 1), (51, 2), (350, 7), (41_720, 835), (10**6, 2000)]
)
def test_points_are_rounded_up_to_a_cent_and_capped(points, cents):
    assert terms().bonus_cents(points) == cents


@given(st.lists(st.integers(0, 80_000), min_size=1, max_size=5), st.integers(1, 999))
def test_sessions_together_pay_what_their_sum_would(scores, rate):
    own, paid = terms(per_point=f"0.00{rate:03}"), 0
    for sessions in range(1, len(scores) + 1):
        earned = own.earnings(Ending.COMPLETED, Fraction(1), sum(scores[:sessions]), paid)
        paid += earned.get(Reason.BONUS, 0)
    assert paid == min(2000, -(-sum(scores) * rate // 1000))


@given(st.sampled_from(Ending), st.fractions(0, 1), st.integers(0, 10**6))
def test_stopping_early_never_pays_more_than_finishing(ending, share, points):
    own = terms(screen_out="0.50")
    finished = own.earnings(Ending.COMPLETED, Fraction(1), points, 0)
    assert sum(own.earnings(ending, share, points, 0).values()) <= sum(finished.values())


def test_the_pages_state_the_rate_exactly():
    assert "$0.02 for every 100 points, up to $20.00" in terms().sentence()
    assert "£0.25 for every 1,000 points" in terms(per_point="0.00025", currency="GBP").sentence()
