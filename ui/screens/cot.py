"""Chain of thought: the learner's own example and problem."""

from dataclasses import replace

import streamlit as st

from core.base.texts import Language
from core.experiments.claims import cot
from core.experiments.design import Experiment
from core.experiments.graders.numbers import written
from core.experiments.graders.numerals import numbers_in
from ui.lesson.going_live import button_row
from ui.session.visitor import t
from ui.widgets.fields import original_button, text_field, text_of
from ui.widgets.html import Html, alert, draw, tag


def examples(language: Language) -> list[Html]:
    """The steps are all that differs, so they are marked."""
    question, bare, with_steps = cot.tennis_example(language)
    asked, steps = t("cot.setup", question=question, answer=""), with_steps.removesuffix(bare)
    marked = tag("mark", "", steps), with_steps.removeprefix(steps)
    return [tag("span", "", asked, bare), tag("span", "", asked, *marked)]


def example_replies(pair: cot.ChainOfThought) -> list[str]:
    example = pair.example or cot.tennis_example(pair.language)
    return [t("cot.note", answer=reply) for reply in (example.answer_only, example.with_steps)]


def with_own_example(experiment: Experiment) -> cot.ChainOfThought:
    """An example with an empty part is not used."""
    assert isinstance(experiment, cot.ChainOfThought)
    originals = _originals(experiment.language)
    example = cot.Example(*(text_of(name, text) for name, text in originals.items()))
    is_own = example != cot.tennis_example(experiment.language) and all(map(str.strip, example))
    return replace(experiment, example=example) if is_own else experiment


def offer_the_original(language: Language) -> None:
    originals = _originals(language) | {"cot-own-problem": ""}
    if any(text_of(name, text) != text for name, text in originals.items()):
        with button_row():
            original_button(originals)
            draw(tag("p", "aside", t("field.edited")))


def edited(pair: Experiment) -> Experiment:
    with st.expander(t("cot.edit"), key="cot-edit"):
        return _with_own_texts(pair)


def _originals(language: Language) -> dict[str, str]:
    return {f"cot-{part}": text for part, text in cot.tennis_example(language)._asdict().items()}


def _with_own_texts(pair: Experiment) -> Experiment:
    texts = [
        text_field(t(f"cot.example_{part}"), f"cot-{part}", text, lines=1 + (part != "answer_only"))
        for part, text in cot.tennis_example(pair.language)._asdict().items()
    ]
    if not all(map(str.strip, texts)):
        alert("problem", t("cot.empty_example"))
    pair = with_own_example(pair)

    problem = text_field(t("cot.own_problem"), "cot-own-problem", lines=2)
    answer = text_field(t("cot.own_answer"), "cot-own-answer")
    numbers = numbers_in(answer)
    if answer.strip() and len(numbers) != 1:
        alert("problem", t("cot.not_a_number"))
    if not problem.strip():
        return pair
    wanted = written(numbers[0]) if len(numbers) == 1 else ""
    return replace(pair, questions=(cot.OWN,), own_problem=problem, own_answer=wanted)
