"""Generate data, run quis on it, and print the tables of docs/performance.md."""

import argparse
import gzip
import json
import math
import shutil
import statistics
import subprocess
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
from nights import Team

MILLION = 1_000_000
PEERS = Path(__file__).with_name("peers.py")
PACKAGE = Path(__file__).with_name("package.py")


@dataclass(frozen=True)
class Bench:
    quis: Path
    folder: Path
    rounds: int

    def command(self, evals: str = "evals.jsonl", gold: str = "gold.jsonl") -> Command:
        inputs: Command = ["--evals", self.folder / evals, "--gold", self.folder / gold]
        return [self.quis, "run", *inputs, "--out", self.folder / "report"]

    def cost(self, command: Command | None = None) -> Cost:
        return in_turn({"quis": command or self.command()}, self.rounds)["quis"]

    def log(self) -> pl.DataFrame:
        return pl.read_ndjson(self.folder / "evals.jsonl")


def shared_answers(bench: Bench, evals: str) -> dict[str, float]:
    """What quis says to the scripts' four questions."""
    once([*bench.command(evals), "--weights", "quadratic"])
    report = json.loads((bench.folder / "report/report.json").read_text())
    return {
        "trust": statistics.mean(cell["kappa"]["value"] for cell in report["trust"]),
        "pairs": statistics.mean(pair["kappa"]["value"] for panel in report["agreement"] for pair in panel["pairs"]),
        "drift": statistics.mean(drift["shift"]["value"] for drift in report["drift"]),
        "converged": report["convergence"]["converged"],
    }


def against_scripts(bench: Bench, evals: str, ours: dict[str, float]) -> list[object]:
    """The cost of quis and of each script on one file, and the ratios to the better script."""
    inputs = [bench.folder / evals, bench.folder / "gold.jsonl"]
    scripts: dict[str, Command] = {peer: [sys.executable, PEERS, peer, *inputs] for peer in ("duckdb", "polars")}
    quis, *others = in_turn({"quis": bench.command(evals), **scripts}, bench.rounds).values()
    for theirs in (json.loads(other.output) for other in others):
        if not all(math.isclose(ours[question], theirs[question], abs_tol=1e-9) for question in ours):
            raise SystemExit(f"the answers differ: {ours} against {theirs}")
    time = quis.seconds / min(other.seconds for other in others)
    memory = quis.megabytes / min(other.megabytes for other in others)
    return [quis, *others, f"{time:.2f}", f"{memory:.2f}"]


def peers(bench: Bench) -> None:
    generate(bench.folder, Workload(5 * MILLION))
    log = bench.log()
    log.write_csv(bench.folder / "evals.csv")
    log.write_parquet(bench.folder / "evals.parquet")
    del log
    rows: list[list[object]] = []

    def add(name: str, evals: str) -> None:
        rows.append([name, *against_scripts(bench, evals, shared_answers(bench, evals))])

    add("5 million short rows", "evals.jsonl")
    add("the same as CSV", "evals.csv")
    add("the same as Parquet", "evals.parquet")
    generate(bench.folder, Workload(MILLION, 1000))
    add("1 million long rows", "evals.jsonl")
    print_table(["Work", "quis", "DuckDB", "Polars", "Time ratio", "Memory ratio"], rows)


def commands(bench: Bench) -> None:
    generate(bench.folder, Workload(5 * MILLION))
    inputs = bench.command()[2:6]
    asked: dict[str, Command] = {
        "`run`": bench.command(),
        "`trust`": [bench.quis, "trust", "code-reviewer0", *inputs],
        "`queue`": [bench.quis, "queue", *inputs],
    }
    print_ratios("5 million rows with", in_turn(asked, bench.rounds))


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


def scaling(bench: Bench) -> None:
    """Ten times the reviewers on the same items, and ten times the labels on the same rows."""
    for percent, scale, fewest in (False, "1 to 10", 100), (True, "0 to 100", 10), (True, "0 to 100", 100):
        costs = {}
        for reviewers in fewest, 10 * fewest:
            work = Workload(900 * reviewers, reviewers=reviewers, dimensions=1, gold_share=0.3, percent=percent)
            generate(bench.folder, work)
            costs[f"{reviewers:,}"] = bench.cost()
        print_ratios(f"Reviewers, with 900 scores from {scale} each", costs)

    costs = {}
    generate(bench.folder, Workload(100_000, dimensions=1, gold_share=1))
    for labels in (99, 990):
        label = pl.format("class-{}", (pl.col("item").hash() % labels + (pl.col("score") == 1)) % labels)
        for side in ("evals", "gold"):
            rows = pl.read_ndjson(bench.folder / f"{side}.jsonl").with_columns(label=label).drop("score")
            rows.write_ndjson(bench.folder / f"labelled-{side}.jsonl")
        costs[f"{labels}"] = bench.cost(bench.command("labelled-evals.jsonl", "labelled-gold.jsonl"))
    print_ratios("Labels, in 100,000 rows", costs)


def formats(bench: Bench) -> None:
    generate(bench.folder, Workload(2 * MILLION))
    log = bench.log()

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
    for suffix, write in writers.items():
        write(bench.folder / f"evals.{suffix}")
    commands = {suffix: bench.command(f"evals.{suffix}") for suffix in ["jsonl", *writers]}
    print_ratios("2 million rows as", in_turn(commands, bench.rounds))


def print_ratios(title: str, costs: dict[str, Cost]) -> None:
    """Each cost, and its ratios to the first."""
    first = next(iter(costs.values()))
    rows = [
        [name, cost, f"{cost.seconds / first.seconds:.2f}", f"{cost.megabytes / first.megabytes:.2f}"]
        for name, cost in costs.items()
    ]
    print_table([title, "quis", "Time ratio", "Memory ratio"], rows)


def mappings(bench: Bench) -> None:
    generate(bench.folder, Workload(2 * MILLION))
    reply = pl.format("The change is sound, but has 2 gaps. Final score: {}", "score")
    log, item = bench.log().with_columns(reply=reply), pl.col("item")
    log.write_ndjson(bench.folder / "evals.jsonl")
    in_parts = log.with_columns(question=item.str.head(-1), system=item.str.tail(1)).drop("item")
    in_parts.write_ndjson(bench.folder / "parts.jsonl")
    gold = pl.read_ndjson(bench.folder / "gold.jsonl")
    gold.with_columns(pl.format("{}/{}", item.str.head(-1), item.str.tail(1))).write_ndjson(
        bench.folder / "joined.jsonl"
    )
    commands = {
        "plain rows": bench.command(),
        "a compound id": [
            *bench.command("parts.jsonl", "joined.jsonl"),
            "--set",
            "fields.evals.item=['question', 'system']",
        ],
        "`extract`": [
            *bench.command(),
            "--set",
            "fields.evals.score=reply",
            "--set",
            r"fields.evals.extract='Final score: (\d+)'",
        ],
    }
    print_ratios("2 million rows with", in_turn(commands, bench.rounds))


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


def year(bench: Bench) -> None:
    """A year of nights on a log that keeps 14 days, for a small team and for a large one."""
    rows: list[list[object]] = []
    for items in 300, 70_000:
        team = Team(bench.folder / str(items))
        inputs: Command = [bench.quis, "run", "--evals", team.logs, "--gold", team.gold, "--out", team.folder / "out"]
        state: Command = ["--state", team.folder / "state"]
        for day in range(365):
            # The state grows with the labels and the days, so only the days that stay in the log need their full size.
            night = [*inputs, "--max-age", "36h", "--as-of", team.work(items if day > 350 else 300)]
            once([*night, *state])
        once([bench.quis, "baseline", "accept", *state, "--by", "benchmark", "--reason", "to have one"])
        plain, recorded = in_turn({"plain": night, "recorded": [*night, *state]}, 5 * bench.rounds).values()
        size = sum(file.stat().st_size for file in (team.folder / "state").iterdir())
        times = [f"{1000 * cost.seconds:.0f} ms" for cost in (plain, recorded)]
        rows.append([f"{items:,}", *times, f"{recorded.seconds / plain.seconds - 1:.0%}", f"{size / 1e6:.2f} MB"])
    print_table(["Items a day", "Without `--state`", "With a year of nights", "Added time", "State"], rows)


def draws(bench: Bench) -> None:
    generate(bench.folder, Workload(5 * MILLION))
    state: Command = ["--state", bench.folder / "state"]
    opened = once([bench.quis, "draw", "open", *bench.command()[2:6], *state, "--ids-only"])
    size = sum(file.stat().st_size for file in (bench.folder / "state").glob("draw-*"))
    commands = {
        "without": [*bench.command(), "--state", bench.folder / "no-draw"],
        "with": [*bench.command(), *state, "--rule", "exact"],
    }
    row = [opened, f"{size / 1e6:.1f} MB", *in_turn(commands, bench.rounds).values()]
    print_table(["`draw open`", "Its files", "`run` without a draw", "`run --rule exact`"], [row])


def labelling(bench: Bench) -> None:
    generate(bench.folder, Workload(MILLION, content=True))
    print_times(bench.quis, bench.folder, bench.rounds)


def python(bench: Bench) -> None:
    """In a process of its own, so that the other tables need no more than the binary."""
    subprocess.run([sys.executable, "-B", PACKAGE, "--rounds", str(bench.rounds)], check=True)


TABLES: dict[str, Callable[[Bench], None]] = {
    "peers": peers,
    "commands": commands,
    "growth": growth,
    "shapes": shapes,
    "scaling": scaling,
    "formats": formats,
    "mappings": mappings,
    "history": history,
    "year": year,
    "draw": draws,
    "label": labelling,
    "python": python,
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
