"""Write simulated evals.jsonl and gold.jsonl for benchmarks.

Reviewers score each item from 1 to 10 on each dimension. Of every five items, one is scored under both
rubric versions and one goes through four rounds. Some items have human gold, and five times as many have
a machine's. Rows are in the order that a logger would write them.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

ROWS_PER_CHUNK = 500_000
# Five items' passes: the item among the five, whether under the newer version, and the round.
PASSES = np.array([(0, 0, 1), (0, 1, 1), *((1, 1, r) for r in (1, 2, 3, 4)), (2, 1, 1), (3, 1, 1), (4, 1, 1)])
PROSE = 'It handles the "empty list" case, yet a naïve retry could charge twice.\nSee the second hunk. '


@dataclass(frozen=True)
class Workload:
    rows: int
    rationale_chars: int = 0
    content: bool = False
    reviewers: int = 6
    dimensions: int = 3
    # Pairs of rubric versions, which follow one another through the log.
    eras: int = 1
    gold_share: float = 0.02
    # Scores run from 0 to 100, and not from 1 to 10.
    percent: bool = False


def named(prefix: str, column: str) -> pl.Expr:
    return pl.format(prefix + "{}", column)


def on_scale(work: Workload, score: NDArray[np.float64]) -> NDArray[np.int64]:
    scaled = np.clip(10 * score, 0, 100) if work.percent else np.clip(score, 1, 10)
    return np.rint(scaled).astype(np.int64)


def chunk(work: Workload, first_item: int, items: int, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    random = np.random.default_rng(seed)
    ids = pl.Series("item", [f"item-{number:016x}" for number in random.integers(1 << 62, size=items)])
    quality = random.normal(6, 2, (items, work.dimensions))

    fives, step, reviewer, dimension = np.indices((items // 5, len(PASSES), work.reviewers, work.dimensions))
    offset, newer, round_ = np.moveaxis(PASSES[step], -1, 0)
    item = 5 * fives + offset
    draft = random.normal(0, 0.9, (items // 5, len(PASSES), 1, 1)) * (offset == 1)
    score = quality[item, dimension] + 0.5 * (1 - newer) + draft + random.normal(0, 1, item.shape)
    era = (first_item + item) // 5 % work.eras
    columns = {"serial": first_item + item, "who": reviewer, "what": dimension, "version": 2 * era + newer + 1}
    columns |= {"round": round_, "score": on_scale(work, score)}
    evals = pl.DataFrame({name: values.ravel() for name, values in columns.items()}).select(
        ids.gather(item.ravel()),
        named("code-reviewer", "who").alias("reviewer"),
        named("quality-", "what").alias("dimension"),
        named("v", "version").alias("rubric_version"),
        "round",
        "score",
        pl.from_epoch(1_767_225_600 + 20 * pl.col("serial")).dt.strftime("%FT%TZ").alias("timestamp"),
    )
    if work.rationale_chars:
        evals = evals.with_columns(rationale=pl.lit((PROSE * work.rationale_chars)[: work.rationale_chars]))
    if work.content:
        evals = evals.with_columns(content=pl.format("The diff of {}.", "item"))

    draw = random.random(items)
    labelled, aspect = np.nonzero(np.broadcast_to(draw[:, None] < 6 * work.gold_share, quality.shape))
    label = on_scale(work, quality[labelled, aspect])
    gold = pl.DataFrame({"what": aspect, "draw": draw[labelled], "label": label}).select(
        ids.gather(labelled),
        reviewer=pl.lit("sim-1"),
        source=pl.when(pl.col("draw") < work.gold_share).then(pl.lit("human")).otherwise(pl.lit("backfill")),
        dimension=named("quality-", "what"),
        score=pl.col("label"),
    )
    return evals, gold


def generate(folder: Path, work: Workload) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows_per_five = len(PASSES) * work.reviewers * work.dimensions
    fives, stride = -(-work.rows // rows_per_five), max(1, ROWS_PER_CHUNK // rows_per_five)
    with (folder / "evals.jsonl").open("wb") as evals_file, (folder / "gold.jsonl").open("wb") as gold_file:
        for first in range(0, fives, stride):
            evals, gold = chunk(work, 5 * first, 5 * min(stride, fives - first), seed=first)
            evals.write_ndjson(evals_file)
            gold.write_ndjson(gold_file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("rows", type=int)
    parser.add_argument("--chars", type=int, default=0, help="the length of each rationale")
    parser.add_argument("--content", action="store_true", help="give each row content to label")
    arguments = parser.parse_args()
    generate(arguments.folder, Workload(arguments.rows, arguments.chars, arguments.content))
