"""Runs agents in worker threads, where no click, page switch or reload can end them."""

import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from core.base.log import log, log_failure
from core.base.messages import (
    BadInputError,
    CapError,
    CodeError,
    LabError,
    Message,
    Progress,
    message,
    storage_error,
)
from core.models.builtin.slots import Slots
from core.models.settings import Endpoint, Settings
from core.runs.events import Event
from core.runs.live_run import LiveRun, RunEndedError, Snapshot
from core.runs.run import Ending, Run
from core.runs.spec import NO_MODEL, RunSpec
from core.small_model.who_is_helped import gets_text_calls

ModelServer = AbstractContextManager[Endpoint | None]

# The problems that their class does not place. Bad input here is a document or a tool's name.
ENDINGS: dict[str, Ending] = {
    "problem.context_full": "context_full",
    "problem.download_refused": "provider_error",
    "problem.no_chat_model": "provider_error",
    "problem.chroma_failed": "tool_error",
    "problem.without_wasmtime": "internal_error",
    "problem.sandbox": "internal_error",
    "problem.disk_full": "internal_error",
    "problem.storage": "internal_error",
}

POLL_SECONDS = 0.2

_slots = Slots()


def start(
    spec: RunSpec,
    settings: Settings,
    save: Callable[[Run], None] = lambda run: None,
    original: tuple[Event, ...] = (),
) -> LiveRun:
    """Begin a run and return at once. `save` gets the run as it grows, and at its end."""
    settings.check()
    live = LiveRun(spec, save, original)
    live.close_at_end(lambda: _log_ending(live.snapshot.run))
    threading.Thread(target=_work, args=(live, settings), name="run", daemon=True).start()
    return live


def stop(live: LiveRun) -> None:
    """No callback fires while a model reads, so the ending is written here, not by the agent."""
    live.end("stopped")


def follow(live: LiveRun) -> Iterator[Snapshot]:
    """Each new state of a run, up to its ending."""
    seen = None
    for now in _states(live):
        if now is not seen:
            yield (seen := now)


def finish(live: LiveRun) -> Run:
    return next(now.run for now in _states(live) if now.run.ending)


def finish_or_stop(live: LiveRun, progress: Progress, doing: Message) -> Run:
    """Passes the run's progress on, or else `doing`. An error from `progress` stops the run."""
    try:
        for now in _states(live):
            if not now.run.ending:
                pause = now.run.events[-1].message if now.run.events and not now.call else None
                progress(now.doing or pause or doing, now.share)
        return live.snapshot.run
    finally:
        stop(live)


def _states(live: LiveRun) -> Iterator[Snapshot]:
    """At each change, and in between, so that whoever waits can be cancelled."""
    now = None
    while not (now and now.run.ending):
        yield (now := live.wait(now, POLL_SECONDS))


def _work(live: LiveRun, settings: Settings) -> None:
    try:
        turn = settings.seat.turn(live, settings.at_once) if settings.seat else nullcontext()
        with turn, _model_server(live, settings) as server:
            ending = _run(live, settings, server)
        live.end(ending)
    except RunEndedError:
        pass
    except LabError as error:
        live.end(_ending_for(error), error.message)
    except OSError as error:
        log_failure("A run", error)
        live.end("internal_error", storage_error(error).message)
    except Exception as error:
        if not live.snapshot.run.ending:  # Stop shuts the socket, which raises all sorts.
            log_failure("A run", error)
            # The place, but not the text: an exception's text may quote a key.
            place = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"{type(error).__name__} in {place.name}"
            live.end("internal_error", message("problem.internal", cause=cause))


def _ending_for(error: LabError) -> Ending:
    if isinstance(error, CapError):
        return "budget"
    if isinstance(error, CodeError):
        return "code_error"
    otherwise: Ending = "tool_error" if isinstance(error, BadInputError) else "provider_error"
    return ENDINGS.get(error.message.key, otherwise)


def _log_ending(run: Run) -> None:
    spec, problem = run.spec, run.problem.key if run.problem else "-"
    log.info(
        "Run %s ended as %s (%s): %s, %s, %d requests, %.1f s",
        *(run.id, run.ending, problem, spec.strategy, spec.model.provider),
        *(len(run.calls), run.seconds),
    )


def _run(live: LiveRun, settings: Settings, server: ModelServer) -> Ending:
    live.progress(message("doing.preparing"), None)
    # LangChain and Chroma take seconds to import. Only a live run pays for that.
    from core.agent.callbacks import TraceHandler
    from core.agent.strategies import build_tools, run_agent
    from core.models.chat import ChatModel
    from core.running.token_meter import MAX_REPLY_TOKENS, Meter

    spec = live.snapshot.run.spec
    tools = build_tools(spec, settings.endpoint, live.progress)
    with server as endpoint:
        if endpoint and endpoint.engine:
            live.name_engine(endpoint.engine)
        meters = [Meter(settings.seat)] if settings.seat else []
        model = (
            ChatModel(spec, endpoint, MAX_REPLY_TOKENS if meters else None) if endpoint else None
        )
        if model:
            live.close_at_end(model.connection.close)
        return run_agent(spec, model, tools, *meters, TraceHandler(live))


@contextmanager
def _model_server(live: LiveRun, settings: Settings) -> Iterator[ModelServer]:
    """Start the model loading. Entering what this yields waits until it is ready."""
    spec = live.snapshot.run.spec
    if spec.model == NO_MODEL or settings.provider != "builtin":
        yield nullcontext(None if spec.model == NO_MODEL else settings.endpoint)
        return

    from core.models.builtin.server import check_calls_tools, install, serve

    with _slots.occupy(live, settings) as slot:
        model = settings.hub_model
        gguf = install(model, live.progress) if model else settings.gguf
        assert gguf
        if spec.strategy == "tool-calling" and not gets_text_calls(spec):
            check_calls_tools(gguf)
        server = serve(gguf, live.progress, settings.at_once)

        def was_read() -> bool:
            return any(call.sent and call.reply for call in live.snapshot.run.calls)

        yield server.ready_for(spec.prompt, slot, was_read)
