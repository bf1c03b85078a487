"""Small values, such as what a visitor typed, as a dict that outlives a restart."""

import json
from collections.abc import Iterator, MutableMapping
from typing import Any

from core.visitors import store
from core.visitors.saver import Saver


class Kept(MutableMapping[str, Any]):
    """Each value is anything that JSON can hold, and has a row of its own.

    Setting one therefore never writes over another. Set a list or a dict anew to keep a change in
    it. If the disk fails, the values live on in memory until `saver` can write them.
    """

    def __init__(self, visitor: str, topic: str, saver: Saver) -> None:
        self._place, self._saver = (visitor, topic), saver
        self._values: dict[str, str] = {}
        saver.save(self._place, self._load)

    def __getitem__(self, name: str) -> Any:
        return json.loads(self._values[name])

    def __setitem__(self, name: str, value: Any) -> None:
        written = json.dumps(value)
        if self._values.get(name) != written:
            self._values.pop(name, None)  # The newest comes last, as it does in the store.
            self._values[name] = written
            self._save(name)

    def __delitem__(self, name: str) -> None:
        del self._values[name]
        self._save(name)

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._values))  # A copy, since another tab may set a value meanwhile.

    def __len__(self) -> int:
        return len(self._values)

    def _load(self) -> None:
        self._values = store.load_kept(*self._place) | self._values

    def _save(self, name: str) -> None:
        row = (*self._place, name)
        self._saver.save(row, lambda: store.save_kept(*row, self._values.get(name)))
