"""Chain of thought: the learner's own example and problem."""

from dataclasses import replace

import streamlit as st

from core.base.texts import Language
from core.experiments.claims import cot
from core.experiments.design import Experiment
from core.experiments.graders.numbers import written
from core.experiments.graders.numerals import numbers_in
from ui.session.visitor import t
from ui.widgets.fields import text_field
from ui.widgets.html import Html, alert, tag


def examples(language: Language) -> list[Html]:
    """The steps are all that differs, so they are marked."""
    question, bare, with_steps = cot.tennis_example(language)
    asked, steps = t("cot.setup", question=question, answer=""), with_steps.removesuffix(bare)
    marked = tag("mark", "", steps), with_steps.removeprefix(steps)
    return [tag("span", "", asked, bare), tag("span", "", asked, *marked)]


def example_replies(pair: cot.ChainOfThought) -> list[str]:
    example = pair.example or cot.tennis_example(pair.language)
    return [t("cot.note", answer=reply) for reply in (example.answer_only, example.with_steps)]


def edited(pair: Experiment) -> Experiment:
    assert isinstance(pair, cot.ChainOfThought)
    with st.expander(t("cot.edit"), key="cot-edit"):
        return _with_own_texts(pair)


def _with_own_texts(pair: cot.ChainOfThought) -> cot.ChainOfThought:
    tennis = cot.tennis_example(pair.language)
    example = cot.Example(
        *(
            text_field(
                t(f"cot.example_{name}"), f"cot-{name}", default, lines=1 + (name != "answer_only")
            )
            for name, default in tennis._asdict().items()
        )
    )
    if not all(part.strip() for part in example):
        alert("problem", t("cot.empty_example"))
    elif example != tennis:
        pair = replace(pair, example=example)

    problem = text_field(t("cot.own_problem"), "cot-own-problem", lines=2)
    answer = text_field(t("cot.own_answer"), "cot-own-answer")
    numbers = numbers_in(answer)
    if answer.strip() and len(numbers) != 1:
        alert("problem", t("cot.not_a_number"))
    if not problem.strip():
        return pair
    wanted = written(numbers[0]) if len(numbers) == 1 else ""
    return replace(pair, questions=(cot.OWN,), own_problem=problem, own_answer=wanted)
