import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from core.base.texts import LANGUAGES
from core.experiments.catalogue import compared_in, to_record
from core.experiments.claims import cot, descriptions, plain_vs_agent
from core.visitors import live_sets, store
from core.visitors.earlier_sets import earlier_sets
from core.visitors.live_sets import Batches
from tests.openai_server import picking_the_first_tool

DATA = Path(__file__).parents[1] / "data"


def after_a_restart():
    return Batches("visitor", pytest.fail)


def own(description):
    first, second = descriptions.tools_for(descriptions.chapter_pair()[0], "en")
    whole = descriptions.own("en", [first.changed(description=description), second])
    return replace(whole, questions=whole.questions[:2])


def score(batches, experiment, settings, questions=()):
    batch = batches.new(experiment, batches.made_before(experiment, settings))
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
    assert Batches("someone else", pytest.fail).get(mine) is None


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
    assert store.list_sets("visitor") == [live_sets.set_id(own("b"))]


def test_a_set_in_store_format_3_opens(home):
    shutil.copy(DATA / "store-format-3.sqlite", home / "runs.sqlite")
    apples = cot.ChainOfThought("en", ("few_shot", "few_shot_cot"), ("apples",))
    assert after_a_restart().get(apples).results().is_whole


def test_sets_whose_questions_have_changed_keep_every_run(home):
    shutil.copy(DATA / "store-earlier-sets.sqlite", home / "runs.sqlite")
    for _ in range(2):
        batches = after_a_restart()
        for language, question in (("en", "cooperation"), ("ko", "hop_rapidus_partner")):
            cells = batches.get(plain_vs_agent.whole_set(language)).results().cells
            assert set(cells) == {("plain", question), ("react", question)}
        # The pair of a switch that has lost its question, and a second English set.
        loose = [store.load_run("visitor", run.id) for run in store.list_runs("visitor")]
        assert [run.spec.language for run in loose] == ["en"] * 4
        assert len(store.list_sets("visitor")) == 2


def test_every_released_set_is_todays_or_is_listed_as_an_earlier_one():
    sets = [each for language in LANGUAGES for each in to_record(language)]
    sets += [compared_in("cot", language) for language in LANGUAGES]
    known = {live_sets.set_id(each) for each in (*sets, *dict(earlier_sets()))}
    released = json.loads((DATA / "released-sets.json").read_text("utf-8"))
    assert [name for id_, name in released.items() if id_ not in known] == []
