"""A data frame with a column for each rater, and two plain columns. The labels are simulated."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import quis

TRUTH = ["pass", "fail"] * 50
# The judge errs on 4 of 100 items, so Cohen's kappa is (0.96 - 0.5) / 0.5 = 0.92.
SAID = [{"pass": "fail", "fail": "pass"}[truth] if n % 25 == 0 else truth for n, truth in enumerate(TRUTH)]
COLUMNS = {"id": list(range(100)), "judge": SAID, "cache_hit": [n % 3 == 0 for n in range(100)], "expert": TRUTH}


def cells(report):
    return [(cell["reviewer"], cell["n"], round(cell["kappa"]["value"], 6)) for cell in report.to_dict()["trust"]]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_frame_needs_only_the_name_of_the_persons_column(frame, capsys):
    assert cells(quis.run(frame(COLUMNS), human_columns=["expert"])) == [("judge", 100, 0.92)]
    assert "passed over: cache_hit" in capsys.readouterr().err


def test_a_file_gives_what_the_command_gives(command):
    pd.DataFrame(COLUMNS).to_csv("sheet.csv", index=False)
    Path("none.toml").touch()
    answer = command("trust", "judge", "sheet.csv", "--human-column", "expert", "--config", "none.toml")
    assert quis.run("sheet.csv", human_columns="expert").to_dict()["trust"] == answer["trust"]


def test_every_question_takes_a_sheet():
    frame = pd.DataFrame({"judge_v1": ["pass"] * 100, "judge_v2": SAID, "expert": TRUTH})
    answer = quis.compare("judge@v1", "judge@v2", ratings=frame, human_columns=["expert"])
    assert len(answer.table("compare").to_pandas()) == 1
    people = pd.DataFrame({"rater1": TRUTH, "rater2": SAID})
    assert quis.agree(people, human_columns=["rater1", "rater2"]).to_dict()["agree"][0]["raters"] == 2


def test_nobody_is_taken_for_a_person_unasked():
    report = quis.run(pd.DataFrame(COLUMNS))
    assert report.verdict == "BLOCKED"
    assert any("`expert`" in finding["message"] for finding in report.to_dict()["findings"])


@pytest.mark.parametrize("column", [list, tuple, np.array, pd.Series, pl.Series, pa.array])
def test_two_plain_columns_are_a_reviewer_and_a_person(column):
    assert cells(quis.run(column(SAID), column(TRUTH))) == [("judge", 100, 0.92)]
    assert cells(quis.run(evals=column(SAID), gold=column(TRUTH))) == [("judge", 100, 0.92)]


def test_two_columns_may_have_gaps_and_their_own_words():
    labels = [None] * 50 + [{"pass": "correct", "fail": "incorrect"}[truth] for truth in TRUTH[50:]]
    assert cells(quis.run(pd.Series([said == "pass" for said in SAID]), pd.Series(labels))) == [("judge", 50, 0.92)]


def test_columns_that_do_not_pair_up_are_refused():
    with pytest.raises(quis.QuisError, match="has 99"):
        quis.run(SAID, TRUTH[1:])
    with pytest.raises(quis.QuisError, match="indexes"):
        quis.run(pd.Series(SAID), pd.Series(TRUTH)[::-1])
    with pytest.raises(quis.QuisError, match="one column"):
        quis.run(evals=pd.Series(SAID), gold="gold.jsonl")


def test_two_lists_of_files_are_still_files():
    report = quis.run(evals=["evals.jsonl"], gold=["gold.jsonl"], settings="quis.toml")
    assert len(report.to_dict()["trust"]) > 1
