"""A recording belongs to a model and a request, and a lesson's opening follows from its set."""

import json
import shutil
from dataclasses import replace

import pytest

from core.base.pinned_models import GRANITE
from core.course.folder import shipped
from core.course.recordings import SHIPPED, find_recording, own_recordings, save_recording
from core.experiments.claims import cot, descriptions, exercise
from core.experiments.fingerprint import fingerprint
from core.experiments.matching import recorded, recorded_models
from core.experiments.openings import Opening
from core.experiments.recorder import recording_batch
from core.experiments.results import Results
from core.running.first_steps import first_step_spec
from core.running.specs import new_spec
from tests.openai_server import action

SUMS = replace(cot.every_opening("en"), questions=("apples", "bus", "pencils"))


@pytest.fixture
def record(server, settings):
    def run(experiment, model, *replies):
        server.script(*replies[:-1], otherwise=lambda request: replies[-1])
        chosen = replace(settings, model=model, concurrency=1)
        batch = recording_batch(experiment, chosen, own_recordings(shipped()))
        batch.start(chosen)
        batch.wait()

    return run


def test_each_model_keeps_its_own_recordings(record):
    record(SUMS, "qwen3:4b", "9")
    record(SUMS, "../Other Model", "23")
    assert set(recorded_models(SUMS)) == {"qwen3:4b", "../Other Model", GRANITE.name}
    for model, answer in (("qwen3:4b", "9"), ("../Other Model", "23")):
        assert {run.answer for run in recorded(SUMS, model).runs.values()} == {answer}
    assert len(list(own_recordings(shipped()).glob("*/standard/cot/*.json"))) == 12
    assert recorded(SUMS).models != GRANITE.name


def test_an_edited_example_has_no_recording():
    edited = cot.tennis_example("en")._replace(with_steps="5 + 6 = 11.")
    results = recorded(replace(cot.opening("en"), example=edited))
    assert list(results.cells) == [("few_shot", "apples")]


def test_only_a_first_step_outlives_a_change_of_the_reports(settings):
    def with_other_reports(spec):
        tools = [t.changed(document=t.document.changed(sha256="0" * 64)) for t in spec.tools]
        return spec.changed(tools=tools)

    first_step, whole = first_step_spec("Who?", settings), new_spec("Who?", settings)
    assert fingerprint(first_step) == fingerprint(with_other_reports(first_step))
    assert fingerprint(whole) != fingerprint(with_other_reports(whole))


def test_a_fingerprint_tells_apart_all_that_reaches_the_model_and_nothing_else(settings):
    spec = new_spec("Who?", settings)
    first, second = spec.tools
    others = [
        new_spec("Who?", replace(settings, model="another")),
        spec.changed(temperature=1),
        spec.changed(tools=(second, first)),
        spec.changed(tools=(first, second.changed(description="Other."))),
        spec.changed(search=spec.search.changed(k=1)),
    ]
    assert len({fingerprint(each) for each in (spec, *others)}) == 6
    assert fingerprint(spec.changed(timeout=1)) == fingerprint(spec)


def test_an_experiment_may_fix_its_own_prompt_whatever_the_style(record, settings, home):
    class Fixed(cot.ChainOfThought):
        def spec(self, key, settings, earlier):
            free = replace(settings, prompt="free")
            return new_spec(self.wording(key.question), free, embeddings=False)

    fixed = Fixed("en", ("direct",), ("apples",))
    record(fixed, "test-model", "Final Answer: 9")
    assert len(list(home.glob("recordings/test-model/free/cot/*"))) == 1
    assert recorded_models(fixed) == ["test-model"]
    assert not recording_batch(
        fixed, replace(settings, prompt="small"), own_recordings(shipped())
    ).missing()


def test_recordings_under_their_released_names_open(record):
    record(SUMS, "old-model", "9")
    shutil.move(
        own_recordings(shipped()) / "old-model" / "standard" / "cot", own_recordings(shipped())
    )
    assert recorded(SUMS).is_whole and recorded(SUMS).models == "old-model"


def test_the_command_picks_a_model_and_passes_over_a_damaged_file(rag_lab, record):
    overlap = exercise.overlap("en", shipped())
    key = overlap.run_keys()[0]
    run = find_recording(key, SHIPPED)
    save_recording(key, run, own_recordings(shipped()))
    (file,) = own_recordings(shipped()).rglob("*.gz")
    file.write_bytes(file.read_bytes()[:50])

    status, out, errors = rag_lab("experiment", "overlap", "--recorded", GRANITE.name, "--json")
    assert (status, json.loads(out)["model"], file.name in errors) == (0, GRANITE.name, True)
    status, out, errors = rag_lab("experiment", "overlap", "--recorded", "gpt-9")
    assert (status, out, GRANITE.name in errors) == (2, "", True)


def test_the_command_reports_the_pair_for_a_model_that_recorded_no_more(rag_lab, record):
    record(
        descriptions.vague_and_precise("en", shipped()), "slow-model", *[action("tool1", "x")] * 40
    )
    command = ("experiment", "descriptions", "--json", "--recorded")
    status, out, _ = rag_lab(*command, "slow-model")
    result = json.loads(out)
    assert (status, result["model"]) == (0, "slow-model")
    assert [(each["correct"], each["n"]) for each in result["conditions"]] == [(10, 20), (10, 20)]
    assert len(json.loads(rag_lab(*command, GRANITE.name)[1])["conditions"]) == 8
    status, _, errors = rag_lab(*command, "gpt-9")
    assert (status, GRANITE.name in errors, "slow-model" in errors) == (2, True, True)


@pytest.mark.parametrize(
    ("bare", "with_steps", "showing", "question"),
    [
        (["9", "1", "1"], ["9", "23", "39"], ["bus", "pencils"], "bus"),
        (["3 + 5 = 8", "23", "1"], ["9", "1", "39"], ["pencils"], "pencils"),
        (["9", "23", "39"], ["1", "1", "1"], [], "apples"),
    ],
)
def test_a_lesson_opens_on_the_first_question_that_shows_its_idea(
    record, bare, with_steps, showing, question
):
    record(SUMS, "test-model", *bare, *with_steps)
    opening = Opening(recorded(SUMS))
    assert (opening.showing, opening.question) == (showing, question)
    assert set(opening.example.cells) == {("few_shot", question), ("few_shot_cot", question)}


def test_a_set_with_no_recording_opens_on_its_first_question():
    assert Opening(Results(SUMS, {})).question == "apples"
