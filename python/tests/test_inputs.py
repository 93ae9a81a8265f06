"""Every kind of input gives the figures that the same rows give as a file."""

import datetime
import decimal
import json
import subprocess
import sys
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.json
import pytest
import quis
from sklearn.metrics import cohen_kappa_score


def rows_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def figures(report):
    return {key: value for key, value in report.to_dict().items() if key != "inputs"}


def cell(**inputs):
    [only] = quis.run(**inputs).to_dict()["trust"]
    return only


def polars_frame(path):
    return pl.read_ndjson(path, infer_schema_length=None)


READERS = {
    "path": Path,
    "dicts": rows_of,
    "generator": lambda path: iter(rows_of(path)),
    "pandas": lambda path: pd.read_json(path, lines=True, precise_float=True),
    "pandas objects": lambda path: pd.DataFrame(rows_of(path), dtype=object),
    "pandas nullable": lambda path: pd.DataFrame(rows_of(path)).convert_dtypes(),
    "pandas index": lambda path: pd.DataFrame(rows_of(path)).set_index("item"),
    "pandas index and column": lambda path: pd.DataFrame(rows_of(path)).set_index("item", drop=False),
    "pandas categories": lambda path: pd.DataFrame(rows_of(path)).astype({"item": "category"}),
    "pandas records": lambda path: pd.read_json(path, lines=True, precise_float=True).to_dict("records"),
    "polars": polars_frame,
    "polars categories": lambda path: polars_frame(path).cast({pl.String: pl.Categorical}),
    "polars empty column": lambda path: polars_frame(path).with_columns(unused=None, inside=pl.struct(a=pl.lit([]))),
    "pyarrow": pyarrow.json.read_json,
    "pyarrow batches": lambda path: pyarrow.json.read_json(path).to_reader(max_chunksize=7),
    "duckdb": lambda path: duckdb.connect().read_json(path),
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_the_sample_gives_the_same_figures_however_it_is_held(read):
    inputs = {role: read(f"{role}.jsonl") for role in ("evals", "gold", "items")}
    assert figures(quis.run(settings="quis.toml", **inputs)) == figures(quis.run(settings="quis.toml"))


def test_kappa_matches_scikit_learn_and_missing_ratings_are_left_out():
    random = np.random.default_rng(1)
    people = random.integers(1, 6, 200)
    judge = np.clip(people + random.integers(-1, 2, 200), 1, 5).astype(float)
    judge[:9] = np.nan
    evals, gold = pd.DataFrame({"score": judge}), pd.DataFrame({"score": people, "source": "human"})
    found = cell(evals=evals.rename_axis("item"), gold=gold.rename_axis("item"))
    assert found["n"] == 191
    assert found["kappa"]["value"] == pytest.approx(cohen_kappa_score(people[9:], judge[9:], weights="linear"))


def test_a_list_may_mix_kinds_of_input(evals, gold):
    pl.DataFrame(evals[:20]).write_csv("first.csv")
    assert cell(evals=["first.csv", pd.DataFrame(evals[20:40]), evals[40:]], gold=gold)["n"] == 60


def test_one_stream_given_for_both_sides_is_read_once(evals, gold):
    both = pa.Table.from_pandas(pd.DataFrame(evals + gold)).to_reader()
    assert cell(evals=both, gold=both) == cell(ratings=evals + gold) == cell(evals=evals, gold=gold)


def test_a_wide_frame_has_a_column_for_each_rater(evals):
    wide = pd.DataFrame(evals).assign(person=lambda frame: frame.label).drop(columns="reviewer")
    assert cell(ratings=wide, settings={"human_columns": ["person"], "judge_columns": ["label"]})["n"] == 60


def test_a_column_may_mix_types(evals, gold):
    labels = [True if n % 4 == 1 else row["label"] for n, row in enumerate(evals)]
    columns = {"item": [str(n) if n % 3 else n for n in range(60)], "label": [pd.NA, *labels[1:]]}
    objects = pl.DataFrame([pl.Series("item", columns["item"], pl.Object), pl.Series("label", labels, pl.Object)])
    for frame, count in [(pd.DataFrame(columns), 59), (objects, 60)]:
        found = cell(evals=frame, gold=gold)
        assert (found["n"], found["kappa"]["value"]) == (count, 1)


def test_numpy_scalars_and_decimals_in_dicts_are_numbers():
    kinds = [np.int8, np.float32, np.float64, decimal.Decimal]
    evals = [{"item": np.int64(n), "score": kinds[n % 4](n % 5 + 1), "seen": np.bool_(n)} for n in range(60)]
    gold = [{"item": n, "source": np.str_("human"), "score": n % 5 + 1, "tags": np.arange(2)} for n in range(60)]
    found = cell(evals=evals, gold=gold)
    assert (found["kind"], found["n"], found["kappa"]["value"]) == ("scores", 60, 1)


@pytest.mark.parametrize("hold", [list, pd.DataFrame], ids=["dicts", "pandas"])
@pytest.mark.parametrize(
    "time",
    [
        datetime.datetime(2026, 3, 1, 12),
        pd.Timestamp("2026-03-01T21:00", tz="Asia/Tokyo"),
        np.datetime64("2026-03-01T12:00:00.000000000"),
    ],
    ids=repr,
)
def test_a_time_is_read_as_the_instant_that_it_is(evals, gold, hold, time):
    evals = hold([row | {"timestamp": time if row["item"] else pd.NaT} for row in evals])
    settings = {"max_age": "1h", "as_of": datetime.datetime(2026, 3, 2)}
    assert "The newest is from 2026-03-01T12:00:00Z" in quis.run(evals=evals, gold=gold, settings=settings).reason


def test_the_settings_for_files_do_not_apply_to_dicts(evals, gold):
    assert cell(evals=evals, gold=gold, settings={"format": "parquet", "encoding": "utf-16le"})["n"] == 60


@pytest.mark.parametrize("empty", [[], pd.DataFrame(), pl.DataFrame({"item": []})], ids=["list", "pandas", "polars"])
def test_no_rows_are_blocked(evals, gold, empty):
    assert quis.run(evals=empty, gold=gold).verdict == quis.run(evals=evals, gold=empty).verdict == "BLOCKED"


def test_a_dict_changes_some_keys_of_a_file_and_keeps_the_rest():
    Path("own.toml").write_text(Path("quis.toml").read_text() + "[trust]\nmin_kappa = 0.9\nmin_human = 7\n")
    policy = quis.run(settings=("own.toml", {"trust": {"min_kappa": np.float32(0.7), "rule": None}})).to_dict()[
        "policy"
    ]
    assert (policy["min_kappa"], policy["min_human"], policy["rule"]) == (0.7, 7, "nightly")


def test_pandas_needs_no_pyarrow_and_quis_imports_neither():
    code = """
import sys, quis
assert not {"numpy", "pandas", "polars", "pyarrow", "duckdb"} & sys.modules.keys()
sys.modules["pyarrow"] = None
import pandas as pd
df = pd.read_json("evals.jsonl", lines=True)
print(quis.run(evals=df, settings="quis.toml").reason, quis.kappa(df.label, df.label).value)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.stdout == f"{quis.run(settings='quis.toml').reason} 1.0\n", done.stderr
