"""What can be done with a report."""

import base64
import pickle
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import quis


class Fragment(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.text, self.plots = set(), "", []
        self.feed(result._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            self.plots.append(ElementTree.fromstring(base64.b64decode(dict(attributes)["src"].split(",")[1])))

    def handle_data(self, data):
        self.text += data


def files_in(folder):
    return {file.relative_to(folder): file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def test_save_writes_the_folder_of_the_command(command):
    command("run", "--out", "theirs")
    quis.run(settings="quis.toml").save(Path("ours"))
    assert files_in("ours") == files_in("theirs")


def test_every_table_is_its_parquet_file():
    report = quis.run(settings="quis.toml")
    report.save("out")
    assert list(report.tables) == sorted(file.stem for file in Path("out/tables").glob("*.parquet"))
    for name in report.tables:
        ours, saved = pl.DataFrame(report.table(name)), pl.read_parquet(f"out/tables/{name}.parquet")
        assert (ours.schema, ours.rows()) == (saved.schema, saved.rows())


def test_each_library_reads_one_table():
    report = quis.run(settings="quis.toml")
    table, kappas = report.table("trust"), [cell["kappa"]["value"] for cell in report.to_dict()["trust"]]
    assert pd.DataFrame.from_arrow(table)["kappa"].tolist() == kappas
    assert table.to_pandas()["kappa"].tolist() == kappas
    assert pl.DataFrame(table)["kappa"].to_list() == kappas
    assert pa.table(table)["kappa"].to_pylist() == kappas
    assert [kappa for (kappa,) in duckdb.from_arrow(table).select("kappa").fetchall()] == kappas


def test_require_pass_raises_on_all_but_a_pass(evals, gold):
    assert quis.run(evals=evals, gold=gold).require_pass() is None
    for report, verdict in [(quis.run(settings="quis.toml"), "FAIL"), (quis.run(evals=evals), "BLOCKED")]:
        with pytest.raises(AssertionError) as caught:
            report.require_pass()
        assert str(pickle.loads(pickle.dumps(caught.value))) == (
            f"{verdict}: {report.reason}\nNext step: {report.next_step}"
        )


def test_a_blocked_answer_gives_the_fix_of_its_blocker():
    answer = quis.route(settings=("quis.toml", {"max_age": "1h", "as_of": "2030-01-01"}))
    with pytest.raises(quis.NotPassed) as caught:
        answer.require_pass()
    assert answer.to_dict()["findings"][0]["fix"] in caught.value.next_step


def test_a_report_cannot_be_taken_for_true():
    with pytest.raises(TypeError, match="require_pass"):
        bool(quis.run(settings="quis.toml"))


def test_a_notebook_shows_the_verdict_the_reviewers_and_plots():
    shown = Fragment(quis.run(settings="quis.toml"))
    assert all(word in shown.text for word in ["FAIL", "Next step", "newcomer", "skeptic", "speedy", "stylist"])
    assert "table" in shown.tags and shown.plots


@pytest.mark.parametrize("ask", [quis.compare, quis.estimate, quis.route, quis.agree, quis.drift, quis.converge])
def test_a_notebook_shows_the_plots_of_an_answer(ask):
    answer = ask(settings="quis.toml")
    shown = Fragment(answer)
    assert answer.verdict in shown.text and shown.plots


def test_users_text_stays_text_in_a_notebook(evals, gold):
    name = '"><script>alert(1)</script>'
    inputs = {"evals": evals + [row | {"reviewer": name} for row in evals], "gold": gold}
    for shown in map(Fragment, [quis.run(**inputs), quis.compare("judge", name, **inputs)]):
        assert name in shown.text and "script" not in shown.tags
        assert shown.plots and not any(plot.findall(".//{*}script") for plot in shown.plots)
