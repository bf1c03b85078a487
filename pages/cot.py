"""Chain of thought: the same sum, after an example with its steps and one without."""

import streamlit as st

from core.experiments.claims import cot
from ui.lesson import outline
from ui.lesson.question_set import folded_set, headline, results_on_show
from ui.lesson.run_dialog import run_dialog
from ui.lesson.screen_row import choose_screen
from ui.lesson.side_by_side import SideBySide
from ui.screens.cot import chosen_pair
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button
from ui.widgets.html import draw, tag

language = visitor().language
opening, tennis = cot.opening(language), cot.tennis_example(language)
screen = choose_screen()

if screen == "predict":
    setups = [
        t("cot.setup", question=tennis.question, answer=answer)
        for answer in (tennis.answer_only, tennis.with_steps)
    ]
    outline.predict("cot", opening, setups)

elif screen == "watch":
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        pair = chosen_pair()
    example = pair.example or tennis
    notes = [t("cot.note", answer=answer) for answer in (example.answer_only, example.with_steps)]
    draw(outline.question_line(pair.wording(pair.questions[0])))
    if SideBySide(pair, "cot" if pair == opening else None, notes).draw() and pair == opening:
        draw(tag("p", "", t("cot.try_harder")))

else:
    whole = cot.whole_set(language)
    headline(results_on_show(whole), ("few_shot", "few_shot_cot"))
    draw(tag("p", "", t("cot.understand")))
    outline.recap("cot", "assets/snippets/chain_of_thought.py", "ask_with_steps")
    outline.check_question("cot", right="b")
    folded_set(whole, "cot", costs=("output_tokens", "input_tokens"))

run_dialog()
next_button()
