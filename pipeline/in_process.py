"""Handing a live object to a Beam step that runs in this process."""

from typing import Any, Generic, TypeVar
from uuid import uuid4
from weakref import WeakValueDictionary

T = TypeVar("T")

_objects: WeakValueDictionary[str, Any] = WeakValueDictionary()


class InProcess(Generic[T]):
    """Beam pickles every step, even to run it here. This pickles as a key to the object."""

    def __init__(self, value: T) -> None:
        self._key = uuid4().hex
        _objects[self._key] = value

    def get(self) -> T:
        value: T = _objects[self._key]
        return value
