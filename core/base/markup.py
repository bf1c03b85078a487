"""Builds HTML in which text stays text, for the pages and the exports alike."""

from html import escape


class Html(str):
    """Markup that `tag` made. Every other string is escaped."""


def tag(name: str, classes: str, /, *children: str, **attributes: str) -> Html:
    inside = "".join(child if isinstance(child, Html) else escape(child) for child in children)
    named = {"class": classes} | {key.replace("_", "-"): v for key, v in attributes.items()}
    written = "".join(f' {key}="{escape(value)}"' for key, value in named.items() if value)
    return Html(f"<{name}{written}>{inside}</{name}>")
