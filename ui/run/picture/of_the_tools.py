"""The picture's tools from close up: a name and a description are all that reaches the model."""

from collections.abc import Sequence
from functools import partial

from core.runs.picture.boxes import Picture, box
from core.runs.picture.inside import tool_label
from core.runs.spec import ToolSpec
from ui.run.picture.canvas import draw_picture
from ui.session.visitor import t
from ui.widgets.dialogs import open_dialog
from ui.widgets.html import draw, tag


def draw_what_the_model_sees(title: str, tools: Sequence[ToolSpec], key: str) -> None:
    names = [f"tool-{number}" for number in range(len(tools))]
    drawers = [
        tag(
            "div",
            "drawer",
            tag("span", "contents icon", tool.document.file if tool.document else ""),
            box(name, tool.name, tag("span", "hint", tool.description), style="tool"),
        )
        for name, tool in zip(names, tools, strict=True)
    ]
    markup = tag(
        "div",
        "picture close-up",
        tag("b", "name", title),
        tag("div", "toolbox", *drawers),
        box("model", t("part.model")),
        tag("p", "caption", tag("span", "contents icon", t("picture.unseen"))),
        role="group",
        aria_label=title,
    )
    picture = Picture(markup, [(name, "model") for name in names])
    draw_picture(picture, key, lambda _: open_dialog(title, partial(_draw_labels, tools)))


def _draw_labels(tools: Sequence[ToolSpec]) -> None:
    draw(tag("p", "", t("part_role.tools")))
    for tool in tools:
        draw(tool_label(tool))
