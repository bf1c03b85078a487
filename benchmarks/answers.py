"""Whether the configured model answers questions on documents that it has never seen.

    python -m benchmarks.answers held_out [en] [ko]

A pass is an answer in the question's language and of at most 600 characters that has every asked
fact, after searching the right sources and no other.
"""

import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from core.base.texts import LANGUAGES, language_of
from core.course.questions import mentions
from core.models.settings import from_environment
from core.retrieval.library import add_document
from core.running import runner
from core.running.specs import new_spec
from core.runs.run import Run
from core.runs.spec import ToolSpec
from core.small_model.own_documents import on_own_documents

SETS = Path(__file__).parent / "data" / "answers"
BRIEF_CHARACTERS = 600


def faults(run: Run, question: dict[str, Any]) -> list[str]:
    if run.answer is None:
        return [str(run.ending)]
    searched = {event.tool for event in run.events if event.kind == "observation"}
    checks = {
        "wrong sources": searched == set(question["tools"]),
        "too long": len(run.answer) <= BRIEF_CHARACTERS,
        "wrong language": language_of(run.answer) == run.spec.language,
    } | {f"lacks {fact[0]}": mentions(run.answer, fact) for fact in question["facts"]}
    return [fault for fault, passed in checks.items() if not passed]


def measure(folder: Path) -> None:
    settings = from_environment()
    cases = tomllib.loads((folder / "questions.toml").read_text(encoding="utf-8"))
    tools = [
        ToolSpec(
            name=source["name"],
            description=source["description"],
            document=add_document(folder / source["file"]),
        )
        for source in cases["source"]
    ]

    def ask(question: dict[str, Any]) -> Run:
        spec = on_own_documents(new_spec(question["text"], settings, tools=tools))
        return runner.finish(runner.start(spec, settings))

    passes, runs = 0, ThreadPoolExecutor(settings.at_once).map(ask, cases["question"])
    for question, run in zip(cases["question"], runs, strict=True):
        found = faults(run, question)
        passes += not found
        print(f"{', '.join(found) or 'pass'} ({run.seconds:.0f} s): {run.spec.question}")
        for call in run.calls:
            print("    " + call.reply.replace("\n", " | "), flush=True)
    print(f"{folder.parent.name} {folder.name}: {passes} of {len(cases['question'])}", flush=True)


if __name__ == "__main__":
    for language in sys.argv[2:] or LANGUAGES:
        measure(SETS / sys.argv[1] / language)
