"""The class's predictions, counted as they come in. Who guessed what is never shown."""

from core.classroom.room import Room
from core.experiments.summary import label
from ui.session.visitor import t, visitor
from ui.widgets.charts import bar, table
from ui.widgets.html import Html, draw, tag
from ui.widgets.polling import keep_drawing

POLL_SECONDS = 1.5


def follow_tally(room: Room, lesson: str | None = None) -> None:
    """Of one lesson, or of all that have a guess."""

    def look() -> Html:
        lessons = [lesson] if lesson else list(room.votes)
        tallies = [_tally(room, name) for name in lessons if room.tally(name)]
        return tag("div", "tally", *tallies or [tag("p", "", t("teach.no_guesses"))])

    keep_drawing(look(), look, draw, moving=True, poll_seconds=POLL_SECONDS)


def _tally(room: Room, lesson: str) -> Html:
    counts, switch = room.tally(lesson), lesson.removeprefix("fault-")
    is_switch = switch != lesson
    title = label(switch, visitor().language) if is_switch else t(f"{lesson}.predict")
    rows = [
        (t(f"{'harm' if is_switch else 'guess'}.{choice}"), bar(n / counts.total()), str(n))
        for choice, n in counts.most_common()
    ]
    return table("bars", (title, "", t("teach.guesses")), rows)
