import csv
import io
import threading
from dataclasses import replace

import pytest

from core.base.texts import LANGUAGES
from core.experiments.batch import Batch
from core.experiments.catalogue import to_record
from core.experiments.claims import cot, descriptions, plain_vs_agent, temperature
from core.experiments.summary import verdict
from core.runs.probabilities import tool_chances
from tests.openai_server import Failure, Silence, Stream, action, final, picking_the_first_tool

VAGUE, PRECISE = descriptions.chapter_pair()
SUMS = cot.ChainOfThought("en", ("direct",), tuple(cot.problems())[:8])
AWKWARD = "=1+1 {x} {{y}} **굵게** $5"


@pytest.fixture
def run_batch(settings):
    def run(experiment, concurrency=1):
        batch = Batch(experiment)
        batch.start(replace(settings, concurrency=concurrency, embeddings=""))
        batch.wait()
        return batch

    return run


def rows(results):
    return list(csv.DictReader(io.StringIO(results.to_csv().decode("utf-8-sig"))))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_condition_has_a_label_of_its_own_and_an_unknown_one_is_an_error(language):
    for experiment in to_record(language):
        labels = {experiment.label(each, language) for each in experiment.conditions}
        assert len(labels) == len(experiment.conditions) and all(labels)
        with pytest.raises(KeyError, match="typo_condition"):
            replace(experiment, conditions=(*experiment.conditions, "typo_condition"))


def test_runs_go_together_but_no_more_than_the_limit(server, run_batch):
    meeting, inside, most = threading.Barrier(4, timeout=60), set(), []

    def reply(request):
        inside.add(id(request))
        meeting.wait()  # Fewer than four at once would never get past this.
        most.append(len(inside))
        meeting.wait()
        inside.remove(id(request))
        return "9"

    server.script(otherwise=reply)
    assert run_batch(SUMS, concurrency=4).results().score("direct").n == 8
    assert max(most) == 4


def test_stop_keeps_the_results_and_resume_makes_only_the_rest(server, settings):
    settings, silence, batch = replace(settings, concurrency=1), Silence(), Batch(SUMS)
    server.script("9", "9", silence, otherwise=lambda request: "1")
    assert batch.calls(settings) == (8, 8)
    batch.start(settings)
    assert silence.reached.wait(60)
    batch.stop()
    batch.wait()
    assert (batch.results().score("direct").n, batch.calls(settings)) == (2, (6, 6))
    assert not batch.can_resume_on(replace(settings, model="another"))
    batch.start(settings)
    batch.wait()
    assert (batch.results().is_whole, len(server.requests)) == (True, 9)


def test_provider_errors_are_not_wrong_answers_and_three_in_a_row_end_the_batch(server, run_batch):
    right = SUMS.wanted(SUMS.questions[0])
    server.script(right, Failure(401), "-1", "No idea.", otherwise=lambda request: Failure(401))
    batch = run_batch(SUMS)
    score = batch.results().score("direct")
    assert (score.correct, score.n, score.broken, score.errors) == (1, 3, 1, 4)
    assert (batch.problem.key, len(batch.missing())) == ("problem.wrong_key", 5)


def test_the_sentence_follows_the_paired_results(server, run_batch):
    both = replace(SUMS, conditions=("direct", "zero_shot_cot"))
    right = [SUMS.wanted(question) for question in SUMS.questions]
    for slips, words in ((0, "no difference"), (5, "could be noise"), (6, "more than noise")):
        server.script(*["-1"] * slips, *right[slips:], *right)
        assert words in verdict(run_batch(both).results(), *both.conditions, "en")


def test_a_vote_is_one_question_and_costs_five_calls(server, run_batch):
    server.script("27", "9", "Hm.", "nine", "$9.00")
    results = run_batch(cot.ChainOfThought("en", ("vote",), ("apples",))).results()
    assert (results.score("vote")[:3], results.cost("vote").output_tokens) == (("vote", 1, 1), 100)
    assert {request["temperature"] for request in server.requests} == {cot.VOTE_TEMPERATURE}


def test_a_learners_example_and_problem_reach_the_model_and_the_sheet_as_text(server, run_batch):
    example = cot.Example(AWKWARD, "{", "}")
    pair = replace(cot.opening("en", cot.OWN), example=example, own_problem=AWKWARD)
    server.script("@2", "-2")
    results = run_batch(pair).results()
    sent = [[turn["content"] for turn in request["messages"][1:]] for request in server.requests]
    assert sent == [[AWKWARD, "{", AWKWARD], [AWKWARD, "}", AWKWARD]]
    assert [(row["question"], row["reply"]) for row in rows(results)] == [
        (f"'{AWKWARD}", "'@2"),
        (f"'{AWKWARD}", "'-2"),
    ]


def test_tools_are_graded_by_their_source_whatever_their_name_and_place(server, run_batch):
    conditions = (VAGUE, "neutral_vague_usa_first", PRECISE)
    server.script(otherwise=picking_the_first_tool)
    results = run_batch(descriptions.Descriptions("ko", conditions, ("jp_wafers",))).results()
    assert [score.correct for score in results.scores()] == [1, 0, 1]
    (run,), _ = results.cells[VAGUE, "jp_wafers"]
    assert (run.ending, [event.kind for event in run.events]) == (
        "first_step",
        ["thought", "action"],
    )
    assert tool_chances(run.calls[1].tokens, ["tool1", "tool2"]) == pytest.approx(
        {("tool1",): 0.75, ("tool2",): 0.25}, abs=1e-4
    )


def test_a_first_step_is_the_agents_own_first_request(server, run_batch):
    server.script(action("tool2", "x"), "tool2", final("Done."))
    conditions = (VAGUE, f"whole_{VAGUE}")
    run_batch(descriptions.Descriptions("en", conditions, ("us_ai_institute",)))
    assert server.requests[0]["messages"] == server.requests[2]["messages"]


def test_a_reply_that_the_stop_sequence_cut_at_the_tools_name_is_a_choice(server, run_batch):
    server.script("Thought: The US.\nAction: tool2", "tool2", "Action: both", "tool1")
    results = run_batch(
        replace(
            descriptions.whole_set("en"),
            conditions=(VAGUE,),
            questions=("us_ai_institute", "jp_wafers"),
        )
    ).results()
    assert [cell.verdict.outcome for cell in results.cells.values()] == ["right", "broken"]


def test_a_provider_without_log_probabilities_still_gives_a_choice(server, run_batch):
    server.script(action("japan_ict", "x"), Failure(400, "logprobs is not supported"))
    results = run_batch(temperature.Temperature("en", ("t0.0",), ("jp_wafers",))).results()
    (run,), graded = results.cells["t0.0", "jp_wafers"]
    assert (graded.outcome, run.events[-1].message.key) == ("right", "notice.refused_logprobs")


def test_temperature_tells_a_wrong_tool_from_a_broken_format(server, run_batch):
    replies = (action("japan_ict", "x"), "japan_ict", action("usa_ict", "x"), "Thougt ActoN")
    server.script(*replies, Stream("Thought: on and on", finish="length"))
    conditions = ("t0.0", "t1.0", "t1.5", "t2.0")
    results = run_batch(temperature.Temperature("en", conditions, ("jp_wafers",))).results()
    assert [row["outcome"] for row in rows(results)] == ["right", "wrong", "broken", "broken"]
    assert [request["temperature"] for request in server.requests] == [0, 0, 1, 1.5, 2]


def test_plain_rag_gets_both_reports_and_as_many_passages_as_the_agent(server, run_batch):
    searches = (action("usa_ict", "main ICT policies"), action("japan_ict", "main ICT policies"))
    answer = final("US: CHIPS Act, BEAD. Japan: Rapidus, Society 5.0")
    server.script(*searches, answer, "The US has the CHIPS Act.")
    results = run_batch(plain_vs_agent.opening("en", "compare"), concurrency=4).results()
    plain, agent = (plain_vs_agent.passages(cell.runs[0]) for cell in results.cells.values())
    assert (len(plain), {passage.file for passage in plain}) == (
        len(agent),
        {"usa_ict.pdf", "japan_ict.pdf"},
    )
    assert [(row["read"], row["calls"]) for row in rows(results)] == [
        ("1 of 4", "1"),
        ("4 of 4", "3"),
    ]


def test_the_question_sets_are_balanced_and_no_description_gives_an_answer_away():
    for experiment in (descriptions.whole_set("en"), descriptions.builder("en")):
        wanted = [experiment.wanted(question) for question in experiment.questions]
        assert wanted.count("usa_ict") == wanted.count("japan_ict")
    assert len(set(descriptions.builder("en").conditions)) == 16
    described = " ".join(
        tool.description
        for tool in descriptions.tools_for(
            descriptions.builder_condition(descriptions.CLAUSES), "en"
        )
    )
    for word in ("BEAD", "Rapidus", "Willow", "Fugaku", "TSMC", "NAIRR", "GENIAC"):
        assert word not in described
