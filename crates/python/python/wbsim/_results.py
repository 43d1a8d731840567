"""What the functions return, where a plain dict or list would not do."""

from typing import Any

Columns = dict[str, list[Any]]


class ResultWarning(UserWarning):
    """What the command would print as a warning."""


class Report(dict[str, Any]):
    """The result of a run, with the keys of the JSON report."""

    _packet_log: Columns | None = None
    _request_log: Columns | None = None

    @property
    def packet_log(self) -> Columns:
        """Every packet's times as columns, in the order of leaving."""
        if self._packet_log is None:
            raise AttributeError("this run kept no packet log; give it packet_log=True")
        return self._packet_log

    @property
    def request_log(self) -> Columns:
        """Every request's times as columns, in the order in which they were done."""
        if self._request_log is None:
            raise AttributeError("this run kept no request log; give it request_log=True")
        return self._request_log


class Points(list[dict[str, Any]]):
    """The points of a sweep. Each maps the varied paths and the metrics to their values."""

    def __init__(self, points: Any = (), heading: dict[str, Any] | None = None) -> None:
        super().__init__(points)
        self._heading = heading or {}

    def to_dict(self) -> dict[str, Any]:
        """The whole result, as `wbsim sweep --format json` prints it."""
        return {**self._heading, "points": list(self)}
