"""Generate data, run quis on it, and print the tables of docs/performance.md."""

import argparse
import gzip
import json
import math
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import polars as pl
from generate import Workload, generate
from label import print_times
from measure import Command, Cost, in_turn, once, print_table

MILLION = 1_000_000
PEERS = Path(__file__).with_name("peers.py")


@dataclass(frozen=True)
class Bench:
    quis: Path
    folder: Path
    rounds: int

    def command(self, evals: str = "evals.jsonl") -> Command:
        inputs: Command = ["--evals", self.folder / evals, "--gold", self.folder / "gold.jsonl"]
        return [self.quis, "run", *inputs, "--out", self.folder / "report"]

    def cost(self, command: Command | None = None) -> Cost:
        return in_turn({"quis": command or self.command()}, self.rounds)["quis"]

    def log(self) -> pl.DataFrame:
        return pl.read_ndjson(self.folder / "evals.jsonl")


def shared_answers(bench: Bench) -> dict[str, float]:
    """What quis says to the scripts' four questions."""
    bench.cost([*bench.command(), "--weights", "quadratic"])
    report = json.loads((bench.folder / "report/report.json").read_text())
    return {
        "trust": statistics.mean(cell["kappa"]["value"] for cell in report["trust"]),
        "pairs": statistics.mean(pair["kappa"]["value"] for panel in report["agreement"] for pair in panel["pairs"]),
        "drift": statistics.mean(drift["shift"]["value"] for drift in report["drift"]),
        "converged": report["convergence"]["converged"],
    }


def peers(bench: Bench) -> None:
    rows = []
    for name, work in ("5 million short rows", Workload(5 * MILLION)), ("1 million long rows", Workload(MILLION, 1000)):
        generate(bench.folder, work)
        ours = shared_answers(bench)
        scripts: dict[str, Command] = {
            peer: [sys.executable, PEERS, peer, bench.folder] for peer in ("duckdb", "polars")
        }
        quis, *others = in_turn({"quis": bench.command(), **scripts}, bench.rounds).values()
        for theirs in (json.loads(other.output) for other in others):
            if not all(math.isclose(ours[question], theirs[question], abs_tol=1e-9) for question in ours):
                raise SystemExit(f"the answers differ: {ours} against {theirs}")
        time = quis.seconds / min(other.seconds for other in others)
        memory = quis.megabytes / min(other.megabytes for other in others)
        rows.append([name, quis, *others, f"{time:.2f}", f"{memory:.2f}"])
    print_table(["Work", "quis", "DuckDB", "Polars", "Time ratio", "Memory ratio"], rows)


def growth(bench: Bench, sizes: tuple[int, ...] = (MILLION // 2, 5 * MILLION)) -> None:
    demo = bench.cost([bench.quis, "demo", "--out", bench.folder / "demo"])
    rows: list[list[object]] = [["the sample", f"{1000 * demo.seconds:.0f} ms, {demo.megabytes:.0f} MB", ""]]
    for size in sizes:
        generate(bench.folder, Workload(size))
        cost = bench.cost()
        rows.append([f"{size:,}", cost, f"{cost.megabytes * 1e6 / size:.0f}"])
    print_table(["Rows", "quis", "Bytes a rating"], rows)


def shapes(bench: Bench) -> None:
    rows: list[list[object]] = []

    def add(name: str, evals: str = "evals.jsonl") -> None:
        cost = bench.cost(bench.command(evals))
        sizes = [(bench.folder / "report" / file).stat().st_size / 1e6 for file in ("report.json", "report.html")]
        rows.append([name, cost, *(f"{size:.1f} MB" for size in sizes)])

    for name, work in {
        "300 reviewers": Workload(MILLION, reviewers=300, dimensions=1),
        "2,000 dimensions": Workload(MILLION, reviewers=2, dimensions=2000, gold_share=0.16),
        "2,000 versions": Workload(MILLION, reviewers=2, dimensions=1, eras=1000),
        "every item with gold": Workload(MILLION, gold_share=1),
        "the usual log": Workload(MILLION),
    }.items():
        generate(bench.folder, work)
        add(name)
    log = bench.log()
    log.sample(fraction=1, shuffle=True, seed=1).write_ndjson(bench.folder / "shuffled.jsonl")
    add("rows in random order", "shuffled.jsonl")
    log.with_columns(item=pl.lit("only")).write_ndjson(bench.folder / "one.jsonl")
    add("one item", "one.jsonl")
    (bench.folder / "small").mkdir()
    for number, part in enumerate(log.iter_slices(100)):
        part.write_ndjson(bench.folder / f"small/{number:05}.jsonl")
    add("10,000 files", "small")
    print_table(["A million rows", "quis", "report.json", "report.html"], rows)


def formats(bench: Bench) -> None:
    generate(bench.folder, Workload(2 * MILLION))
    log, plain = bench.log(), bench.cost()

    def gzipped(path: Path) -> None:
        with (bench.folder / "evals.jsonl").open("rb") as lines, gzip.open(path, "wb", compresslevel=1) as packed:
            shutil.copyfileobj(lines, packed)

    writers: dict[str, Callable[[Path], object]] = {
        "jsonl.gz": gzipped,
        "json": log.write_json,
        "csv": log.write_csv,
        "parquet": log.write_parquet,
        "arrow": log.write_ipc,
        "arrows": log.write_ipc_stream,
    }
    rows: list[list[object]] = [["jsonl", plain, "1.00"]]
    for suffix, write in writers.items():
        write(bench.folder / f"evals.{suffix}")
        cost = bench.cost(bench.command(f"evals.{suffix}"))
        rows.append([suffix, cost, f"{cost.megabytes / plain.megabytes:.2f}"])
    print_table(["2 million rows as", "quis", "Memory against JSONL"], rows)


def history(bench: Bench) -> None:
    def night(number: int) -> Command:
        return [*bench.command(), "--as-of", f"{date(2026, 1, 1) + timedelta(number)}T03:00:00Z"]

    state: Command = ["--state", bench.folder / "state"]
    generate(bench.folder, Workload(MILLION))
    for number in range(365):
        once([*night(number), *state])
    once([bench.quis, "baseline", "accept", *state, "--by", "benchmark", "--reason", "to have one"])
    plain, recorded = in_turn({"plain": night(365), "recorded": [*night(365), *state]}, 5 * bench.rounds).values()
    size = sum(file.stat().st_size for file in (bench.folder / "state").iterdir())
    row = [plain, recorded, f"{recorded.seconds / plain.seconds - 1:.0%}", f"{size / 1e6:.1f} MB"]
    print_table(["Without `--state`", "With 365 runs and a baseline", "Added time", "State"], [row])


def labelling(bench: Bench) -> None:
    generate(bench.folder, Workload(MILLION, content=True))
    print_times(bench.quis, bench.folder, bench.rounds)


TABLES: dict[str, Callable[[Bench], None]] = {
    "peers": peers,
    "growth": growth,
    "shapes": shapes,
    "formats": formats,
    "history": history,
    "label": labelling,
    "limit": lambda bench: growth(bench, (50 * MILLION,)),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("quis", type=Path, help="the binary")
    parser.add_argument("tables", nargs="*", default="peers", choices=TABLES)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    for table in [arguments.tables] if isinstance(arguments.tables, str) else arguments.tables:
        with tempfile.TemporaryDirectory() as scratch:
            TABLES[table](Bench(arguments.quis.resolve(), Path(scratch), arguments.rounds))
