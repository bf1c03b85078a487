"""`rag-lab ask` runs the agent on one question."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import click

from core.base.texts import Language, language_of
from core.cli import terminal
from core.cli.course_option import course_option
from core.cli.options import has_embedder, json_flag, source_option
from core.course.folder import Course
from core.models.settings import from_environment, web_search_is_on
from core.running import runner
from core.running.specs import clean_question, new_spec, search_spec, with_critic
from core.runs.spec import AskStrategy, ToolSpec
from core.small_model.own_documents import on_own_documents
from core.tools.lookup import shipped_tool, source_tool


def _check_seconds(_: click.Context, __: click.Parameter, seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= 86400:  # FloatRange lets "nan" through.
        raise click.BadParameter("give more than 0 seconds, and at most a day.")
    return seconds


def _named_tool(name: str, course: Course, language: Language) -> ToolSpec:
    if name in course.names:
        return course.source(name, language).tool()
    return shipped_tool(name, language, web=web_search_is_on())


@click.command()
@click.argument("question")
@click.option("--strategy", type=click.Choice(get_args(AskStrategy)), default="react")
@source_option
@course_option
@click.option("--tool", "names", multiple=True, metavar="NAME", help="Use only these tools.")
@click.option("--critic", is_flag=True, help="Have a critic check the answer, up to three times.")
@click.option("--max-steps", type=click.IntRange(min=0), help="Most tool calls. Default: 8.")
@click.option(
    "--timeout",
    type=float,
    callback=_check_seconds,
    metavar="SECONDS",
    help="How long the model may stay silent.",
)
@json_flag
def ask(
    question: str,
    strategy: AskStrategy,
    sources: Sequence[tuple[str, Path, str]],
    course: Course,
    names: Sequence[str],
    critic: bool,
    as_json: bool,
    **limits: float | None,
) -> int:
    """Run the agent on one question, and print each step as it happens."""
    settings, language = from_environment(), language_of(clean_question(question))
    settings.check()
    tools = [_named_tool(name, course, language) for name in dict.fromkeys(names)]
    own = [source_tool(*source, language) for source in sources]
    if not (tools or (own and course.has_every_lesson)):
        tools = course.tools(language)  # --source replaces the samples, but adds to an own course.
    spec = new_spec(question, settings, strategy=strategy, tools=tools + own)
    has_own_documents = any(tool.searches for tool in own)
    by_meaning = has_own_documents or (
        any(tool.searches for tool in spec.tools) and has_embedder(settings, language)
    )
    given = {name: value for name, value in limits.items() if value is not None}
    spec = spec.changed(search=search_spec(settings, embeddings=by_meaning), **given)
    spec = on_own_documents(spec) if has_own_documents else spec
    spec = with_critic(spec) if critic else spec

    run = terminal.watch(runner.start(spec, settings), print_events=not as_json)
    if as_json:
        terminal.show_json(run.model_dump(mode="json"))
    if run.ending != "answered":
        terminal.warn(terminal.why_it_ended(run))
    return int(run.ending != "answered")
