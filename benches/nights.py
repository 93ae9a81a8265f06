"""A simulated team whose log keeps 14 days, with ten labels each weekday and a canary."""

import json
import random
from datetime import date, timedelta
from pathlib import Path

MONDAY = date(2026, 1, 5)
DAYS_IN_THE_LOG = 14
LABELS_A_WEEKDAY = 10
CANARY = 50


class Team:
    def __init__(self, folder: Path) -> None:
        self.folder, self.logs, self.gold = folder, folder / "logs", folder / "gold.jsonl"
        self.logs.mkdir(parents=True)
        self.random = random.Random(1)
        self.today = MONDAY
        self.canary: list[tuple[str, bool]] = []

    def row(self, item: str, label: bool, second: int, **fields: str) -> str:
        time = f"{self.today}T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}Z"
        return json.dumps({"item": item, "label": label, "timestamp": time, **fields}) + "\n"

    def work(self, items: int) -> str:
        """Logs a day's ratings and labels, and returns the time of that night's run."""
        fresh = [(f"{self.today}-{number}", self.random.random() < 0.7) for number in range(items)]
        rated = fresh + self.canary
        with (self.logs / f"{self.today}.jsonl").open("w") as log:
            for number, (item, is_good) in enumerate(rated):
                said = is_good != (self.random.random() < 0.05)
                log.write(self.row(item, said, 86_000 * number // len(rated), reviewer="judge"))
        with self.gold.open("a") as gold:
            for number, (item, is_good) in enumerate(fresh[: LABELS_A_WEEKDAY if self.today.weekday() < 5 else 0]):
                gold.write(self.row(item, is_good, 80_000 + 90 * number, source="human"))
        self.canary = self.canary or fresh[:CANARY]
        (self.logs / f"{self.today - timedelta(DAYS_IN_THE_LOG)}.jsonl").unlink(missing_ok=True)
        self.today += timedelta(1)
        return f"{self.today}T03:00:00Z"
