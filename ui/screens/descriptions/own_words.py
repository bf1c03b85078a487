"""The exercise in the learner's own words, which a live model scores."""

from collections.abc import Sequence

from core.classroom.student_work import ToolScore
from core.course.current import course
from core.course.samples import NEWS
from core.course.wordings import exercise_sources, neutral_names, worded
from core.experiments.claims import exercise
from core.experiments.claims.exercise import OWN
from core.experiments.results import Results
from core.runs.spec import ToolSpec
from ui.lesson.going_live import button_row, follow_batch, live_buttons
from ui.run.compact import reading_label
from ui.run.handing_in import hand_in_tools
from ui.session.classwork import note_score
from ui.session.visitor import t, visitor
from ui.shell.sidebar import must_hand_in
from ui.widgets.fields import switch, text_field, text_of, write_over
from ui.widgets.html import draw, literal, tag

WAY, EARLIER, WITH_NEWS = "exercise-way", "exercise-earlier", "own-news"  # fields


def write_your_own() -> tuple[Sequence[ToolSpec], Results]:
    """Returns their tools, and the runs that a model has made with them so far."""
    names = neutral_names(_sources())
    tools = tuple(_described(source, name) for source, name in names.items())
    experiment = exercise.own(visitor().language, course(), tools)
    hand_in_tools(tools)
    if not must_hand_in():
        with button_row():
            live_buttons(experiment, OWN, t("exercise.run"), reuse=True)
        follow_batch(experiment)
    batch = visitor().batches.get(experiment)
    results = batch.results() if batch else Results(experiment, {})
    if (score := results.score(OWN)).n:
        note_score(tools, ToolScore(score.correct, score.n, results.models))
    return tools, results


def take_as_own(tools: Sequence[ToolSpec]) -> dict[str, str]:
    """Fills the fields with a student's work, and returns the query of the screen that has them."""
    fields, sources = visitor().fields, tuple(map(course().source_of, tools))
    fields[EARLIER], fields[WITH_NEWS] = sources != exercise_sources(course()), NEWS in sources
    for source, tool in zip(sources, tools, strict=True):
        write_over(f"description-{source}", tool.description)
    return {"screen": "exercise", WAY: OWN}


def _sources() -> Sequence[str]:
    """Before release 0.2, learners described the agent's usual sources. That work still opens."""
    usual, sources = course().names, exercise_sources(course())
    has_news = visitor().fields.get(WITH_NEWS) or text_of(f"description-{NEWS}", "")
    earlier = (*usual, NEWS) if has_news and NEWS in course().edition().sources else usual
    typed = (text_of(f"{part}-{name}", "") for name in earlier for part in ("name", "description"))
    if earlier != sources and any(typed) and switch(t("exercise.earlier"), EARLIER, in_links=False):
        return earlier
    return sources


def _described(source: str, name: str) -> ToolSpec:
    """An empty description is a valid experiment."""
    vague = worded(course(), source, name, ["vague"], visitor().language)
    label = f"{name} {literal(reading_label(source))}"
    description = text_field(label, f"description-{source}", vague.description)
    if (typed := text_of(f"name-{source}", name)) != name:
        draw(tag("p", "aside", t("exercise.earlier_name", name=typed)))
    return vague.changed(description=description)
