"""Tool descriptions: what the model saw, which tool it chose, and how sure it was."""

from collections import Counter
from collections.abc import Sequence

from core.course.current import course
from core.course.samples import source_of
from core.experiments.claims.descriptions import is_hard
from core.experiments.results import Results
from core.runs.probabilities import tool_chances
from core.runs.run import Run
from core.runs.spec import ToolSpec
from ui.lesson.grid import cell_button, draw_clickable
from ui.run.compact import reading_label, what_was_read
from ui.session.visitor import t
from ui.widgets.charts import bar, chance_bars, percent, table
from ui.widgets.html import Html, draw, tag


def tool_lines(tools: Sequence[ToolSpec]) -> str:
    return "\n".join(f"{tool.name}: {tool.description}" for tool in tools)


def text_seen(run: Run) -> Html:
    """The `{tools}` slot, cut out of the request that was really sent."""
    call = run.calls[0]
    slot = next((span for span in call.slots if span.slot == "tools"), None)
    if not (slot and call.request):
        return tag("p", "")
    seen = call.request["messages"][slot.message]["content"][slot.start : slot.end]
    behind = ", ".join(f"{tool.name} → {reading_label(source_of(tool))}" for tool in run.spec.tools)
    return tag(
        "div",
        "",
        tag("h2", "over", t("choice.seen")),
        tag("pre", "raw seen", seen),
        tag("p", "aside", t("choice.behind", tools=behind)),
    )


def chances(run: Run) -> dict[tuple[str, ...], float]:
    tokens = run.calls[-1].tokens if run.calls else ()
    return tool_chances(tokens, [tool.name for tool in run.spec.tools])


def chance_chart(run: Run, wanted: str) -> Html:
    if not (found := chances(run)):
        return tag("p", "aside", t("choice.no_probabilities"))
    right = {(tool.name,) for tool in run.spec.tools if source_of(tool) == wanted}
    named = {name for names in found for name in names}
    groups: list[tuple[str, ...]] = [
        (tool.name,) for tool in run.spec.tools if tool.name not in named or (tool.name,) in found
    ]
    groups += [names for names in found if len(names) > 1]
    rows = [
        (
            tag("code", "", " / ".join(names)),
            found.get(names, 0),
            "is-right" if names in right else "is-wrong",
        )
        for names in groups
    ]
    other = (t("choice.other"), max(1 - sum(found.values()), 0), "rest")
    chart = chance_bars((t("choice.tool"), t("choice.chance")), [*rows, other])
    return tag("div", "", chart, tag("p", "aside", t("choice.how")))


def wanted_against_chosen(results: Results, condition: str) -> Html:
    column = results.column(condition)
    counts = Counter(
        (results.experiment.wanted(question), cell.verdict.read)
        for question, cell in column.items()
    )
    offered = {source_of(tool) for cell in column.values() for tool in cell.runs[0].spec.tools}
    sources = [source for source in course().edition().sources if source in offered]
    chosen = [*sources, ""] if any(not read for _, read in counts) else sources
    rows = [
        (
            t("choice.wanted", source=reading_label(wanted)),
            *(
                tag("span", _shade(wanted, read, counts[wanted, read]), str(counts[wanted, read]))
                for read in chosen
            ),
        )
        for wanted in sources
    ]
    titles = (t("choice.chosen", source=reading_label(read)) for read in chosen)
    return table("confusion", (t("choice.questions", n=len(column)), *titles), rows)


def draw_choices(results: Results, condition: str, key: str) -> None:
    """A line for each question. Its button opens the run."""
    rows = []
    for question, (runs, verdict) in results.column(condition).items():
        wanted, found = results.experiment.wanted(question), chances(runs[0])
        right = [(tool.name,) for tool in runs[0].spec.tools if source_of(tool) == wanted]
        share = found.get(right[0], 0)
        hard = tag("span", "hard", t("choice.hard")) if is_hard(question) else ""
        rows.append(
            (
                tag("span", "", results.experiment.wording(question), " ", hard),
                bar(share, "is-right") if found else "",
                percent(share) if found else "",
                cell_button(results, condition, question, what_was_read(verdict)),
            )
        )
    titles = (t("grid.question"), t("choice.chance_of_right"), "", t("choice.first_action"))
    draw_clickable(results, table("bars choices", titles, rows), f"choices-{key}")
    draw(tag("p", "aside", t("choice.about_hard"), " ", t("choice.how")))


def _shade(wanted: str, read: str, count: int) -> str:
    return "cell" if not count else "cell is-right" if read == wanted else "cell is-wrong"
