import pytest
from langchain_core.documents import Document
from langchain_core.tools import StructuredTool

from core.agent import run_agent
from core.callbacks import TraceHandler
from core.facts import questions
from core.live import LiveRun
from core.models.chat import ChatModel
from core.recorder import plan
from core.recordings import SHIPPED, find_recording
from core.retrieval.samples import sample_tools
from core.retrieval.search import open_retriever
from core.settings import Settings
from core.texts import LANGUAGES
from tests.openai_server import Stream

PLAN = dict(plan(Settings(), LANGUAGES))
every_take = pytest.mark.parametrize("take", PLAN, ids=lambda take: "-".join(map(str, take)))


def replaying(name, observations):
    def search(query: str):
        event = observations.pop(0)
        hits = [Document(p.text, metadata=p.model_dump(exclude={"text"})) for p in event.sources]
        return event.text, hits

    return StructuredTool.from_function(
        search, name=name, description="", response_format="content_and_artifact"
    )


@every_take
def test_todays_code_sends_the_recorded_requests(take, server, settings):
    recording, spec = find_recording(take, SHIPPED), PLAN[take]
    assert (recording.spec, spec.temperature) == (spec, 0)
    server.script(*[Stream(call.reply, call.finish_reason) for call in recording.calls])
    observations = [event for event in recording.events if event.kind == "observation"]
    tools = {tool.name: replaying(tool.name, observations) for tool in spec.tools}

    live = LiveRun(spec)
    ending = run_agent(spec, ChatModel(spec, settings.endpoint), tools, TraceHandler(live))
    assert server.requests == [call.request for call in recording.calls]
    assert ending == recording.ending
    replayed = [event.model_dump(exclude={"seconds"}) for event in live.snapshot.run.events]
    assert replayed == [event.model_dump(exclude={"seconds"}) for event in recording.events]


@every_take
def test_todays_search_finds_the_recorded_best_passage(take, downloaded):
    recording = find_recording(take, SHIPPED)
    for asked, found in zip(recording.events, recording.events[1:], strict=False):
        if found.kind == "observation":
            document = sample_tools(take.language)[found.tool].document
            hits = open_retriever(document, recording.spec.search, None).invoke(asked.text)
            assert hits[0].page_content == found.sources[0].text


@pytest.mark.parametrize("take", [take for take in PLAN if take.scene == "trace"])
def test_the_agents_searches_find_every_needed_fact(take):
    events = find_recording(take, SHIPPED).events
    for fact in questions()[take.question].fact:
        assert any(fact.is_found_by(event, take.language) for event in events), fact.label


def test_nothing_unplanned_ships():
    assert set(SHIPPED.rglob("*.json")) == {take.path(SHIPPED) for take in PLAN}
