"""Paths, data frames and lists of dicts, as inputs that the library reads."""

import codecs
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from ._columns import ratings_in
from ._errors import QuisError
from ._native import Source
from ._values import is_instance, to_json

# The inputs of each object, by its id. The object is kept, so that no other can be given that id.
Known: TypeAlias = dict[int, tuple[object, list[Source]]]

WHAT_IS_READ = "Pass a path, a data frame, a list of dicts, or a list of those. Collect a lazy frame first."

# What pandas raises if pyarrow is not installed, or a column mixes types, such as 7 and "n/a".
NO_ARROW_FORM = (ImportError, NotImplementedError, OverflowError, TypeError, ValueError)


def sources(data: object, role: str, known: Known) -> list[Source]:
    """The inputs in `data`. `known` has those of earlier objects, so that one given for both sides is read once."""
    if data is None:
        return []
    if id(data) not in known:
        known[id(data)] = data, _convert(data, role, known)
    return known[id(data)][1]


def _convert(data: object, role: str, known: Known) -> list[Source]:
    if isinstance(data, str | os.PathLike):
        return [Source.of_path(data)]
    if not isinstance(data, list | tuple) and ratings_in(data) is not None:
        fix = "Pass the reviewer's column and the person's together, or a data frame that has ids too."
        raise QuisError("usage", f"{role} is one column, which does not say what was rated", fix)
    if hasattr(data, "__arrow_c_stream__"):
        return [_of_frame(data, f"<{role}>")]
    if isinstance(data, Mapping | bytes) or not isinstance(data, Iterable):
        raise QuisError("usage", f"{role} is of type {type(data).__name__}, which holds no rows", WHAT_IS_READ)
    parts = list(data)
    if not parts or isinstance(parts[0], Mapping):
        return [_of_rows(parts, f"<{role}>")]
    return [source for number, part in enumerate(parts, 1) for source in sources(part, f"{role} {number}", known)]


def _of_frame(frame: Any, name: str) -> Source:  # noqa: ANN401
    if is_instance(frame, "pandas", "DataFrame"):
        return _of_pandas(frame, name)
    if is_instance(frame, "polars", "DataFrame"):
        from . import _polars

        if any(map(_polars.holds_objects, frame)):
            return _of_rows(frame.iter_rows(named=True), name)
        frame = type(frame)([_polars.exportable(column) for column in frame])
    return Source.of_stream(name, frame.__arrow_c_stream__())


def _of_pandas(frame: Any, name: str) -> Source:  # noqa: ANN401
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise QuisError("unreadable_input", f"{name}: two columns are called {repeated!r}", "Drop or rename one.")
    # An index with a name is a column like any other. Arrow would leave it out if it counts 0, 1, 2.
    levels = [level for level in frame.index.names if level is not None and level not in frame.columns]
    frame = frame.reset_index(levels).reset_index(drop=True)
    try:
        stream = frame.__arrow_c_stream__()
    except NO_ARROW_FORM:
        columns = [str(column) for column in frame.columns]
        return _of_rows((dict(zip(columns, row, strict=True)) for row in frame.itertuples(index=False)), name)
    return Source.of_stream(name, stream)


def _of_rows(rows: Iterable[object], name: str) -> Source:
    # The extension and the byte order mark keep the settings `format` and `encoding`, which are for files, from applying.
    name += ".jsonl"
    lines = []
    for number, row in enumerate(rows, 1):
        try:
            if not isinstance(row, dict | Mapping):
                raise TypeError(f"the row is of type {type(row).__name__}, and not a dict")
            lines.append(to_json(row))
        except (TypeError, ValueError, RecursionError) as cause:
            fix = "Make each row a dict of text, numbers, times, lists and dicts."
            raise QuisError("unreadable_input", f"{name}, line {number}: {cause}", fix, name, number) from None
    return Source.of_bytes(name, codecs.BOM_UTF8 + "\n".join([*lines, ""]).encode())
