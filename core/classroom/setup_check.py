"""Checks the set-up, and fetches what a class needs in order to work offline."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from core.base.log import log_file
from core.base.messages import Message, Progress, message
from core.base.optional import MissingPartError
from core.base.paths import data_folder
from core.base.pinned_models import (
    EMBEDDERS,
    GPT2_VOCABULARY,
    RERANKER,
    HubModel,
    LocalModel,
    size_in_words,
)
from core.base.texts import LANGUAGES
from core.course.folder import Course
from core.course.recordings import damaged
from core.course.samples import sample_tools
from core.models.providers import LOCAL, name_at
from core.models.settings import BUILTIN, Settings
from core.running import runner
from core.running.specs import new_spec, search_spec
from core.runs.live_run import LiveRun
from core.runs.run import Run
from core.visitors.roles import serves_guests

TEST_SECONDS = 20.0


class Finding(NamedTuple):
    good: bool | None  # None: missing, but fetched when it is first needed
    message: Message


def model_bytes_missing(settings: Settings) -> int:
    return settings.hub_model.bytes_missing() if settings.hub_model else 0


def start_connection_test(settings: Settings) -> LiveRun:
    """A tiny real request, along the path that a run takes."""
    spec = new_spec("Reply with the word OK.", settings, strategy="plain")
    if settings.provider == "builtin":
        spec = spec.changed(max_tokens=4)
    elif settings.endpoint and name_at(settings.endpoint.url) not in LOCAL:
        spec = spec.changed(timeout=TEST_SECONDS)  # Ollama and LM Studio first load the model.
    return runner.start(spec.changed(tools=()), settings)


def connection_finding(test: Run) -> Finding:
    if any(call.finish_reason for call in test.calls) and not test.problem:
        return Finding(True, message("doctor.connected", model=test.spec.model.name))
    return Finding(False, test.reason)


def prepare(settings: Settings, progress: Progress) -> None:
    from core.agent.own_code import interpreter
    from core.base.downloads import download
    from core.models.builtin.server import install
    from core.retrieval.search import open_retriever

    for model in _needed(settings):
        if isinstance(model, LocalModel):
            settings.check()
            install(model, progress)
        else:
            download(model, progress)
    for language in LANGUAGES:
        for tool in sample_tools(language).values():
            assert tool.document
            open_retriever(tool.document, search_spec(settings), settings.endpoint, progress)
    with suppress(MissingPartError):  # Only Write the agent is then off, and its page says so.
        interpreter.build(progress)


def examine(settings: Settings, course: Course) -> Iterator[Finding]:
    """Downloads nothing."""
    from core.experiments.recorder import recorded_so_far  # The sidebar does without experiments.

    yield Finding(True, message("doctor.home", folder=data_folder()))
    yield Finding(True, message("doctor.log", file=log_file()))
    found, wanted = recorded_so_far(course)
    yield Finding(found == wanted, message("doctor.recordings", found=found, wanted=wanted))
    for file in sorted(damaged):
        yield Finding(None, message("record.damaged", file=file))
    for model in _needed(settings):
        if missing := model.bytes_missing():
            size = size_in_words(missing)
            yield Finding(None, message("doctor.missing", name=model.name, size=size))
        else:
            yield Finding(True, message("doctor.present", name=model.name))
    if not (serves_guests() or model_bytes_missing(settings)):
        yield connection_finding(runner.finish(start_connection_test(settings)))


def _needed(settings: Settings) -> list[HubModel]:
    embedders = list(EMBEDDERS.values()) if settings.embeddings == BUILTIN else []
    local = [settings.hub_model] if settings.hub_model and not serves_guests() else []
    reranker = [RERANKER] if local and embedders and settings.style == "small" else []
    return [GPT2_VOCABULARY, *embedders, *reranker, *local]
