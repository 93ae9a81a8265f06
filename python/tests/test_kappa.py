"""`quis.kappa`, against scikit-learn's `cohen_kappa_score`."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import quis
from sklearn.metrics import cohen_kappa_score

RANDOM = np.random.default_rng(1)
# Nobody uses 3, so that distances on the whole scale differ from those among the labels that were seen.
A = RANDOM.choice([-1, 0, 1, 2, 4], 500)
B = np.where(RANDOM.random(500) < 0.6, A, RANDOM.permutation(A))

HOLDERS = {
    "list": list,
    "iterator": iter,
    "numpy": np.array,
    "numpy objects": lambda labels: np.array(labels, dtype=object),
    "numpy with a stride": lambda labels: np.repeat(labels, 2)[::2],
    "pandas": pd.Series,
    "pandas nullable": lambda labels: pd.Series(labels).convert_dtypes(),
    "pandas categories": lambda labels: pd.Series(labels, dtype="category"),
    "polars": pl.Series,
    "pyarrow slice": lambda labels: pa.array(labels[:3] + labels)[3:],
    "pyarrow chunks": lambda labels: pa.chunked_array([labels[:7], labels[7:]]),
    "pyarrow dictionary": lambda labels: pa.array(labels).dictionary_encode(),
}
KINDS = {"integers": int, "floats": lambda n: n / 2, "text": lambda n: f"class {n}", "flags": lambda n: bool(n > 0)}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_every_kind_of_list_matches_scikit_learn(hold, kind):
    a, b = ([kind(n) for n in side.tolist()] for side in (A, B))
    found = quis.kappa(hold(a), b)
    assert found.value == pytest.approx(cohen_kappa_score(list(map(str, a)), list(map(str, b))))
    assert found.low < found.value < found.high and found.n == 500


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_a_pair_with_a_missing_label_is_left_out(hold):
    found = quis.kappa(hold([1.0, None, float("nan"), *A[3:].astype(float).tolist()]), [pd.NA, *B[1:]])
    assert (found.n, found.value) == (497, pytest.approx(cohen_kappa_score(A[3:], B[3:])))


def test_a_masked_label_is_missing():
    assert quis.kappa(np.ma.masked_equal(A, 4), B).n == np.count_nonzero(A != 4)


@pytest.mark.parametrize("dtype", ["i1", "i2", ">i4", "f4"])
def test_the_width_of_a_number_does_not_matter(dtype):
    assert quis.kappa(A.astype(dtype), B) == quis.kappa(A, B)


@pytest.mark.parametrize("weights", ["linear", "quadratic"])
def test_weights_go_by_the_whole_scale(weights):
    expected = pytest.approx(cohen_kappa_score(A, B, weights=weights, labels=range(-1, 5)))
    assert quis.kappa(A, B, weights=weights).value == expected
    names = np.array(["worst", "bad", "poor", "fair", "good", "best"])
    assert quis.kappa(names[A + 1], names[B + 1], weights=weights, labels=names).value == expected


def test_the_bounds_are_those_of_a_run_that_is_made_once():
    evals = [{"item": n, "label": label > 0} for n, label in enumerate(A)]
    gold = [{"item": n, "label": label > 0, "source": "human"} for n, label in enumerate(B)]
    kappa = quis.run(evals=evals, gold=gold, settings={"trust": {"rule": "once"}}).to_dict()["trust"][0]["kappa"]
    found = quis.kappa(A > 0, B > 0, level=kappa["level"])
    assert [found.value, found.low, found.high] == pytest.approx([kappa["value"], kappa["low"], kappa["high"]])


def test_the_spellings_of_pass_and_fail_are_one_label_each():
    assert quis.kappa([True, "Yes", " PASS", False, "no"], [1, "pass", True, "fail", 0.0]).value == 1


@pytest.mark.parametrize("labels", [[], [None], ["a", "a"], np.array([]), pl.Series([None])], ids=repr)
def test_an_undefined_kappa_has_a_reason_and_no_figures(labels):
    found = quis.kappa(labels, labels)
    assert (found.value, found.low, found.high) == (None, None, None) and found.reason


@pytest.mark.parametrize(
    ("a", "options", "words"),
    [
        ([1, 2], {}, "has 2 labels, and the second 3"),
        ("abc", {}, "of type str"),
        ({1, 2, 3}, {}, "of type set"),
        (np.ones((3, 2)), {}, "a label is of type list"),
        (pl.DataFrame({"label": [1, 2, 3]}), {}, "one column"),
        (["a", "b", "c"], {"weights": "linear"}, "need an order"),
        ([1, 2, 3], {"weights": "cubic"}, "quadratic"),
        ([1, 2, 3], {"labels": [1, 2]}, '"3" is not on the scale'),
        ([1, 2, 3], {"labels": [1, 2, 3, 3.0]}, "twice"),
        ([1, 2, 3], {"level": 95}, "level"),
        ([1, 2, 10**15], {"weights": "linear"}, "limit_exceeded"),
        (np.arange(2000), {}, "limit_exceeded"),
        (list(range(2000)), {}, "limit_exceeded"),
    ],
)
def test_bad_labels_are_refused(a, options, words):
    with pytest.raises(quis.QuisError, match=words):
        quis.kappa(a, [1, 2, 3], **options)
