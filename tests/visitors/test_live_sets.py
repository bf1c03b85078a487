import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from core.course.folder import shipped
from core.experiments.claims import cot, exercise
from core.visitors import live_sets
from core.visitors.live_sets import Batches
from core.visitors.saver import Saver
from tests.openai_server import picking_the_first_tool

DATA = Path(__file__).parents[1] / "data"


def after_a_restart():
    return Batches("visitor", Saver())


def own(description):
    pair = exercise.vague_and_precise("en", shipped())
    first, *others = pair.tools(exercise.VAGUE)
    whole = exercise.own("en", shipped(), [first.changed(description=description), *others])
    return replace(
        whole, conditions=(exercise.OWN, *pair.conditions), questions=whole.questions[:2]
    )


def score(batches, experiment, settings, questions=()):
    batch = batches.new(experiment, settings, reuse=True)
    batches.start(batch, settings, questions)
    batch.wait()
    return batch


@pytest.fixture(autouse=True)
def replies(server):
    server.script(otherwise=picking_the_first_tool)


def test_a_half_done_set_outlives_a_restart_and_goes_on_only_with_its_model(settings):
    mine = own("Japan.")
    before = score(after_a_restart(), mine, settings, mine.questions[:1])
    batch = after_a_restart().get(mine)
    assert batch.results().runs == before.results().runs and len(batch.missing()) == 3
    assert batch.can_resume_on(settings)
    assert not batch.can_resume_on(replace(settings, model="another"))
    assert Batches("someone else", Saver()).get(mine) is None


def test_after_an_edit_only_the_new_condition_runs_and_a_new_model_runs_all(settings, server):
    score(after_a_restart(), own("Japan."), settings)
    whole_set = len(server.requests)
    edited = score(after_a_restart(), own("On Japan."), settings)
    assert edited.results().is_whole and len(server.requests) == whole_set + whole_set / 3
    again = score(after_a_restart(), own("On Japan."), replace(settings, model="another"))
    assert again.results().models == "another"
    assert after_a_restart().get(own("On Japan.")).results().models == "another"
    assert after_a_restart().get(own("Japan.")).results().models == "test-model"


def test_a_discarded_set_and_the_oldest_past_the_limit_are_deleted(settings, monkeypatch):
    monkeypatch.setattr(live_sets, "MAX_SETS", 2)
    batches = after_a_restart()
    for description in "abc":
        score(batches, own(description), settings, own(description).questions[:1])
    batches.drop(own("c"))
    assert [id_.design for id_ in after_a_restart().ids] == [live_sets.design_of(own("b"))]


def test_a_set_in_store_format_3_opens(home):
    shutil.copy(DATA / "store-format-3.sqlite", home / "runs.sqlite")
    apples = cot.ChainOfThought("en", ("few_shot", "few_shot_cot"), ("apples",))
    assert after_a_restart().get(apples).results().is_whole


def test_a_redraw_builds_no_spec_for_each_question(settings, server, monkeypatch):
    server.script(otherwise=lambda request: "9")
    batches, sums, built = after_a_restart(), cot.whole_set("en"), []
    score(batches, cot.opening("en"), settings)
    batches.new(sums, settings, reuse=True)
    spec = cot.ChainOfThought.spec
    monkeypatch.setattr(cot.ChainOfThought, "spec", lambda *given: built.append(1) or spec(*given))
    left = len(sums.run_keys()) - 2
    assert batches.new(sums, settings, reuse=True).calls(settings) == (left, left)
    assert len(built) == len(sums.run_keys()) / len(sums.questions)
