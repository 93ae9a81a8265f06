"""The arguments that every function on ratings shares."""

import datetime
import os
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias, TypedDict

from ._errors import QuisError
from ._sources import Known, sources
from ._values import to_json


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


Path: TypeAlias = str | os.PathLike[str]
Rows: TypeAlias = Path | ArrowStream | Iterable[Mapping[Any, Any]]
Data: TypeAlias = Rows | Iterable[Rows]
Settings: TypeAlias = Path | Mapping[str, Any] | tuple[Path, Mapping[str, Any]]


class Inputs(TypedDict, total=False):
    """The keyword arguments that every function on ratings takes.

    Each input is a path, a list of dicts, anything that offers an Arrow stream, or a list of those. It takes the place
    of the input that the settings name.

    evals: what reviewers said.
    gold: what people said.
    ratings: rows of both sides, split by `source`.
    items: facts about items, such as their content.
    settings: a dict with the keys of quis.toml, the path of such a file, or `(path, dict)` to change some of its keys.
    state: the folder that keeps history, the baseline and the draws.
    """

    evals: Data | None
    gold: Data | None
    ratings: Data | None
    items: Data | None
    settings: Settings | None
    state: Path | None


class Call:
    """The inputs and the settings of one call, in the form that `_native` reads.

    `changes` are the settings that the function has arguments of its own for. None leaves one as it is.
    """

    def __init__(self, inputs: Inputs, slice_field: str | None = None, **changes: object) -> None:
        for unknown in sorted(inputs.keys() - Inputs.__annotations__.keys()):
            raise TypeError(f"unexpected keyword argument {unknown!r}. A setting goes in settings={{...}}.")
        self.settings_file, given = _split(inputs.get("settings"))
        layers = [given, {"state": inputs.get("state"), **changes}]
        try:
            self.changes = to_json([change for layer in layers for change in _without_none(layer).items()])
        except (TypeError, ValueError) as cause:
            raise QuisError("settings", f"settings: {cause}", "Use text, numbers, lists and dicts.") from None
        self.slice_field = slice_field
        self.now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

        known: Known = {}
        self.evals = sources(inputs.get("evals"), "evals", known)
        self.gold = sources(inputs.get("gold"), "gold", known)
        self.ratings = sources(inputs.get("ratings"), "ratings", known)
        self.items = sources(inputs.get("items"), "items", known)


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
