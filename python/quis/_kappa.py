"""Kappa on two lists of labels."""

import enum
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from . import _native
from ._errors import QuisError
from ._inputs import ArrowStream
from ._native import Labels
from ._values import is_instance, is_missing

# numpy's kinds of flags, numbers and text, in which equal bytes mean equal values.
FIXED_WIDTH_KINDS = "biufU"


@dataclass(frozen=True)
class Kappa:
    """Kappa, and the bounds that hold its true value at `level`. `n` counts the pairs that have both labels.

    If there is no kappa, the figures are None and `reason` says why.
    """

    value: float | None
    low: float | None
    high: float | None
    level: float
    n: int
    reason: str | None = None


def kappa(
    a: Iterable[object] | ArrowStream,
    b: Iterable[object] | ArrowStream,
    *,
    weights: Literal["unweighted", "linear", "quadratic"] = "unweighted",
    labels: Iterable[object] | None = None,
    level: float = 0.95,
) -> Kappa:
    """Cohen's kappa between two raters: 0 is chance, and 1 is perfect agreement.

    `a` and `b` are lists, arrays or columns, paired by position. A pair with a missing label is left out. Case does not
    matter, and True, "yes" and "pass" are one label. With `weights`, a near miss counts less than a far one, on the
    scale that `labels` lists in order, or else on the whole numbers from the least label to the greatest.

    The bounds are for one look at independent items. They are no verdict: for that, use `run`.

    >>> import quis
    >>> found = quis.kappa(["pass"] * 25 + ["fail"] * 25, [True] * 20 + [False] * 20 + [True] * 10)
    >>> round(found.value, 2), found.low < 0.4 < found.high
    (0.4, True)
    >>> quis.kappa([1, 1], [1, 1]).reason
    'both sides used one and the same category'
    """
    scale = None if labels is None else [_text(label) for label in _in_order(labels, "labels")]
    estimate, pairs = _native.kappa(_labels(a, "a"), _labels(b, "b"), scale, weights, level)
    found = json.loads(estimate)
    return Kappa(found["value"], found.get("low"), found.get("high"), level, pairs, found.get("reason"))


def _labels(values: Any, name: str) -> Labels:  # noqa: ANN401
    if is_instance(values, "pandas", "Series"):
        # A column that pandas keeps in numpy or as Python's objects may mix types, and pyarrow may not be installed.
        is_arrow = is_instance(values.array, "pandas.arrays", "ArrowExtensionArray")
        values = values if is_arrow else values.to_numpy()
    elif is_instance(values, "polars", "Series"):
        from . import _polars

        values = values.to_list() if _polars.holds_objects(values) else _polars.exportable(values)
    elif is_instance(values, "pyarrow", "Array"):
        # Only a chunked array offers a stream.
        import pyarrow

        values = pyarrow.chunked_array([values])
    if hasattr(values, "__arrow_c_stream__"):
        return Labels.of_stream(name, values.__arrow_c_stream__())
    if is_instance(values, "numpy", "ndarray"):
        is_masked = is_instance(values, "numpy.ma", "MaskedArray")
        if values.ndim == 1 and values.dtype.kind in FIXED_WIDTH_KINDS and not is_masked:
            return Labels.of_bytes(values.tobytes(), values.itemsize, lambda position: str(values[position]))
        values = values.tolist()
    return Labels.of_list(_in_order(values, name), _text)


def _in_order(values: object, name: str) -> list[object]:
    if isinstance(values, str | bytes | Mapping | set | frozenset) or not isinstance(values, Iterable):
        raise QuisError("usage", f"{name} is of type {type(values).__name__}", "Pass a list, an array or a column.")
    return values if type(values) is list else list(values)


def _text(label: object) -> str:
    """The label as the library reads it, which is blank if it is missing."""
    if is_missing(label) or str(label) == "nan":
        return ""
    if isinstance(label, enum.Enum):
        return _text(label.value)
    if isinstance(label, Iterable) and not isinstance(label, str):
        raise QuisError("usage", f"a label is of type {type(label).__name__}", "Give one word or number for each item.")
    return str(label)
