"""Boxes and the wires between them. picture.css places the boxes, and picture.js lays the wires."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from core.base.markup import Html, tag

FILES = Path(__file__).parent
SCRIPT = (FILES / "picture.js").read_text(encoding="utf-8")


class Trip(NamedTuple):
    """Something that travels from box to box."""

    kind: str = ""  # of card, which gives it its colour
    label: str = ""
    stops: tuple[str, ...] = ()


class Picture(NamedTuple):
    markup: Html
    wires: Sequence[tuple[str, str]]
    trip: Trip = Trip()


def box(part: str, name: str, *inside: str, style: str = "", lit: str = "") -> Html:
    """`lit` is the kind of card that this part is busy with."""
    return tag(
        "button",
        f"part {style or part}-part {lit}",
        tag("b", "icon", name),
        *inside,
        type="button",
        data_part=part,
        aria_current="step" if lit else "",
    )
