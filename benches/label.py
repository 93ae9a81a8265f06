"""Time `quis label` on a pseudo-terminal, beside `quis run` on the same simulated rows."""

import fcntl
import os
import pty
import statistics
import struct
import subprocess
import termios
import time
from pathlib import Path

from measure import VERDICT_CODES, print_table

INPUTS = ["--evals", "evals.jsonl", "--gold", "gold.jsonl"]
KEYS = 20
# The screen takes no answer for 0.7 s after an item appears.
TIME_TO_READ = 0.75
# The screen hides or shows the cursor as the last step of each frame.
END_OF_FRAME = b"\x1b[?25"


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
        time.sleep(TIME_TO_READ)
        os.write(terminal, b"7")
        next_frame(terminal, start)
        start = time.perf_counter()
        os.write(terminal, b"\r")
        presses.append(next_frame(terminal, start))
    os.close(terminal)
    os.waitpid(child, 0)
    if len(labels.read_text().splitlines()) < KEYS:
        raise SystemExit("some keys saved no label")
    labels.unlink()
    return opened, presses


def print_times(quis: Path, folder: Path, rounds: int) -> None:
    turns = [(run(quis, folder), *sit(quis, folder)) for _ in range(rounds)]
    presses = [press for turn in turns for press in turn[2]]
    seconds = [f"{statistics.median(times):.2f} s" for times in ([t[0] for t in turns], [t[1] for t in turns])]
    keys = [f"{1000 * figure:.1f} ms" for figure in (statistics.median(presses), max(presses))]
    print_table(["`run` finishes", "`label` opens", "A key, median", "A key, slowest"], [[*seconds, *keys]])
