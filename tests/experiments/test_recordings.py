from itertools import pairwise
from random import Random

import pytest
from langchain_core.documents import Document
from langchain_core.tools import StructuredTool

from core.agent.callbacks import TraceHandler
from core.agent.strategies import run_agent
from core.base.pinned_models import GRANITE, GRANITE_LARGE
from core.base.texts import LANGUAGES, catalogue
from core.course.folder import shipped
from core.course.questions import questions
from core.course.recordings import SHIPPED, candidates, find_recording, place_of
from core.course.samples import sample_tools
from core.experiments.catalogue import compared_in, to_record
from core.experiments.claims.break_it import every_pair
from core.experiments.claims.company import memory
from core.experiments.claims.plain_vs_agent import for_start, traced, whole_set
from core.experiments.claims.wordings import reworded
from core.experiments.matching import fresh_runs, recorded
from core.experiments.openings import Opening
from core.experiments.recorder import every_key
from core.models.chat import ChatModel
from core.models.settings import BUILTIN_LARGE, Endpoint, Settings
from core.retrieval.search import open_retriever
from core.runs.live_run import LiveRun
from core.tools.building import build_tool
from tests.openai_server import Stream

PLAN = {
    (style, key): each.spec(key, Settings(prompt=style), {})
    for style in ("small", "free")
    for each in (traced(language, shipped()) for language in LANGUAGES)
    for key in each.run_keys()
}
ON_THE_LARGER_MODEL = [
    (traced(language, shipped()), Settings(model=BUILTIN_LARGE, prompt="free"))
    for language in LANGUAGES
] + [(whole_set("ko", shipped()), Settings(model=BUILTIN_LARGE, prompt="free"))]
IN_THE_FREE_STYLE = [
    *(for_start(language, shipped()) for language in LANGUAGES),
    *reworded("en", shipped()),
    *reworded("ko", shipped()),
]
SETS = [
    (each, Settings(prompt="free" if each in IN_THE_FREE_STYLE else None))
    for language in LANGUAGES
    for each in to_record(language, shipped())
] + ON_THE_LARGER_MODEL
SAMPLE = 3  # runs of each set that are replayed without --all
each_trace = pytest.mark.parametrize(("style", "key"), PLAN, ids=str)


def shipped_run(style, key):
    return find_recording(key, SHIPPED / GRANITE.name / style)


def replaying(tool, observations):
    def search(query: str):
        event = observations.pop(0)
        hits = [Document(p.text, metadata=p.model_dump(exclude={"text"})) for p in event.sources]
        return event.text, hits

    return StructuredTool.from_function(
        search, name=tool.name, description=tool.description, response_format="content_and_artifact"
    )


def replay(recording, server):
    spec, calls = recording.spec, [call for call in recording.calls if call.sent]
    sent = [call.request for call in calls]
    server.script(*[Stream(call.reply, call.finish_reason) for call in calls])
    observations = [event for event in recording.events if event.kind == "observation"]
    tools = {
        tool.name: replaying(tool, observations) if tool.searches else build_tool(tool, spec, None)
        for tool in spec.tools
    }

    slot = sent[0].get("id_slot") if sent else None  # A draft with no critic asks no model.
    live, model = LiveRun(spec), ChatModel(spec, Endpoint(server.url, slot=slot))
    ending = run_agent(spec, model, tools, TraceHandler(live))
    model.connection.close()
    assert (server.requests, ending) == (sent, recording.ending)
    replayed = [event.model_dump(exclude={"seconds"}) for event in live.snapshot.run.events]
    assert replayed == [event.model_dump(exclude={"seconds"}) for event in recording.events]


@each_trace
def test_todays_code_sends_the_recorded_requests(style, key, server):
    recording = shipped_run(style, key)
    assert (recording.spec, recording.spec.temperature) == (PLAN[style, key], 0)
    replay(recording, server)


@pytest.mark.parametrize("sample", [SAMPLE, pytest.param(None, marks=pytest.mark.slow, id="all")])
@pytest.mark.parametrize(
    ("experiment", "chosen"),
    SETS,
    ids=[f"{s.model}-{e.scene}-{e.language}-{e.conditions[0]}" for e, s in SETS],
)
def test_each_experiment_is_recorded_whole_with_todays_requests(
    experiment, chosen, sample, server, downloaded
):
    fresh = fresh_runs(experiment, chosen, SHIPPED)
    assert set(fresh) == set(experiment.run_keys())
    for recording in Random(0).sample(list(fresh.values()), len(fresh))[:sample]:
        replay(recording, server)


@each_trace
def test_todays_search_finds_the_recorded_best_passage(style, key, downloaded):
    recording = shipped_run(style, key)
    events = [event for event in recording.events if event.kind != "invented"]
    for asked, found in pairwise(events):
        if found.kind == "observation":
            document = sample_tools(key.language)[found.tool].document
            hits = open_retriever(document, recording.spec.search, None).invoke(asked.text)
            assert hits[0].page_content == found.sources[0].text


@pytest.mark.parametrize(("style", "key"), [k for k in PLAN if k[1].scene == "trace"], ids=str)
def test_the_agents_searches_find_every_needed_fact(style, key):
    events = shipped_run(style, key).events
    for fact in questions(shipped())[key.question].fact:
        assert any(fact.is_found_by(event, key.language) for event in events), fact.label


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_trace_opens_on_runs_that_no_code_helped(language):
    for run in recorded(traced(language, shipped())).runs.values():
        assert (run.spec.prompt.style, run.spec.grammar, run.spec.prompt.plan) == (
            "free",
            False,
            {},
        )


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_lesson_and_switch_has_a_run_that_shows_its_idea(language):
    lessons = ("cot", "descriptions", "temperature", "plain", "many_tools", "check_answer")
    pairs = [compared_in(lesson, language, shipped()) for lesson in lessons]
    for pair in (*pairs, for_start(language, shipped()), memory(language), *every_pair(language)):
        assert Opening(recorded(pair)).showing, pair


def test_each_picked_wording_has_its_facts_and_no_broken_reply():
    for wordings in (*reworded("en", shipped()), *reworded("ko", shipped())):
        cells = recorded(wordings).cells.values()
        (cell,) = (cell for cell in cells if cell.runs[0].id == wordings.sound_run)
        assert cell.verdict.outcome != "wrong"
        assert "unreadable" not in [event.kind for event in cell.runs[0].events]


def test_nothing_unplanned_ships_and_it_all_fits_30_mb():
    files = {path for path in SHIPPED.rglob("*") if path.is_file()}
    found = candidates(every_key(shipped()), SHIPPED)
    assert all(found.values())
    assert files == {place_of(key, run, SHIPPED) for key in found for run in found[key]}
    planned = {key for each, _ in ON_THE_LARGER_MODEL for key in each.run_keys()}
    assert sum(GRANITE_LARGE.name in file.parts for file in files) == len(planned)
    assert sum(file.stat().st_size for file in files) < 30_000_000


def test_each_note_on_a_false_claim_belongs_to_a_shipped_run():
    ids = {run.id for runs in candidates(every_key(shipped()), SHIPPED).values() for run in runs}
    noted = {key.partition(".")[2] for key in catalogue("en") if key.startswith("answer_fault.")}
    assert noted and noted <= ids
