"""From Python's values to a config of the library."""

import csv
import json
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from ._native import Config, InputError

File = str | os.PathLike[str]
ConfigSource = File | Mapping[str, Any]


class Table(Protocol):
    """Named columns, such as a dict of lists or a pandas DataFrame."""

    def items(self) -> Iterable[tuple[Any, Iterable[Any]]]: ...


def to_json(value: object) -> str:
    """JSON, also of NumPy's numbers and arrays, paths, ranges and any mapping."""

    def plain(other: Any) -> object:
        if hasattr(other, "tolist"):
            return other.tolist()
        if isinstance(other, os.PathLike):
            return os.fspath(other)
        if isinstance(other, Mapping):
            return dict(other)
        if isinstance(other, range):
            return list(other)
        raise TypeError(f"found {other!r}, expected a number, text, a list or a mapping")

    return json.dumps(value, default=plain)


class Source:
    """A config with its overrides. Columns go through a temporary file, to be read exactly as a log is."""

    def __init__(self, config: Config, temporary: Mapping[str, str]) -> None:
        self.config = config
        self._temporary = temporary

    def reworded(self, message: str) -> str:
        """The message with the argument in place of its file, and rows, from 0, in place of lines."""
        for path, argument in self._temporary.items():
            if path in message:
                message = message.replace(f"{path}, line 1:", f"{path}:").replace(path, argument)
                message = re.sub(r"\bline (\d+)", lambda line: f"row {int(line[1]) - 2}", message)
        return _without_line_of_dict(message)

    def result(self, text: str) -> dict[str, Any]:
        """The result of JSON text, without the name of a file that is about to go."""
        result: dict[str, Any] = json.loads(text)
        for argument in self._temporary.values():
            result["config"]["workload"].pop(argument, None)
        for point in result.get("points", ()):
            if point.get("error"):
                point["error"] = self.reworded(point["error"])
        return result


@contextmanager
def opened(
    config: ConfigSource,
    settings: Mapping[str, Any] | None,
    requests: File | Table | None,
    trace: File | Table | None,
) -> Iterator[Source]:
    """The config of a call, for as long as the call lasts."""
    if requests is not None and trace is not None:
        raise InputError("found both requests and trace, expected at most one workload")
    try:
        native = Config.from_json(to_json(config)) if isinstance(config, Mapping) else Config.open(config)
    except InputError as error:
        error.args = (_without_line_of_dict(str(error)),)
        raise
    workloads = [("requests", requests, native.use_requests), ("trace", trace, native.use_trace)]
    temporary: dict[str, str] = {}
    source = Source(native, temporary)
    with _folder_if(any(hasattr(workload, "items") for workload in (requests, trace))) as folder:
        for argument, workload, use in workloads:
            if isinstance(workload, str | os.PathLike):
                use(workload)
            elif workload is not None:
                if folder is None:
                    raise TypeError(f"{argument}: found a {type(workload).__name__}, expected a path or named columns")
                path = folder / f"{argument}.csv"
                _write(argument, workload, path)
                temporary[str(path)] = argument
                use(path)
                native.set("workload.encoding", "null")
        for key, value in (settings or {}).items():
            native.set(key, to_json(value))
        try:
            yield source
        except InputError as error:
            error.args = (source.reworded(str(error)),)
            raise


def _without_line_of_dict(message: str) -> str:
    """The library reads a dict as one line of JSON."""
    return re.sub(r"^config, line 1:", "config:", message)


@contextmanager
def _folder_if(is_needed: bool) -> Iterator[Path | None]:
    if is_needed:
        with tempfile.TemporaryDirectory(prefix="wbsim-") as folder:
            yield Path(folder).resolve()
    else:
        yield None


def _write(argument: str, table: Table, path: Path) -> None:
    columns = {str(name): [_cell(value) for value in values] for name, values in table.items()}
    if len({len(cells) for cells in columns.values()}) > 1:
        lengths = ", ".join(f"{len(cells)} in `{name}`" for name, cells in columns.items())
        raise InputError(f"{argument}: found {lengths}, expected columns of one length")
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    text = str(value)
    is_missing = text in ("None", "nan", "<NA>", "NaT")
    # A column of whole numbers turns into floats in pandas as soon as it has a gap.
    return "" if is_missing else text.removesuffix(".0")
