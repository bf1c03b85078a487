"""Chain of thought: the choice of problem, and the learner's own example and problem."""

from dataclasses import replace

import streamlit as st

from core.experiments.claims import cot
from core.experiments.graders.numbers import written
from core.experiments.graders.numerals import numbers_in
from core.experiments.results import recorded
from ui.session.visitor import t, visitor
from ui.widgets.fields import one_of, text_field
from ui.widgets.html import alert


def chosen_pair() -> cot.ChainOfThought:
    """For a horizontal container."""
    language = visitor().language
    options = {}
    for number, (name, problem) in enumerate(cot.problems().items(), start=1):
        live_only = "" if recorded(cot.opening(language, name)).is_whole else t("pair.live_only")
        options[name] = f"{number}. {live_only} {problem.text[language]}"
    pair = cot.opening(language, one_of(t("cot.problem"), "cot-problem", options))
    with st.popover(t("cot.edit"), icon=":material/edit:", key="cot-edit"):
        return _edited(pair)


def _edited(pair: cot.ChainOfThought) -> cot.ChainOfThought:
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
