"""The arguments that every function on ratings shares."""

import datetime
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

from ._columns import PERSON, REVIEWER, sheet
from ._errors import QuisError
from ._sources import Known, sources
from ._values import to_json


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


Path: TypeAlias = str | os.PathLike[str]
Rows: TypeAlias = Path | ArrowStream | Iterable[Mapping[Any, Any]]
Column: TypeAlias = Iterable[str | float | None]
Data: TypeAlias = Rows | Iterable[Rows] | Column
Settings: TypeAlias = Path | Mapping[str, Any] | tuple[Path, Mapping[str, Any]]


class Inputs(TypedDict, total=False):
    """The keyword arguments that every function on ratings takes.

    Each input is a path, a list of dicts, anything that offers an Arrow stream, or a list of those. It takes the place
    of the input that the settings name.

    evals: what reviewers said.
    gold: what people said.
    ratings: rows of both sides, split by `source`.
    items: facts about items, such as their content.
    human_columns: the columns of a sheet that people filled in. Naming one vouches for it.
    judge_columns: its reviewers' columns, if they are not to be found by their values.
    settings: a dict with the keys of quis.toml, the path of such a file, or `(path, dict)` to change some of its keys.
    state: the folder that keeps history, the baseline and the draws.
    min_caught: the share of the failures that a reviewer has to catch.
    max_false_alarms: the share of the good work that it may flag. With `min_caught` it takes the place of kappa.
    min_kappa: the kappa that it has to reach. If it is given, it holds beside both rates.
    rule: how labels become a verdict. The default allows for asking again as labels arrive, and "once" for one look.
    sampling: how the labelled items were picked: "random", "by_rating", "by_rating:REVIEWER" or "by_label".
    """

    evals: Data | None
    gold: Data | None
    ratings: Data | None
    items: Data | None
    human_columns: str | Iterable[str] | None
    judge_columns: str | Iterable[str] | None
    settings: Settings | None
    state: Path | None
    min_caught: float | None
    max_false_alarms: float | None
    min_kappa: float | None
    rule: Literal["nightly", "once", "point", "exact"] | None
    sampling: str | None


class Call:
    """The inputs and the settings of one call, in the form that `_native` reads.

    `data` are inputs of no stated kind. `changes` are the settings that the function has arguments of its own for.
    None leaves one as it is.
    """

    def __init__(
        self, inputs: Inputs, slice_field: str | None = None, data: tuple[Data, ...] = (), **changes: object
    ) -> None:
        for unknown in sorted(inputs.keys() - Inputs.__annotations__.keys()):
            raise TypeError(f"unexpected keyword argument {unknown!r}. A setting goes in settings={{...}}.")
        self.settings_file, given = _split(inputs.get("settings"))
        evals, gold = inputs.get("evals"), inputs.get("gold")
        people, reviewers = _names(inputs.get("human_columns")), _names(inputs.get("judge_columns"))
        match data:
            case (reviews, labels) if rows := sheet(reviews, labels):
                data, people, reviewers = (rows,), [PERSON], [REVIEWER]
            case () if rows := sheet(evals, gold):
                data, people, reviewers = (rows,), [PERSON], [REVIEWER]
                evals = gold = None
        layers = [given, {"state": inputs.get("state"), "human_columns": people, "judge_columns": reviewers, **changes}]
        bar = {key: inputs.get(key) for key in ("min_caught", "max_false_alarms", "min_kappa", "rule")}
        layers.append({"trust": bar, "provenance": {"sampling": inputs.get("sampling")}})
        try:
            self.changes = to_json([change for layer in layers for change in _without_none(layer).items()])
        except (TypeError, ValueError) as cause:
            raise QuisError("settings", f"settings: {cause}", "Use text, numbers, lists and dicts.") from None
        self.slice_field = slice_field
        self.now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

        known: Known = {}
        names = ["data"] if len(data) == 1 else [f"data {number}" for number in range(1, len(data) + 1)]
        self.data = [source for part, name in zip(data, names, strict=True) for source in sources(part, name, known)]
        self.evals = sources(evals, "evals", known)
        self.gold = sources(gold, "gold", known)
        self.ratings = sources(inputs.get("ratings"), "ratings", known)
        self.items = sources(inputs.get("items"), "items", known)


def _names(names: str | Iterable[str] | None) -> list[str] | None:
    return None if names is None else [names] if isinstance(names, str) else [str(name) for name in names]


def _split(settings: object) -> tuple[Path | None, Mapping[str, object]]:
    match settings:
        case None:
            return None, {}
        case Mapping():
            return None, settings
        case str() | os.PathLike():
            return settings, {}
        case (str() | os.PathLike() as path, Mapping() as changes):
            return path, changes
    raise QuisError("usage", f"settings is of type {type(settings).__name__}", "Pass a dict, a path, or (path, dict).")


def _without_none(settings: Mapping[str, object]) -> dict[str, object]:
    """TOML has no null, so a key whose value is None counts as not given."""
    return {
        key: _without_none(value) if isinstance(value, Mapping) else value
        for key, value in settings.items()
        if value is not None
    }
