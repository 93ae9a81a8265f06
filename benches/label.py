"""Time `quis label` on a pseudo-terminal, beside `quis run` on the same simulated rows."""

import argparse
import fcntl
import os
import pty
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

from measure import VERDICT_CODES, print_table

INPUTS = ["--evals", "evals.jsonl", "--gold", "gold.jsonl"]
KEYS = 200
# The screen hides the cursor as the last step of each frame.
END_OF_FRAME = b"\x1b[?25l"


def run(quis: Path, folder: Path) -> float:
    start = time.perf_counter()
    done = subprocess.run([quis, "run", *INPUTS], cwd=folder, capture_output=True, check=False)
    if done.returncode not in VERDICT_CODES:
        raise SystemExit(done.stderr.decode())
    return time.perf_counter() - start


def next_frame(terminal: int, start: float) -> float:
    """The seconds from `start` until a frame has been drawn."""
    seen = b""
    while END_OF_FRAME not in seen:
        seen += os.read(terminal, 1 << 16)
    return time.perf_counter() - start


def sit(quis: Path, folder: Path) -> tuple[float, list[float]]:
    """The seconds until the first item shows, and from each key to the next item."""
    labels = folder / "labels.jsonl"
    start = time.perf_counter()
    child, terminal = pty.fork()
    if child == 0:
        fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        os.chdir(folder)
        os.execv(quis, [str(quis), "label", "--as", "simulated", "--to", labels.name, *INPUTS])
    opened = next_frame(terminal, start)
    presses = []
    for _ in range(KEYS):
        start = time.perf_counter()
        os.write(terminal, b"7")
        presses.append(next_frame(terminal, start))
    os.close(terminal)
    os.waitpid(child, 0)
    if len(labels.read_text().splitlines()) < KEYS:
        raise SystemExit("some keys saved no label")
    labels.unlink()
    return opened, presses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("quis", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    quis = options.quis.resolve()
    with tempfile.TemporaryDirectory() as name:
        generator = Path(__file__).with_name("generate.py")
        subprocess.run([sys.executable, generator, name, str(options.rows), "--content"], check=True)
        turns = [(run(quis, Path(name)), *sit(quis, Path(name))) for _ in range(options.rounds)]
    presses = [press for turn in turns for press in turn[2]]
    seconds = [f"{statistics.median(times):.2f} s" for times in ([t[0] for t in turns], [t[1] for t in turns])]
    keys = [f"{1000 * figure:.1f} ms" for figure in (statistics.median(presses), max(presses))]
    header = ["Rows", "`run` finishes", "`label` opens", "A key, median", "A key, slowest"]
    print_table(header, [[f"{options.rows:,}", *seconds, *keys]])


if __name__ == "__main__":
    main()
