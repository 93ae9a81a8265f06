"""Time `import quis`: a data frame beside the same rows as JSONL, and `quis.kappa` beside scikit-learn's."""

import argparse
import math
import statistics
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl
import pyarrow as pa
import quis
from generate import Workload, generate
from measure import print_table
from sklearn.metrics import cohen_kappa_score

T = TypeVar("T")


def calls_in_turn(calls: Mapping[str, Callable[[], T]], rounds: int) -> tuple[list[float], list[T]]:
    """The median seconds and the result of each. Taking turns spreads any disturbance over all of them."""

    def timed(call: Callable[[], T]) -> tuple[float, T]:
        start = time.perf_counter()
        result = call()
        return time.perf_counter() - start, result

    turns = [[timed(call) for call in calls.values()] for _ in range(rounds)]
    seconds = [statistics.median(turn[place][0] for turn in turns) for place in range(len(calls))]
    return seconds, [result for _, result in turns[-1]]


def frames(folder: Path, rows: int, rounds: int) -> None:
    generate(folder, Workload(rows))
    log = pl.read_ndjson(folder / "evals.jsonl")
    inputs: dict[str, quis.Data] = {
        "a JSONL file": folder / "evals.jsonl",
        "a Polars frame": log,
        "a pandas frame": log.to_pandas(),
    }
    calls = {name: partial(quis.run, evals=evals, gold=folder / "gold.jsonl") for name, evals in inputs.items()}
    seconds, reports = calls_in_turn(calls, rounds)
    if any(report.to_dict()["trust"] != reports[0].to_dict()["trust"] for report in reports):
        raise SystemExit("the figures differ")
    table = [[name, f"{own:.2f} s", f"{own / seconds[0]:.2f}"] for name, own in zip(inputs, seconds, strict=True)]
    print_table([f"{len(log):,} rows as", "`quis.run`", "Time ratio"], table)


def kappas(pairs: int, rounds: int) -> None:
    random = np.random.default_rng(1)
    people = random.integers(5, size=pairs)
    numbers = [people, np.where(random.random(pairs) < 0.8, people, random.integers(5, size=pairs))]
    names = ["wrong", "weak", "fair", "good", "excellent"]
    words = [[names[number] for number in side] for side in numbers]
    forms: dict[str, list[Any]] = {
        "numpy integers": numbers,
        "numpy text": [np.array(side) for side in words],
        "Arrow integers": [pa.array(side) for side in numbers],
        "Polars text": [pl.Series(side) for side in words],
        "lists of integers": [side.tolist() for side in numbers],
        "lists of text": words,
    }
    table = []
    for name, (a, b) in forms.items():
        calls: dict[str, Callable[[], Any]] = {
            "quis": partial(quis.kappa, a, b),
            "scikit-learn": partial(cohen_kappa_score, a, b),
        }
        (ours, theirs), (found, expected) = calls_in_turn(calls, rounds)
        if not math.isclose(found.value, expected, abs_tol=1e-9):
            raise SystemExit(f"the answers differ: {found.value} against {expected}")
        table.append([name, f"{1000 * ours:,.1f} ms", f"{1000 * theirs:,.1f} ms", f"{ours / theirs:.3f}"])
    print_table([f"{pairs:,} pairs as", "`quis.kappa`, with bounds", "scikit-learn", "Time ratio"], table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        frames(Path(scratch), arguments.rows, arguments.rounds)
    kappas(arguments.pairs, arguments.rounds)
