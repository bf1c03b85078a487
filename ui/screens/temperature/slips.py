"""Temperature: a small chance of a slip at each token, and how it adds up over a reply."""

from collections.abc import Sequence

from core.runs.probabilities import SLIP, chance_of_any, chance_of_slip
from core.runs.run import Token
from ui.session.visitor import t
from ui.widgets.charts import bar, percent, table
from ui.widgets.html import Html, tag


def slips_chart(tokens: Sequence[Token], temperature: float) -> Html:
    chances = [chance_of_slip(token, temperature) for token in tokens]
    totals = {
        t("temperature.one_token"): sum(chances) / len(chances),
        t("temperature.whole_reply", n=len(tokens)): chance_of_any(chances),
    }
    rows = [
        (name, bar(share, "is-wrong"), _figure(share, temperature))
        for name, share in totals.items()
    ]
    return tag(
        "div",
        "",
        tag("h2", "over", t("temperature.slips")),
        _reply(tokens, chances),
        table("bars totals", (), rows),
        tag("p", "aside", t("temperature.slip_is", share=f"{SLIP:.1%}")),
    )


def _reply(tokens: Sequence[Token], chances: Sequence[float]) -> Html:
    """Each token is a box, filled from the bottom as far as its chance of a slip."""
    lines: list[list[Html]] = [[]]
    for token, chance in zip(tokens, chances, strict=True):
        if "\n" in token.text and lines[-1]:
            lines.append([])
        if words := token.text.replace("\n", ""):
            filled = f"--chance:{chance:.1%}"
            lines[-1].append(tag("code", "token", words, style=filled, title=percent(chance)))
    return tag("div", "tokens", *(tag("div", "", *line) for line in lines), tabindex="0")


def _figure(share: float, temperature: float) -> str:
    """Above 1, the tokens that the server left out would add to it."""
    if temperature <= 1:
        return percent(share)
    return t("temperature.at_least", share=f"{min(int(share * 100), 99)}%")
