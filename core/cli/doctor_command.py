"""`rag-lab doctor` checks the set-up."""

from contextlib import suppress

import click

from core.base.messages import LabError
from core.base.texts import LANGUAGES, Language, text
from core.classroom import setup_check
from core.cli import terminal
from core.cli.options import json_flag
from core.course.current import course
from core.experiments.try_out import SETS, Score, ask_all
from core.models.settings import Settings, from_environment
from core.visitors.roles import serves_guests


@click.command()
@click.option("--prepare", is_flag=True, help="First download and build all that is missing.")
@click.option("--try-out", is_flag=True, help="Score the model on ten questions instead.")
@click.option("--language", type=click.Choice(LANGUAGES), help="The try-out's language.")
@json_flag
def doctor(prepare: bool, try_out: bool, language: Language | None, as_json: bool) -> int:
    """Check the set-up, with one small request to the model."""
    if language and not try_out:
        raise click.UsageError("--language goes with --try-out.")
    # Guests bring their model.
    settings = Settings() if serves_guests() and not try_out else from_environment()
    settings.check()
    if prepare:
        setup_check.prepare(settings, terminal.status)
        terminal.status.clear()
    if try_out:
        return _try_out(settings, language or terminal.language(), as_json)
    marks = {True: "ok", None: "later", False: "failed"}
    findings = [
        {"status": marks[finding.good], "text": finding.message.say(terminal.language())}
        for finding in setup_check.examine(settings, course())
    ]
    if as_json:
        terminal.show_json({"checks": findings})
    else:
        terminal.show("\n".join("{status:7}{text}".format(**finding) for finding in findings))
    return int(any(finding["status"] == "failed" for finding in findings))


def _try_out(settings: Settings, language: Language, as_json: bool) -> int:
    """Ctrl-C stops it, and keeps the answers so far."""
    score, spoken, problem = Score(language, []), terminal.language(), None
    try:
        with suppress(KeyboardInterrupt):
            for answer in ask_all(SETS / language, settings, terminal.status):
                score.answers.append(answer)
    except LabError as error:
        problem = error.message
    terminal.status.clear()
    misses = [
        {
            "question": run.spec.question,
            "answer": run.answer or "",
            "why": " ".join(fault.say(spoken) for fault in faults),
        }
        for run, faults in score.misses
    ]
    model = settings.model_spec.name
    if as_json:
        counts = {"correct": score.correct, "n": len(score.answers), "granite": score.granite}
        about = {"model": model, "language": language, "seconds": round(score.seconds, 1)}
        terminal.show_json(counts | about | {"misses": misses})
    else:
        for miss in misses:
            terminal.show("{question}\n    {answer}\n    {why}".format(**miss))
        terminal.show(f"{model}: {score.summary().say(spoken)}")
    if problem:
        terminal.warn(problem.say(spoken))
    if settings.is_untried and (problem or score.disappoints):
        terminal.warn(text("try_out.use_granite", spoken))
    return int(score.granite is None)
