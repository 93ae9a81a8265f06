"""Two plain columns, a reviewer's and a person's, as the sheet that they would make."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ._errors import QuisError
from ._values import is_instance, is_missing

REVIEWER, PERSON = "judge", "human"

# What no label has, and the name of a file, a folder, a glob or a template does.
PATH_MARKS = re.compile(r"\.[a-z]{2,7}$|/$|[*?]\W|\{\w+\}")


def ratings_in(data: object) -> list[object] | None:
    """The values of `data` if it is one column of ratings, and not a table or a list of inputs."""
    is_column = any(
        is_instance(data, library, kind)
        for library, kinds in [("pandas", ["Series"]), ("polars", ["Series"]), ("pyarrow", ["Array", "ChunkedArray"])]
        for kind in kinds
    )
    if not is_column and not isinstance(data, list | tuple) and not is_instance(data, "numpy", "ndarray"):
        return None
    column: Any = data
    if not is_column and len(column) > 0 and isinstance(column[0], Mapping):
        return None
    values = column.to_pylist() if hasattr(column, "to_pylist") else list(column)
    given = [value for value in values if not is_missing(value)]
    if not given or not all(map(_is_scalar, given)):
        return None
    words = {value for value in given if isinstance(value, str)}
    has_path = not is_column and any(PATH_MARKS.search(word) or _exists(word) for word in words)
    return None if has_path else values


def sheet(reviews: object, labels: object) -> list[dict[str, object]] | None:
    """A row for each position of two columns. None unless both are columns."""
    said, truth = ratings_in(reviews), ratings_in(labels)
    if said is None or truth is None:
        return None
    if len(said) != len(truth):
        message = f"the reviewer's column has {len(said)} ratings, and the person's has {len(truth)}"
        raise QuisError("usage", message, "Give both a value for each item, with None where there is no rating.")
    indexes = [getattr(column, "index", None) for column in (reviews, labels)]
    if all(is_instance(index, "pandas", "Index") for index in indexes) and not _are_equal(*indexes):
        raise QuisError("usage", "the two columns have different indexes", "Align them, or take both from one frame.")
    pairs = enumerate(zip(said, truth, strict=True))
    return [{"item": item, REVIEWER: review, PERSON: label} for item, (review, label) in pairs]


def _exists(word: str) -> bool:
    try:
        return bool(word) and Path(word).exists()
    except (OSError, ValueError):
        return False


def _are_equal(one: Any, other: Any) -> bool:  # noqa: ANN401
    return bool(one.equals(other))


def _is_scalar(value: object) -> bool:
    is_input = isinstance(value, os.PathLike | Iterable) or hasattr(value, "__arrow_c_stream__")
    return isinstance(value, str) or not is_input
