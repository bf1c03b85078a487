"""The picture at one moment of a run. It follows from the events on show, and from nothing else."""

from collections.abc import Sequence
from itertools import pairwise

from core.base.markup import Html, tag
from core.base.texts import Language, text
from core.runs.cards import Card
from core.runs.events import Event
from core.runs.picture.boxes import Picture, Trip, box
from core.runs.picture.frame import Frame
from core.runs.spec import NO_MODEL, RunSpec, ToolSpec

MOST_TOOLS = 4  # Any more share one box.
WITHOUT_A_LOOP = ("plain", "solve", "judge")


def picture_of(
    spec: RunSpec,
    shown: Sequence[Event],
    frame: Frame,
    language: Language,
    facts: str = "",
    caption: str = "",
) -> Picture:
    loops = spec.strategy not in WITHOUT_A_LOOP
    tools = tools_on_show(spec, shown)
    trip = trip_of(frame, tools, language, loops=loops)

    def t(key: str, **values: object) -> str:
        return text(key, language, **values)

    def lit(part: str) -> str:
        return trip.kind if part in trip.stops[-1:] else ""

    def part(name: str, *inside: str) -> Html:
        hint = t(f"part_hint.{name}" if loops or name != "prompt" else "part_hint.plain_prompt")
        return box(name, t(f"part.{name}"), tag("span", "hint", hint), *inside, lit=lit(name))

    tool_boxes = [
        box(name, tool.name, tag("span", "hint", tool.description), style="tool", lit=lit(name))
        for name, tool in tools.items()
    ]
    if others := len(spec.tools) - len(tools):
        tool_boxes.append(box("tools", t("picture.more_tools", tools=others), style="tool"))
    toolbox = tag("div", "toolbox many" if len(tool_boxes) > 2 else "toolbox", *tool_boxes)

    if loops:
        scratchpad = part("scratchpad", _scratchpad(shown, grows=bool(lit("scratchpad"))))
        middle = [part("prompt"), part("model"), part("parser"), toolbox, scratchpad]
        paths = [("question", "prompt", "model", "parser", "answer"), ("scratchpad", "prompt")]
        paths += [("parser", name, "scratchpad") for name in tools]
    else:
        middle = [toolbox, part("prompt"), part("model")]
        paths = [("question", name, "prompt") for name in tools] or [("question", "prompt")]
        paths += [("prompt", "model", "answer")]
    markup = tag(
        "div",
        "picture loop" if loops else "picture line",
        part("question"),
        *middle,
        part("answer"),
        tag("div", "needed", facts),
        tag("p", "caption", tag("span", "", t("picture.click")), tag("span", "", caption)),
        role="group",
        aria_label=t("picture.title"),
    )
    return Picture(markup, [wire for path in paths for wire in pairwise(path)], trip)


def help_given(spec: RunSpec, language: Language) -> list[str]:
    """In the style `small`, code steers the model, so the run is not all the model's doing."""
    if spec.prompt.style != "small" or spec.strategy == "plain" or spec.model == NO_MODEL:
        return []
    return [text("picture.helped" if spec.grammar else "picture.reminded", language)]


def tools_on_show(spec: RunSpec, shown: Sequence[Event]) -> dict[str, ToolSpec]:
    """By the name of their box. Of many tools, those used last come first."""
    tools = {f"tool-{number}": tool for number, tool in enumerate(spec.tools)}
    if len(tools) <= MOST_TOOLS:
        return tools
    last_used = {event.tool: at for at, event in enumerate(shown)}
    latest = sorted(tools, key=lambda name: -last_used.get(tools[name].name, -1))
    return {name: tool for name, tool in tools.items() if name in latest[: MOST_TOOLS - 1]}


def trip_of(frame: Frame, tools: dict[str, ToolSpec], language: Language, *, loops: bool) -> Trip:
    """Where the latest card came from, and where it went."""
    cards = [card for card in frame.cards if card.kind not in ("notice", "invented", "verdict")]
    if not cards:
        return Trip("note", stops=("question",))
    card = cards[-1]
    # An Action that is still being written, or that names no tool, has not left the parser.
    tool = tuple(name for name, each in tools.items() if each.name == card.tool)[:1]
    kind = "action" if card.kind == "input" else card.kind
    if loops:
        stops = {
            "thought": ("question" if frame.step == 1 else "scratchpad", "prompt", "model"),
            "action": ("model", "parser", *tool),
            "observation": (*tool, "scratchpad"),
            "correction": ("scratchpad",),
            "unreadable": ("model", "parser"),
            "answer": ("model", "parser", "answer"),
        }
    else:
        stops = {
            "action": ("question", *tool),
            "observation": (*tool, "prompt"),
            "answer": ("prompt", "model", "answer"),
        }
    return Trip(kind, _label(card, language), stops.get(kind, ("model",)))


def _label(card: Card, language: Language) -> str:
    if card.sources:
        return card.sources[0].place(language)
    if card.event and card.event.kind == "action":
        return card.event.text
    return ""


def _scratchpad(shown: Sequence[Event], *, grows: bool) -> Html:
    """A row for each step that has gone back to the model."""
    returned = [event.step for event in shown if event.kind in ("observation", "correction")]
    rows = []
    for step in dict.fromkeys(returned):
        entries = [_entry(event) for event in shown if event.step == step]
        rows.append(tag("span", "row", tag("span", "number", str(step)), *entries))
    return tag("span", "rows grows" if grows else "rows", tag("span", "", *rows))


def _entry(event: Event) -> str:
    if event.kind not in ("thought", "action", "observation", "correction"):
        return ""
    words = event.tool if event.kind == "action" else event.text[:80]
    if event.sources:
        words = event.sources[0].text[:80]
    return tag("span", f"entry icon {event.kind}", words or "")
