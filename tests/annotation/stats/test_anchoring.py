import numpy as np
import pytest
from scipy import stats

from annotation.stats.anchoring import time_spent
from tests.annotation.stats.cases import conditions, from_counts, summary


@pytest.mark.parametrize(("assisted_reader", "gain"), [(0, 0.25), (1, -0.25)])
def test_matches_with_the_model_are_compared_on_the_same_reports(assisted_reader, gain):
    ratings = from_counts([[10, 5], [30, 55]])
    shown = conditions(ratings, assisted=ratings.reader == assisted_reader, suggested=np.ones(200, dtype=int))
    result = summary(ratings, conditions=shown)
    rates = result["anchoring"]["assisted"]["value"], result["anchoring"]["blind"]["value"]
    assert rates == ((0.85, 0.6) if gain > 0 else (0.6, 0.85))
    assert result["anchoring"]["paired_difference"]["value"] == gain
    assert any("anchoring" in note for note in result["notes"]) == (gain > 0)


def test_the_median_time_has_about_the_order_statistic_interval():
    seconds = np.random.default_rng(0).lognormal(3, 0.5, size=401)
    seconds[0] = np.nan
    result = time_spent(seconds, np.arange(401), np.zeros(401, dtype=bool))
    expected = stats.quantile_test(seconds[1:]).confidence_interval()
    blind = result["blind"]
    assert (blind["value"], blind["n"]) == (pytest.approx(np.median(seconds[1:])), 400)
    assert (blind["low"], blind["high"]) == pytest.approx((expected.low, expected.high), rel=0.01)
    assert result["assisted"]["value"] is None
