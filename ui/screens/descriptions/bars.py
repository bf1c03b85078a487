"""The exercise's result: for each question, a bar for the model's chance of the right tool."""

from core.course.current import course
from core.experiments.results import Results
from core.runs.probabilities import chance_of_tool
from core.runs.run import Run
from ui.lesson.grid import cell_button, draw_clickable
from ui.run.compact import reading_label, what_was_read
from ui.session.visitor import t
from ui.widgets.charts import bar, percent, table
from ui.widgets.html import Html, draw, tag


def draw_bars(results: Results, condition: str, tools: int) -> None:
    """A question that has no run yet keeps its row, so that the bars fill in one by one."""
    experiment, column = results.experiment, results.column(condition)
    chances = {
        question: _chance_of_right(cell.runs[0], experiment.wanted(question))
        for question, cell in column.items()
    }
    has_only_picks = bool(chances) and all(chance is None for chance in chances.values())
    rows, above = [], ""
    for question in experiment.questions:
        wanted, chance = experiment.wanted(question), chances.get(question)
        outcome = column[question].verdict.outcome if question in column else "waiting"
        words = tag("span", "question", experiment.wording(question))
        rows.append(
            (
                tag("span", "repeated" if wanted == above else "", reading_label(wanted)),
                tag("div", "on-a-bar", bar(chance or 0, f"is-{outcome}"), words),
                "" if chance is None else percent(chance),
                _pick(results, condition, question) if question in column else "",
            )
        )
        above = wanted
    about = t("exercise.only_picks" if has_only_picks else "exercise.bar")
    markup = table("exercise", (t("exercise.wanted"), about, "", t("exercise.picked")), rows)
    draw(_score_line(results, condition, tools))
    draw_clickable(results, markup, "exercise")


def _score_line(results: Results, condition: str, tools: int) -> Html:
    score = results.score(condition)
    if not score.n:
        return tag("p", "score", t("exercise.no_score"), role="status")
    count = t("exercise.score", correct=score.correct, n=score.n)
    chance = tag("span", "aside", t("descriptions.chance", n=round(score.n / tools)))
    return tag("p", "score", count, " ", chance, role="status")


def _chance_of_right(run: Run, wanted: str) -> float | None:
    right = next((tool.name for tool in run.spec.tools if course().source_of(tool) == wanted), "")
    return chance_of_tool(run, right)


def _pick(results: Results, condition: str, question: str) -> Html:
    """A miss names the tool that took the question. The button opens the run."""
    verdict = results.cells[condition, question].verdict
    words = "" if verdict.outcome == "right" else what_was_read(verdict)
    return cell_button(results, condition, question, words)
