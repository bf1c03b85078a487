"""Compiled packages that a computer may lack. Without one, only its own feature is off."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from core.base.messages import LabError


class MissingPartError(LabError):
    """A package has no wheel for this computer, or has one that will not load."""


@contextmanager
def needs(module: str) -> Iterator[None]:
    """Put it around imports alone. `without_MODULE` in optional.toml says what to install."""
    try:
        yield
    except (ImportError, OSError) as error:  # ctypes raises OSError for a library it cannot load.
        raise MissingPartError(f"without_{module}") from error


def lacking(module: str) -> MissingPartError | None:
    """For a feature that has something to fall back on, and for a check of the set-up."""
    try:
        with needs(module):
            import_module(module)
    except MissingPartError as error:
        return error
    return None
