"""Runs agents in worker threads, where no click, page switch or reload can end them."""

import logging
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from core.base.messages import CapError, LabError, message, storage_error
from core.models.builtin.slots import Slots
from core.models.settings import Endpoint, Settings
from core.runs.events import Event
from core.runs.live_run import LiveRun, RunEndedError, Snapshot
from core.runs.run import Ending, Run
from core.runs.spec import NO_MODEL, RunSpec

ModelServer = AbstractContextManager[Endpoint | None]

_slots = Slots()


def start(
    spec: RunSpec,
    settings: Settings,
    save: Callable[[Run], None] = lambda run: None,
    original: tuple[Event, ...] = (),
) -> LiveRun:
    """Begin a run and return at once. `save` gets the run after every change."""
    settings.check()
    live = LiveRun(spec, save, original)
    threading.Thread(target=_work, args=(live, settings), name="run", daemon=True).start()
    return live


def stop(live: LiveRun) -> None:
    """No callback fires while a model reads, so the ending is written here, not by the agent."""
    live.end("stopped")


def follow(live: LiveRun) -> Iterator[Snapshot]:
    """Each new state of a run, up to its ending."""
    seen = None
    while not (seen and seen.run.ending):
        if (now := live.wait(seen, seconds=0.5)) is not seen:
            yield now
            seen = now


def finish(live: LiveRun) -> Run:
    for _ in follow(live):
        pass
    return live.snapshot.run


def _work(live: LiveRun, settings: Settings) -> None:
    try:
        turn = settings.seat.turn(live, settings.at_once) if settings.seat else nullcontext()
        with turn, _model_server(live, settings) as server:
            ending = _run(live, settings, server)
        live.end(ending)
    except RunEndedError:
        pass
    except CapError as error:
        live.end("budget", error.message)
    except LabError as error:
        full = error.message.key == "problem.context_full"
        live.end("context_full" if full else "provider_error", error.message)
    except OSError as error:
        live.end("internal_error", storage_error(error).message)
    except Exception as error:
        if not live.snapshot.run.ending:
            # The place, but not the text: an exception's text may quote a key.
            place = traceback.extract_tb(error.__traceback__)[-1]
            logging.getLogger(__name__).info("Run failed at %s:%s", place.filename, place.lineno)
            cause = f"{type(error).__name__} in {place.name}"
            live.end("internal_error", message("problem.internal", cause=cause))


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

    from core.models.builtin.server import serve

    with _slots.take(spec, settings, live.progress) as slot:
        server = serve(settings.gguf, live.progress, settings.at_once)

        def was_read() -> bool:
            return any(call.sent and call.reply for call in live.snapshot.run.calls)

        yield server.ready_for(spec.prompt, slot, was_read)
