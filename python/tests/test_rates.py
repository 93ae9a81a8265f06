"""The bar on rates, picked labels, the head-to-head and the terms of an estimate. Every label is simulated."""

import datetime

import polars as pl
import pytest
import quis


def reviews(items, is_failure, **fields):
    return [{"item": n, "reviewer": "judge", "label": "fail" if is_failure(n) else "pass", **fields} for n in items]


def labels(items, is_failure):
    return [{"item": n, "source": "human", "label": "fail" if is_failure(n) else "pass"} for n in items]


@pytest.mark.parametrize(
    ("function", "arguments", "flags"),
    [
        (quis.route, {"min_caught": 0.7, "max_false_alarms": 0.3}, "--min-caught 0.7 --max-false-alarms 0.3"),
        (quis.agree, {"min_kappa": 0.99, "rule": "once"}, "--min-kappa 0.99 --rule once"),
        (quis.estimate, {"sampling": "by_label"}, "--sampling by_label"),
        (quis.estimate, {"reviewer": "skeptic", "assume_stable": True}, "--reviewer skeptic --assume-stable"),
    ],
)
def test_an_argument_does_what_its_flag_does(command, function, arguments, flags):
    answer = function(**arguments, settings="quis.toml").to_dict()
    assert answer == command(function.__name__, *flags.split())
    assert answer != function(settings="quis.toml").to_dict()


@pytest.mark.parametrize(("caught", "verdict"), [(47, "PASS"), (46, "BLOCKED")])
def test_a_bar_on_rates_needs_47_of_50(caught, verdict):
    """By SciPy's `betainc`, the wealth against 0.8 is 22.3 at 47 of 50, and under the 20 that is needed at 46."""
    evals, gold = reviews(range(100), lambda n: n < caught), labels(range(100), lambda n: n < 50)
    report = quis.run(evals=evals, gold=gold, min_caught=0.8, max_false_alarms=0.2)
    [cell] = report.to_dict()["trust"]
    assert (report.verdict, cell["caught"]["value"], cell["required"]["min_kappa"]) == (verdict, caught / 50, None)


def test_labels_that_were_picked_by_rating_are_weighed_to_the_log():
    """People pass 10 of the 50 flagged items and all 50 others, and a tenth of the log is flagged."""
    evals, gold = reviews(range(1000), lambda n: n < 100), labels(range(50, 150), lambda n: n < 90)
    [found] = quis.estimate(evals=evals, gold=gold, sampling="by_rating").to_dict()["estimates"]
    assert found["estimate"]["value"] == pytest.approx(0.1 * 0.2 + 0.9)


def test_labels_that_are_served_between_two_versions_decide_compare():
    old = reviews(range(400), lambda n: n % 10 < 2, rubric_version="v1")
    new = reviews(range(400), lambda n: n % 10 < 3, rubric_version="v2")
    versions = ("judge@v1", "judge@v2")
    served = pl.DataFrame(quis.queue(evals=old + new, between=versions, ids_only=True, limit=15).table("items"))
    gold = served.with_columns(label=pl.lit("fail"), source=pl.lit("human"))
    [pair] = quis.compare(*versions, evals=old + new, gold=gold).to_dict()["compare"]["pairs"]
    assert (pair["outcome"], pair["head_to_head"]["b_right"], pair["mended_misses"]) == ("better", 15, 15)


@pytest.mark.parametrize(
    "since", ["2026-03-02", datetime.date(2026, 3, 2), datetime.datetime(2026, 3, 2, tzinfo=datetime.UTC)]
)
def test_a_stable_reviewer_gives_an_estimate_for_a_period_with_no_labels(since):
    evals = reviews(range(200), lambda n: n % 4 == 0, timestamp="2026-03-01")
    evals += reviews(range(200, 500), lambda n: n % 5 == 0, timestamp="2026-03-08")
    inputs = {"evals": evals, "gold": labels(range(200), lambda n: n % 4 == 0), "since": since}
    assert quis.estimate(**inputs).verdict == "BLOCKED"
    [found] = quis.estimate(**inputs, assume_stable=True).to_dict()["estimates"]
    assert (found["judged"], found["assumes_stable"]) == (300, True)
    assert found["estimate"]["value"] == pytest.approx(0.8)


@pytest.mark.parametrize("arguments", [{"min_caught": 90}, {"sampling": "by_hand"}, {"rule": "twice"}])
def test_a_bad_value_is_refused_by_its_name(arguments, evals, gold):
    with pytest.raises(quis.QuisError, match=next(iter(arguments))):
        quis.run(evals=evals, gold=gold, **arguments)
