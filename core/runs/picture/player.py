"""The picture without a server: every moment is drawn beforehand, and player.js turns the pages."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256

from core.base.markup import Html, tag
from core.base.texts import Language, text
from core.runs.cards import cards_of
from core.runs.picture.boxes import FILES, SCRIPT
from core.runs.picture.cards import cards_html
from core.runs.picture.frame import Frame
from core.runs.picture.inside import (
    READ_BY_THE_PARSER,
    call_of,
    prompt_html,
    raw_reply,
    scratchpad_length,
    tool_label,
)
from core.runs.picture.of_a_run import help_given, picture_of
from core.runs.run import Run

PARTS = ("question", "prompt", "model", "parser", "tools", "scratchpad", "answer")
CONTROLS = ("back", "play", "pause", "replay", "next")
ROWS_IN_VIEW = 8  # The scratchpad's box shows its last few steps, so no more are drawn.
# Nothing is fetched, and no script runs but ours.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; script-src 'sha256-{hash}'"
PAGE = """<!doctype html><html lang="{language}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">{policy}{title}
<style>{styles}</style>{main}<script type="module">{script}</script></html>
"""


def one_file(title: str, sections: Sequence[Html], language: Language) -> str:
    styles, script = _styles_and_script()
    policy = POLICY.format(hash=b64encode(sha256(script.encode()).digest()).decode())
    return PAGE.format(
        language=language,
        policy=f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        title=tag("title", "", title),
        styles=styles,
        main=tag("main", "lab", *sections),
        script=script,
    )


def player_of(run: Run, language: Language, *, plays: bool) -> Html:
    label = tag("b", "", text("trace.question", language))
    buttons = (
        tag("button", f"icon {name}", text(f"control.{name}", language), name=name)
        for name in CONTROLS
    )
    # Each line is here once. The script shows those of the moment, and copies them into dialogs.
    lines = (
        tag(
            "div",
            "line by-parser" if event.kind in READ_BY_THE_PARSER else "line",
            cards_html(cards_of(event), language),
            data_step=str(event.step),
            data_kind=event.kind,
            data_tool=event.tool or "",
            hidden="hidden",
        )
        for event in run.events
    )
    ending = run.reason.say(language) if run.ending else text("file.still_running", language)
    close = tag("button", "", text("file.close", language), name="close")
    return tag(
        "div",
        "player",
        tag("p", "question", label, " ", run.spec.question),
        tag("div", "stage"),
        tag("div", "controls", *buttons, tag("p", "narration", aria_live="polite")),
        tag("div", "lines", *lines),
        tag("p", "ending alert note", ending, hidden="hidden") if run.answer is None else "",
        tag("dialog", "", tag("div", "inside"), close),
        *_moments(run, language),
        *_insides(run, language),
        data_plays="yes" if plays else "",
    )


def _moments(run: Run, language: Language) -> Iterator[Html]:
    """One before the first line, and one after each."""
    about = (run.spec.model.name, str(run.started.date()), *help_given(run.spec, language))
    caption = " · ".join(filter(None, about))
    for count in range(len(run.events) + 1):
        step = run.events[count - 1].step if count else 1
        shown = [line for line in run.events[:count] if line.step > step - ROWS_IN_VIEW]
        cards = cards_of(*(line for line in shown if line.step == step))
        frame = Frame(step, tuple(cards), waiting=False)
        picture = picture_of(run.spec, shown, frame, language, caption=caption)
        number = tag("b", "", text("trace.step", language, step=step))
        yield tag(
            "template",
            "moment",
            picture.markup,
            tag("span", "", number, " ", frame.narration(run, language)),
            data_step=str(step),
            data_wires=json.dumps(picture.wires),
            data_trip=json.dumps(picture.trip._asdict()),
        )


def _insides(run: Run, language: Language) -> Iterator[Html]:
    """What a click on a part shows: its role, then what it always holds or held at that step."""

    def inside(part: str, *content: Html, **when: str) -> Html:
        return tag("template", "", *content, data_inside=part, **when)

    for part in PARTS:
        name, role = (text(f"{table}.{part}", language) for table in ("part", "part_role"))
        yield inside(part, tag("h2", "", name), tag("p", "", role))
    yield inside("question", tag("pre", "raw", run.spec.question))
    for number, tool in enumerate(run.spec.tools):
        yield inside("tools", tool_label(tool), data_box=f"tool-{number}", data_tool=tool.name)
    for step in sorted({call.step for call in run.calls}):
        if call := call_of(run, step):
            before = call_of(run, step - 1)
            prompt = prompt_html(call, scratchpad_length(before) if before else 0)
            yield inside("prompt", prompt, data_step=str(step))
            yield inside("model", tag("pre", "raw", raw_reply(call)), data_step=str(step))


@cache
def _styles_and_script() -> tuple[str, str]:
    font = b64encode((FILES / "icons.woff2").read_bytes()).decode()
    source = f"url(data:font/woff2;base64,{font})"
    names = ("cards.css", "picture.css", "player.css", "player.js")
    *sheets, player = ((FILES / name).read_text(encoding="utf-8") for name in names)
    icons = f'@font-face {{ font-family: "Material Symbols Rounded"; src: {source}; }}'
    return "".join([icons, *sheets]), SCRIPT + player
