"""Python's values as JSON, with those of numpy and pandas among them."""

import datetime
import decimal
import enum
import json
import os
import sys
import uuid
from collections.abc import Mapping
from typing import Any


def is_instance(value: object, library: str, kind: str) -> bool:
    """Whether `value` is a `library.kind`. It imports nothing, since a library that made a value is loaded already."""
    return isinstance(value, getattr(sys.modules.get(library), kind, ()))


def is_missing(value: object) -> bool:
    """Whether `value` is None, or what pandas has in its place."""
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def plain(value: Any) -> object:  # noqa: ANN401
    """What a value that JSON lacks is written as."""
    if is_missing(value):
        return None
    if is_instance(value, "numpy", "datetime64"):
        # In nanoseconds, `item` would give a bare number.
        return value.astype("datetime64[us]").item()
    if is_instance(value, "numpy", "floating"):
        # The text of a 32-bit 0.1 is 0.1, and not 0.10000000149.
        return float(str(value))
    if is_instance(value, "numpy", "generic") or is_instance(value, "numpy", "ndarray"):
        return value.tolist()
    match value:
        case datetime.date() | datetime.time():
            return value.isoformat()
        case datetime.timedelta():
            return value.total_seconds()
        case decimal.Decimal():
            return int(value) if value.is_finite() and value == int(value) else float(value)
        case enum.Enum():
            return value.value
        case uuid.UUID():
            return str(value)
        case os.PathLike() | bytes():
            return os.fsdecode(value)
        case Mapping():
            return dict(value)
    raise TypeError(f"a value of type {type(value).__name__} cannot be read")


to_json = json.JSONEncoder(default=plain, separators=(",", ":")).encode
