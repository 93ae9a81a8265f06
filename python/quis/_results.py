"""What the functions on ratings return."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from ._errors import NotPassed, QuisError
from ._inputs import Path
from ._native import Batch, Outcome

if TYPE_CHECKING:
    import pandas

Verdict: TypeAlias = Literal["PASS", "FAIL", "BLOCKED"]


class Table:
    """Rows for any library that reads an Arrow stream, as often as it likes.

    Use `table.to_pandas()`, `polars.DataFrame(table)`, `pyarrow.table(table)` or `duckdb.from_arrow(table)`.
    """

    def __init__(self, name: str, batch: Batch) -> None:
        self.name = name
        self.columns = batch.columns
        self._batch = batch

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._batch.stream()

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows as a pandas frame. It needs pyarrow, as pandas does for any Arrow data."""
        import pyarrow

        frame: pandas.DataFrame = pyarrow.table(self).to_pandas()
        return frame

    def __len__(self) -> int:
        return self._batch.rows

    def __repr__(self) -> str:
        return f"<quis.Table {self.name}: {len(self):,} rows of {', '.join(self.columns)}>"


class Result:
    """A verdict with its evidence. `tables` has the names that `table` takes."""

    def __init__(self, outcome: Outcome, tables: Sequence[str]) -> None:
        self.tables = tuple(tables)
        self._outcome = outcome

    @property
    def verdict(self) -> Verdict:
        """PASS, FAIL, or BLOCKED if the evidence cannot decide."""
        return self._outcome.verdict

    @property
    def reason(self) -> str:
        """Why, in a sentence or two."""
        return self._outcome.reason

    def to_dict(self) -> dict[str, Any]:
        """What report.json holds, or for an `Answer` the JSON that its command prints."""
        document: dict[str, Any] = json.loads(self._outcome.json)
        return document

    def table(self, name: str) -> Table:
        """One of `tables`, in full.

        >>> import quis
        >>> table = quis.run(settings="quis.toml").table("trust")
        >>> len(table), table.columns[:3]
        (5, ['reviewer', 'dimension', 'rubric_version'])
        """
        if name not in self.tables:
            fix = f"Choose from: {', '.join(self.tables)}." if self.tables else "Use to_dict()."
            raise QuisError("usage", f"there is no table called {name!r}", fix)
        return Table(name, self._outcome.table(name))

    def require_pass(self) -> None:
        """Raises `NotPassed`, with the reason and the next step, unless the verdict is PASS.

        >>> import quis
        >>> quis.compare("stylist@v1", "stylist@v2", settings="quis.toml").require_pass()
        Traceback (most recent call last):
        quis.NotPassed: FAIL: stylist@v2 agrees with people less well than stylist@v1. ...
        """
        # pytest then shows the caller's line as the one that failed.
        __tracebackhide__ = True
        if self.verdict != "PASS":
            raise NotPassed(self.verdict, self.reason, self._outcome.next_step)

    def __bool__(self) -> bool:
        """Refuses, since `assert quis.run(...)` would otherwise hold for every verdict."""
        raise TypeError('a verdict is neither true nor false. Use require_pass(), or verdict == "PASS".')

    def __repr__(self) -> str:
        return f"<quis.{type(self).__name__} {self.verdict}: {self.reason!r}>"


class Report(Result):
    """Everything that `run` found. A notebook shows its verdict, its reviewers and their plots."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome, sorted(Outcome.table_names()))

    @property
    def next_step(self) -> str:
        """What to do next, in a sentence."""
        return self._outcome.next_step

    def save(self, folder: Path) -> None:
        """Writes the report folder, as `quis run --out` does. Open report.html in it.

        >>> import os, quis
        >>> quis.run(settings="quis.toml").save("today")
        >>> os.path.exists("today/report.html")
        True
        """
        self._outcome.save(folder)

    def _repr_html_(self) -> str:
        return self._outcome.html(None, ["reviewers"], ["findings"])


class Answer(Result):
    """The answer to one question, such as `compare`. Its verdict is about that question alone."""

    def __init__(self, outcome: Outcome, question: str, section: str | None, tables: Sequence[str]) -> None:
        super().__init__(outcome, tables)
        self._question = question
        self._sections = [section] if section else []

    def _repr_html_(self) -> str:
        return self._outcome.html(self._question, self._sections, [])
