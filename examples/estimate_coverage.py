"""Measures `quis estimate` on data in which every item has human scores, by hiding most of them again and again.

usage: estimate_coverage.py QUIS EVALS GOLD FIELD LABELS DRAWS

EVALS and GOLD are JSON lines for one reviewer and one dimension. Each draw keeps LABELS random items of each value of
FIELD. The script prints how often a slice's interval holds people's mean over the whole slice, and its mean width.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

Row = dict[str, Any]


def read(path: str) -> list[Row]:
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def estimates(quis: str, evals: list[Row], gold: list[Row], field: str) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        command = [quis, "estimate", "--by", field, "--advisory"]
        for name, rows in ("evals", evals), ("gold", gold):
            path = Path(folder, f"{name}.jsonl")
            path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
            command += [f"--{name}", str(path)]
        found: list[Row] = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["estimates"]
        return found


def main(quis: str, evals: list[Row], gold: list[Row], field: str, labels: int, draws: int) -> None:
    votes: dict[str, list[Row]] = defaultdict(list)
    for row in gold:
        votes[row["item"]].append(row)
    slices: dict[str, list[str]] = defaultdict(list)
    for row in evals:
        slices[row[field]].append(row["item"])
    of_item = {item: mean(row["score"] for row in rows) for item, rows in votes.items()}
    truth = {name: mean(of_item[item] for item in items) for name, items in slices.items()}

    # Each draw is a dimension of its own, so that one run of quis serves them all.
    rng = random.Random(1)
    drawn_evals: list[Row] = []
    drawn_gold: list[Row] = []
    for draw in range(draws):
        dimension = {"dimension": f"draw-{draw}"}
        kept = [item for items in slices.values() for item in rng.sample(items, labels)]
        drawn_evals += [row | dimension for row in evals]
        drawn_gold += [row | dimension for item in kept for row in votes[item]]

    found = [(row["estimate"], truth[row["slice"][field]]) for row in estimates(quis, drawn_evals, drawn_gold, field)]
    covers = mean(interval["low"] <= value <= interval["high"] for interval, value in found)
    width = mean(interval["high"] - interval["low"] for interval, _ in found)
    print(f"{len(found)} intervals: {covers:.1%} cover, and their mean width is {width:.3f}")


if __name__ == "__main__":
    if len(sys.argv) != 7:
        sys.exit(__doc__)
    main(sys.argv[1], read(sys.argv[2]), read(sys.argv[3]), sys.argv[4], int(sys.argv[5]), int(sys.argv[6]))
