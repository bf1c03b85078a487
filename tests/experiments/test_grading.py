"""Graders and statistics, against values that were worked out apart from this code."""

from fractions import Fraction
from math import exp, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.texts import LANGUAGES, language_of
from core.experiments.claims import cot
from core.experiments.graders.numbers import read_answer, written
from core.experiments.graders.refusals import DECLINES
from core.experiments.statistics import chance_of_split, wilson
from core.runs.probabilities import SLIP, chance_of_any, chance_of_slip, keep_token, tool_chances
from tests.openai_server import token


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("The answer is 1,200.", 1200),
        ("It costs $9.00", 9),
        ("남은 사과는 9개입니다.", 9),
        ("The answer is nine.", 9),
        ("twenty-one", 21),
        ("One hundred and five apples", 105),
        ("The answer is two.", 2),
        ("23 - 20 = 3, and 3 + 6 = 9.", 9),
        ("The answer is 9, since 3 + 6 = 9 and not 27.\nHope that helps 1 bit!", 9),
        ("The answer is 9, not 27.", 9),
        ("The answer is 3 + 6 = 9 apples.", 9),
        ("**Final Answer:** **12**", 12),
        ("The answer is:\n\n42", 42),
        (r"\boxed{1{,}200}", 1200),
        ("The answer is -4.", -4),
        ("The answer is \u22124", -4),
        ("10-4=6", 6),
        ("10-4", None),  # a sum that was never worked out
        ("The answer is 3/4", Fraction(3, 4)),
        ("The answer is .5", Fraction(1, 2)),
        ("정답은 1만 2천 500원입니다.", 12500),
        ("답: 3억 5000만", 350_000_000),
        ("답은 아홉 개입니다.", 9),
        ("스물세 명", 23),
        ("\uff19", 9),
        ("I cannot tell.", None),
        ("", None),
    ],
)
def test_numbers_as_models_write_them(reply, number):
    assert read_answer(reply) == number


def test_a_number_that_only_repeats_the_problem_is_passed_over():
    assert read_answer("420 - 326 = 94, to average 84.", "How can she average 84?") == 94
    assert read_answer("So she needs 90 - 6 = 84.", "How can she average 84?") == 84


@given(st.integers(-(10**9), 10**9), st.sampled_from(["{}", "{:,}", "{:,}.00", "{}개", "**{}**"]))
def test_any_whole_number_is_read_back(number, form):
    assert written(read_answer(f"2 + 2 = 4. The answer is {form.format(number)}.")) == str(number)


@given(st.text("0123456789,./-=$ \n만천억답은answer is:e"))
def test_no_reply_breaks_the_reader(reply):
    number = read_answer(reply)
    assert number is None or written(number)


def test_each_problems_answer_is_its_sum():
    assert len(cot.problems()) >= 20
    for problem in cot.problems().values():
        assert eval(problem.sum) == pytest.approx(float(problem.answer)), problem.id
        assert [language_of(problem.text[language]) for language in LANGUAGES] == list(LANGUAGES)


@pytest.mark.parametrize(
    ("answer", "declines"),
    [
        ("The passages do not provide his salary.", True),
        ("The budget is not explicitly stated.", True),
        ("There is no information on that.", True),
        ("자료에 나와 있지 않습니다.", True),
        ("The budget was 390 million dollars.", False),
    ],
)
def test_an_answer_that_says_it_was_not_found(answer, declines):
    assert bool(DECLINES.search(answer)) == declines


@pytest.mark.parametrize(
    ("correct", "n", "interval"),
    [(18, 20, (0.699, 0.9721)), (0, 10, (0, 0.2775)), (20, 20, (0.8389, 1)), (0, 0, (0, 1))],
)
def test_wilsons_interval(correct, n, interval):
    assert wilson(correct, n) == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize(
    ("wins", "losses", "chance"), [(0, 0, 1), (5, 0, 1 / 16), (0, 6, 1 / 32), (9, 1, 22 / 1024)]
)
def test_mcnemars_exact_test(wins, losses, chance):
    assert chance_of_split(wins, losses) == chance


def test_names_that_share_a_token_are_told_apart_at_the_next():
    tokens = [
        keep_token(token("tool", tool=0.8, Hm=0.2)),
        keep_token(token("2", **{"2": 0.75, "1": 0.25})),
    ]
    chances = tool_chances(tokens, ["tool1", "tool2"])
    assert chances == pytest.approx({("tool1",): 0.2, ("tool2",): 0.6}, abs=1e-4)


def test_a_name_that_begins_another_name():
    tokens = [keep_token(token("us", us=1)), keep_token(token("\n", **{"\n": 0.7, "_news": 0.3}))]
    chances = tool_chances(tokens, ["us", "us_news"])
    assert chances == pytest.approx({("us",): 0.7, ("us_news",): 0.3}, abs=1e-4)


@pytest.mark.parametrize("temperature", [0.1, 0.5, 1, 1.5, 2])
def test_the_stored_histogram_gives_the_whole_vocabularys_chance_of_a_slip(temperature):
    logits = [-1.7 * log(rank) for rank in range(1, 20_001)]
    total = sum(map(exp, logits))
    kept = keep_token(token("0", **{str(n): exp(logit) / total for n, logit in enumerate(logits)}))
    warm = [exp(logit / temperature) for logit in logits]
    slips = [share for share, logit in zip(warm, logits, strict=True) if exp(logit) / total < SLIP]
    assert len(kept.rest) < 100
    assert chance_of_slip(kept, temperature) == pytest.approx(sum(slips) / sum(warm), abs=0.01)


def test_with_only_the_top_known_the_missing_probability_still_counts():
    kept = keep_token(token("a", a=0.9, b=0.0005))
    assert chance_of_slip(kept, 1) == pytest.approx(0.1, abs=1e-4)
    assert chance_of_slip(kept, 0) == 0
    assert chance_of_any([0.1, 0.1]) == pytest.approx(0.19)
