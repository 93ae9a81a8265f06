"""Each function gives what its command gives on the same rows."""

import csv
import json
from pathlib import Path

import polars as pl
import pytest
import quis


@pytest.fixture
def inputs():
    return {"evals": pl.read_ndjson("evals.jsonl", infer_schema_length=None), "settings": "quis.toml"}


def test_run_gives_the_report_of_the_command(command):
    command("run", "--out", "out")
    assert quis.run(settings="quis.toml").to_dict() == json.loads(Path("out/report.json").read_text())


@pytest.mark.parametrize(
    ("function", "arguments", "flags"),
    [
        (quis.trust, {"reviewer": "speedy"}, "speedy"),
        (quis.disagreements, {}, ""),
        (quis.disagreements, {"reviewer": "speedy", "kind": "miss"}, "--reviewer speedy --kind miss"),
        (quis.disagreements, {"slice": ("area", "auth"), "limit": 2}, "--slice area=auth --limit 2"),
        (quis.compare, {}, ""),
        (quis.compare, {"a": "speedy", "b": "skeptic", "limit": 2}, "speedy skeptic --limit 2"),
        (quis.compare, {"dimension": "clarity", "margin": 0.5}, "--dimension clarity --margin 0.5"),
        (quis.estimate, {"by": "week", "reviewer": "speedy"}, "--by week --reviewer speedy"),
        (quis.estimate, {"versus": ("auth", "billing"), "at_least": 0.3}, "--versus auth billing --at-least 0.3"),
        (quis.estimate, {"dimension": ["clarity"]}, "--dimension clarity"),
        (quis.route, {}, ""),
        (quis.route, {"min_accuracy": 0.99}, "--min-accuracy 0.99"),
        (quis.agree, {}, ""),
        (quis.drift, {}, ""),
        (quis.drift, {"old": "v2", "new": "v1"}, "--from v2 --to v1"),
        (quis.converge, {}, ""),
        (quis.converge, {"item": "pr-100"}, "--item pr-100"),
        (quis.queue, {}, ""),
        (quis.queue, {"pool": "disputed", "limit": 3, "ids_only": True}, "--disputed --limit 3 --ids-only"),
        (quis.queue, {"between": ("speedy", "skeptic")}, "--between speedy skeptic"),
        (quis.queue, {"recheck": True}, "--recheck"),
        (quis.queue, {"pool": "overlap", "labeller": "sim-1"}, "--overlap --as sim-1"),
        (quis.queue, {"slice": ("length", 82), "dimension": "clarity"}, "--slice length=82 --dimension clarity"),
    ],
)
def test_a_question_on_a_frame_gives_the_json_of_its_command(command, inputs, function, arguments, flags):
    answer, printed = function(**arguments, **inputs), command(function.__name__, *flags.split())
    assert answer.to_dict() == printed
    assert (answer.verdict, answer.reason) == (printed["verdict"], printed["reason"])
    assert all(pl.DataFrame(answer.table(name)).width > 0 for name in answer.tables)


def test_the_table_of_a_comparison_has_the_pair_that_was_asked_for(inputs):
    answer = quis.compare("speedy", "skeptic", **inputs)
    [row] = pl.DataFrame(answer.table("compare")).to_dicts()
    assert row["difference"] == answer.to_dict()["compare"]["pairs"][0]["difference"]["value"] > 0


def test_the_routed_items_are_those_of_the_command(command, inputs):
    command("route", "--csv", "routes.csv")
    routed = pl.DataFrame(quis.route(**inputs).table("items"))
    assert routed.fill_null("").to_dicts() == list(csv.DictReader(Path("routes.csv").read_text().splitlines()))
    assert 0 < routed["rating"].null_count() < len(routed)


def test_only_run_adds_to_the_history(evals, gold):
    quis.compare(evals=evals, gold=gold, state="state")
    assert not Path("state").exists()
    nights = [{"as_of": "2026-03-01"}, {"as_of": "2026-03-02"}]
    reports = [quis.run(evals=evals, gold=gold, state=Path("state"), settings=night) for night in nights]
    assert [len(report.table("history")) for report in reports] == [1, 2]


def test_a_run_is_held_to_the_baseline_that_the_command_accepted(command, evals, gold):
    quis.run(evals=evals, gold=gold, state="state").require_pass()
    command("baseline", "accept", "--state", "state", "--by", "sim-1", "--reason", "a test")
    quis.run(evals=evals, gold=gold, state="state").require_pass()
    assert quis.run(evals=evals, gold=gold[:-10], state="state").verdict == "BLOCKED"


def test_a_baseline_that_python_accepted_is_the_one_that_the_command_shows(command, evals, gold):
    with pytest.raises(quis.QuisError, match="no run is on record"):
        quis.accept_baseline("too early", state="state")
    quis.run(evals=evals, gold=gold, state="state").require_pass()
    accepted = quis.accept_baseline("a test", by="sim-1", state="state")
    assert accepted.to_dict() == command("baseline", "show", "--state", "state")
    assert quis.run(evals=evals, gold=gold[:-10], state="state").verdict == "BLOCKED"


def test_the_table_of_disagreements_has_missed_failures_first_with_their_text(evals, gold):
    evals[1] |= {"label": "fail", "content": "good work", "evidence": "too short"}
    evals[2] |= {"label": "pass", "content": "bad work", "evidence": "reads well"}
    table = pl.DataFrame(quis.disagreements(evals=evals, gold=gold).table("disagreements"))
    assert table.select("item", "kind", "content", "evidence").rows() == [
        ("2", "miss", "bad work", "reads well"),
        ("1", "false_alarm", "good work", "too short"),
    ]


def test_the_exact_rule_passes_a_faultless_reviewer_on_the_labels_of_a_draw():
    truth = {str(n): "pass" if n % 2 else "fail" for n in range(1000)}
    evals = [{"item": item, "reviewer": "judge", "label": label, "content": item} for item, label in truth.items()]
    inputs = {"evals": evals, "state": "state", "settings": {"trust": {"rule": "exact"}}}
    quis.open_draw(**inputs).require_pass()
    assert quis.run(**inputs).verdict == "BLOCKED"

    served = pl.DataFrame(quis.queue(limit=150, **inputs).table("items"))
    gold = served.with_columns(label=pl.col("item").replace_strict(truth), source=pl.lit("human"))
    report = quis.run(gold=gold, **inputs)
    assert (report.verdict, report.to_dict()["policy"]["rule"]) == ("PASS", "exact")


def test_the_table_of_differences_holds_what_the_json_does():
    answer = quis.estimate(by="area", reviewer="skeptic", versus=("search", "billing"), settings="quis.toml")
    [row], [expected] = answer.table("differences").to_pandas().to_dict("records"), answer.to_dict()["differences"]
    assert (row["b"], row["outcome"]) == ("billing", expected["outcome"])
    assert row["difference_low"] == expected["difference"]["low"]


def test_a_run_is_recorded_only_once_its_report_stands():
    with pytest.raises(quis.QuisError):
        quis.run(settings="quis.toml", state="state", out="quis.toml")
    assert not Path("state").exists()
    quis.run(settings="quis.toml", state="state", out=Path("tonight"))
    assert Path("tonight/report.json").exists()
    assert Path("state/history.jsonl").exists()
