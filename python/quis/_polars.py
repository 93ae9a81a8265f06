"""The two kinds of Polars column that do not survive an Arrow stream as they are.

It is imported only once a caller has passed something of Polars.
"""

from typing import Any

import polars as pl


def holds_objects(column: pl.Series) -> bool:
    """Polars exports a column of Python objects as their addresses."""
    return column.dtype.is_object()


def exportable(column: pl.Series) -> pl.Series:
    """Polars exports a column of nothing but None with a buffer that Arrow forbids, so it is made one of missing text."""
    return column.cast(_typed(column.dtype))


def _typed(kind: Any) -> Any:  # noqa: ANN401
    match kind:
        case pl.List():
            return pl.List(_typed(kind.inner))
        case pl.Array():
            return pl.Array(_typed(kind.inner), kind.size)
        case pl.Struct():
            return pl.Struct({field.name: _typed(field.dtype) for field in kind.fields})
    return pl.String if kind == pl.Null else kind
