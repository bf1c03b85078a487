"""Your tools: the recorded example, before and after its descriptions were rewritten."""

import streamlit as st

from core.experiments.bench.design import example
from core.experiments.matching import recorded
from ui.lesson.measured import how_measured
from ui.screens.your_tools import findings
from ui.session.visitor import t, visitor
from ui.widgets.charts import table
from ui.widgets.fields import either
from ui.widgets.html import alert, draw, tag


def draw_example() -> None:
    language = visitor().language
    bench = example(language)
    results = recorded(bench)
    names = {name: bench.label(name, language) for name in bench.conditions}
    draw(tag("p", "", t("your_tools.about_example")))
    if results.is_whole:
        scores, misses = st.columns(2, gap="medium")
        with scores:
            findings.draw_scores(bench, results)
            how_measured(results, "", t("your_tools.method"))
        with misses:
            shown = either(t("your_tools.version"), "bench-version", names)
            findings.draw_misses(bench, results, shown)
    else:
        alert("note", t("your_tools.not_recorded"))

    before, after = (version.tools for version in bench.versions)
    rows = [
        (old.name, old.description, new.description) for old, new in zip(before, after, strict=True)
    ]
    with st.expander(t("your_tools.all_tools"), expanded=not results.is_whole):
        draw(table("", (t("your_tools.tool"), *names.values()), rows))
    if results.is_whole:
        with st.expander(t("your_tools.confusion")):
            draw(findings.matrix(bench, results, shown))
        findings.offer_every_pick(bench, results)
