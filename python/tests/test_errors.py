"""Bad input gets an exception with a code and a fix, and Ctrl-C stops the work."""

import os
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
import quis

SAMPLE = {"settings": "quis.toml"}


def stream_of(batches):
    return pa.RecordBatchReader.from_batches(pa.schema({"item": pa.int64()}), batches)


def broken_batches():
    yield pa.record_batch({"item": [1]})
    raise OSError("the connection was lost")


@pytest.mark.parametrize(
    ("call", "code", "words"),
    [
        (lambda: quis.run(), "usage", "no evals"),
        (lambda: quis.agree(), "usage", "no gold"),
        (lambda: quis.run(evals="nowhere.jsonl"), "unreadable_input", "nowhere.jsonl"),
        (lambda: quis.run(evals=7), "usage", "evals is of type int"),
        (lambda: quis.run(evals={"item": [1]}), "usage", "evals is of type dict"),
        (lambda: quis.run(evals=[(1, "pass")]), "usage", "of type int"),
        (lambda: quis.run(evals=[{"item": 1}, 7]), "unreadable_input", "line 2"),
        (lambda: quis.run(evals=[{"item": object()}]), "unreadable_input", "line 1: a value of type object"),
        (lambda: quis.run(evals=pd.Series([1])), "usage", "one column"),
        (lambda: quis.run(evals=pd.DataFrame([[1, 2]], columns=["a", "a"])), "unreadable_input", "two columns"),
        (lambda: quis.run(evals=stream_of(broken_batches())), "unreadable_input", "the connection was lost"),
        (lambda: quis.run(settings={"trust": {"min_kapa": 0.7}}), "settings", "min_kappa"),
        (lambda: quis.run(settings={"trust": {"min_kappa": "high"}}), "settings", "min_kappa"),
        (lambda: quis.run(settings={"trust": {"min_kappa": 60}}), "settings", "min_kappa"),
        (lambda: quis.run(settings={"trust": {"min_kappa": float("nan")}}), "usage", "settings"),
        (lambda: quis.run(settings=7), "usage", "settings is of type int"),
        (lambda: quis.run(**SAMPLE).table("trusts"), "usage", "Choose from: agree,"),
        (lambda: quis.run(**SAMPLE).save("quis.toml"), "write_failed", "quis.toml"),
        (lambda: quis.compare("skeptic", **SAMPLE), "usage", "two values"),
        (lambda: quis.estimate(versus="ab", **SAMPLE), "usage", "two values"),
        (lambda: quis.estimate(at_least=float("nan"), **SAMPLE), "usage", "at_least"),
        (lambda: quis.queue(limit=-1, **SAMPLE), "usage", "limit"),
        (lambda: quis.queue(pool="all", **SAMPLE), "usage", "disputed"),
        (lambda: quis.open_draw(**SAMPLE), "usage", "state"),
    ],
)
def test_bad_input_raises_with_a_code_and_a_fix(call, code, words):
    with pytest.raises(quis.QuisError) as caught:
        call()
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.code == code
    assert words in str(error)
    assert error.fix and error.fix in str(error)


def test_an_error_names_its_file_and_line():
    Path("bad.toml").write_text("\n[trust]\nmin_kapa = 1\n")
    with pytest.raises(quis.QuisError) as caught:
        quis.run(settings="bad.toml")
    assert (caught.value.file, caught.value.line) == ("bad.toml", 3)


def test_a_misspelt_argument_is_not_passed_over():
    with pytest.raises(TypeError, match="golds"):
        quis.run(evals="evals.jsonl", golds="gold.jsonl")


@pytest.mark.skipif(os.name != "posix", reason="it needs a named pipe")
def test_ctrl_c_stops_the_reading_and_nothing_is_recorded():
    """The pipe is fed by a Python thread, which can run only if quis has released the interpreter's lock."""

    def feed():
        rows = b'{"item": 1, "label": "pass"}\n' * 10_000
        with open("pipe.jsonl", "wb", buffering=0) as pipe:
            pipe.write(rows)
            os.kill(os.getpid(), signal.SIGINT)
            pipe.writelines(rows for _ in range(1000))

    os.mkfifo("pipe.jsonl")
    with ThreadPoolExecutor() as pool:
        feeding = pool.submit(feed)
        with pytest.raises(KeyboardInterrupt):
            quis.run(evals="pipe.jsonl", state="state")
    assert isinstance(feeding.exception(), BrokenPipeError)
    assert not Path("state").exists()
    assert quis.run(**SAMPLE).verdict == "FAIL"


def test_calls_on_several_threads_give_the_same_report():
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lambda _: quis.run(**SAMPLE).to_dict(), range(4)))
    assert reports == [quis.run(**SAMPLE).to_dict()] * 4
