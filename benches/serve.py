"""Time `quis serve` on a million simulated rows, while 20 people answer five times a second. Usage: serve.py QUIS"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ITEMS = 250_000
REVIEWERS = 4
PEOPLE = 20
ANSWERS = 100
# A person takes seconds over an item, so this is far quicker than any team.
PAUSE = 0.2


def write_evals(path: Path) -> None:
    content = "A simulated answer of some length. " * 6
    with path.open("w") as file:
        for item in range(ITEMS):
            for reviewer in range(REVIEWERS):
                label = "pass" if (item + reviewer * (item % 7 == 0)) % 2 else "fail"
                file.write(f'{{"item":"i{item}","reviewer":"r{reviewer}","label":"{label}","content":"{content}"}}\n')


def act(link: str, action: dict[str, object]) -> object:
    """Sends the action, and returns what names the questions that follow."""
    request = urllib.request.Request(f"{link}act", json.dumps(action).encode(), {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return json.load(reply)["screen"]["item"]["assignment"]


def sit(link: str, delay: float) -> list[float]:
    """The seconds from each answer until it is on the disk and the next item has arrived."""
    time.sleep(delay)
    assignment, waits = act(link, {"action": "show"}), []
    for _ in range(ANSWERS):
        time.sleep(PAUSE)
        start = time.perf_counter()
        assignment = act(link, {"action": "answer", "assignment": assignment, "answers": ["pass"]})
        waits.append(time.perf_counter() - start)
    return waits


def main(quis: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_evals(Path(folder, "evals.jsonl"))
        # A label's own sync would otherwise wait for the disk to take the whole log that was just written.
        os.sync()
        flags = ["--evals=evals.jsonl", "--gold=gold.jsonl", "--port=0", "--overlap-share=0.1"]
        names = [f"--as=person-{number}" for number in range(PEOPLE)]
        start = time.perf_counter()
        with subprocess.Popen([quis, "serve", *flags, *names], cwd=folder, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                links = [link["url"] for link in json.loads(server.stdout.readline())["serve"]["links"]]
                ready = time.perf_counter() - start
                with ThreadPoolExecutor(PEOPLE) as pool:
                    sittings = pool.map(sit, links, [PAUSE * number / PEOPLE for number in range(PEOPLE)])
                    waits = [wait for sitting in sittings for wait in sitting]
            finally:
                server.kill()
        saved = len(Path(folder, "gold.jsonl").read_text().splitlines())
    cuts = statistics.quantiles(waits, n=100)
    print(f"Listening after {ready:.1f} s. Saved {saved} of {len(waits)} answers.")
    print(f"Next item: median {1000 * cuts[49]:.1f} ms, 99th percentile {1000 * cuts[98]:.1f} ms.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
