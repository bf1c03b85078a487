"""Draws every screen of the curriculum, so that a new one is covered at once."""

import pytest
from streamlit.testing.v1 import AppTest

from core.base.paths import ROOT
from core.base.texts import LANGUAGES, text
from core.course.curriculum import lessons


@pytest.mark.parametrize("model", ["no model", "scripted"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_screen_draws(language, model, request):
    if model == "scripted":
        request.getfixturevalue("rag_lab")
    # One app for all screens: making one takes most of a second.
    app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120)
    app.query_params["lang"] = language
    app.run()
    for lesson in lessons().values():
        app.switch_page(str(ROOT / "pages" / f"{lesson.page}.py"))
        for screen in lesson.screens or [None]:
            app.query_params = {"screen": screen} if screen else {}
            app.run()
            assert not app.exception, (lesson.page, screen)
            assert app.title[0].value == text(f"{lesson.page}.title", language)
