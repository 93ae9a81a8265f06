"""Wall time and peak memory of a command."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
VERDICT_CODES = (0, 1, 3)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def once(command: Command) -> Cost:
    # A child of this process would inherit its peak memory, so GNU time starts the command.
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-qf", "%M", "-o", usage.name, *command], capture_output=True, text=True, check=False
        )
        seconds = time.perf_counter() - start
        if done.returncode not in VERDICT_CODES or not done.stdout:
            raise SystemExit(f"{command} failed: {done.stderr}")
        return Cost(seconds, int(usage.read()) * 1024 / 1e6, done.stdout)


def in_turn(commands: Mapping[str, Command], rounds: int) -> dict[str, Cost]:
    """The median cost of each. Taking turns spreads any disturbance over all of them."""
    costs = [{name: once(command) for name, command in commands.items()} for _ in range(rounds)]
    return {
        name: Cost(
            statistics.median(turn[name].seconds for turn in costs),
            statistics.median(turn[name].megabytes for turn in costs),
            costs[-1][name].output,
        )
        for name in commands
    }


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
