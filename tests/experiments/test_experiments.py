import csv
import io
import threading
from collections import Counter
from dataclasses import replace

import pytest

from core.base.texts import LANGUAGES
from core.course.folder import shipped
from core.experiments.batch import Batch
from core.experiments.catalogue import to_record
from core.experiments.claims import cot, descriptions, exercise, plain_vs_agent, temperature
from core.experiments.matching import recorded
from core.experiments.results import Results
from core.experiments.summary import verdict
from core.runs.probabilities import chance_of_tool
from tests.openai_server import Failure, Silence, Stream, action, final, picking_the_first_tool

VAGUE, PRECISE = descriptions.vague_and_precise("en", shipped()).conditions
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
    for experiment in to_record(language, shipped()):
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


def test_the_exercise_reads_a_name_that_the_model_spelt_whole(server, run_batch):
    server.script(otherwise=picking_the_first_tool)
    results = run_batch(exercise.Exercise("ko", ("precise",), ("roommate",))).results()
    (run,), graded = results.cells["precise", "roommate"]
    assert (graded, len(server.requests)) == (("wrong", "library"), 1)
    assert chance_of_tool(run, "tool2") == pytest.approx(0.25, abs=1e-4)


@pytest.mark.parametrize("style", ["standard", "small"])
def test_temperature_0_repeats_the_request_of_the_last_pairing(style, settings):
    settings, question = (
        replace(settings, prompt=style),
        temperature.whole_set("en", shipped()).questions[0],
    )
    pairing = descriptions.whole_set("ko", shipped()), "telling_precise_japan_first"
    one, other = (
        each.spec(each.cell(condition, question)[0], settings, {})
        for each, condition in (pairing, (temperature.whole_set("ko", shipped()), "t0.0"))
    )
    assert one == other


def test_a_provider_without_log_probabilities_still_gives_a_choice(server, run_batch):
    server.script(Failure(400, "logprobs is not supported"), "tool1")
    asked = exercise.Exercise("en", ("precise",), ("late_fee",))
    (run,), graded = run_batch(asked).results().cells["precise", "late_fee"]
    assert (graded.outcome, run.events[0].message.key) == ("right", "notice.refused_logprobs")
    assert chance_of_tool(run, "tool1") is None


def test_temperature_tells_a_wrong_tool_from_a_broken_format(server, run_batch):
    replies = (action("japan_ict", "x"), action("usa_ict", "x"), "Thougt ActoN")
    server.script(*replies, Stream("Thought: on and on", finish="length"))
    conditions = ("t0.0", "t1.0", "t1.5", "t2.0")
    results = run_batch(temperature.Temperature("en", conditions, ("jp_wafers",))).results()
    assert [row["outcome"] for row in rows(results)] == ["right", "wrong", "broken", "broken"]
    assert [request["temperature"] for request in server.requests] == [0, 1, 1.5, 2]


def test_plain_rag_gets_both_reports_and_as_many_passages_as_the_agent(server, run_batch):
    searches = (action("usa_ict", "main ICT policies"), action("japan_ict", "main ICT policies"))
    answer = final("US: CHIPS Act, BEAD. Japan: Rapidus, Society 5.0")
    server.script(*searches, answer, "The US has the CHIPS Act.")
    results = run_batch(
        replace(plain_vs_agent.whole_set("en", shipped()), questions=("compare",)), concurrency=4
    ).results()
    plain, agent = (plain_vs_agent.passages(cell.runs[0]) for cell in results.cells.values())
    assert (len(plain), {passage.file for passage in plain}) == (
        len(agent),
        {"usa_ict.pdf", "japan_ict.pdf"},
    )
    assert [(row["read"], row["calls"]) for row in rows(results)] == [
        ("1 of 4", "1"),
        ("4 of 4", "3"),
    ]


def test_the_question_sets_are_balanced():
    for experiment, counts in ((descriptions.whole_set, [10] * 2), (exercise.builder, [3] * 4)):
        whole = experiment("en", shipped())
        assert list(Counter(map(whole.wanted, whole.questions)).values()) == counts
    assert len(set(exercise.builder("en", shipped()).conditions)) == 16


@pytest.mark.parametrize(
    ("misses", "point"),
    [([0, 2, 2, 3, 20], "t1.5"), ([1, 3, 0, 0, 3], "never"), ([0, 3, 0, 0, 0], "t0.5")],
)
def test_it_breaks_where_more_than_one_question_in_ten_is_lost(misses, point):
    whole = temperature.whole_set("ko", shipped())
    right = {
        key.question: run for key, run in recorded(whole).runs.items() if key.condition == "t0.0"
    }
    runs = {
        whole.cell(condition, question)[0]: run.changed(events=()) if number < lost else run
        for condition, lost in zip(whole.conditions, misses, strict=True)
        for number, (question, run) in enumerate(right.items())
    }
    assert temperature.breaking_point(Results(whole, runs)) == point
    runs.popitem()
    assert temperature.breaking_point(Results(whole, runs)) == ""
