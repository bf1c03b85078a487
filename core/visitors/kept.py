"""A visitor's small values, such as what they typed, as a dict that outlives a restart."""

import json
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any

from core.base.messages import LabError, Message
from core.visitors import store


class Kept(MutableMapping[str, Any]):
    """Each value is anything that JSON can hold, and has a row of its own.

    Setting one therefore never writes over another. Set a list or a dict anew to keep a change in
    it. If the disk fails, the values live on in memory, and `report` is told why.
    """

    def __init__(self, visitor: str, topic: str, report: Callable[[Message | None], None]) -> None:
        self._place = (visitor, topic)
        self._report = report
        self._values: dict[str, str] = {}
        try:
            self._values = store.load_kept(visitor, topic)
        except LabError as error:
            report(error.message)

    def __getitem__(self, name: str) -> Any:
        return json.loads(self._values[name])

    def __setitem__(self, name: str, value: Any) -> None:
        written = json.dumps(value)
        if self._values.get(name) != written:
            self._values.pop(name, None)  # The newest comes last, as it does in the store.
            self._values[name] = written
            self._write(store.save_kept, name, written)

    def __delitem__(self, name: str) -> None:
        del self._values[name]
        self._write(store.delete_kept, name)

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._values))  # A copy, since another tab may set a value meanwhile.

    def __len__(self) -> int:
        return len(self._values)

    def _write(self, change: Callable[..., None], *arguments: str) -> None:
        try:
            change(*self._place, *arguments)
            self._report(None)
        except LabError as error:
            self._report(error.message)
