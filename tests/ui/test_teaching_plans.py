"""The plans of the curriculum, and the projector's way through them."""

import pytest
from streamlit.testing.v1 import AppTest

from core.base.paths import ROOT
from core.base.texts import catalogue
from core.course.curriculum import Place, lessons, plans, projector_path


@pytest.mark.parametrize("name", plans())
def test_a_plan_takes_its_minutes_and_has_notes_for_each_screen(name):
    assert sum(lesson.minutes for lesson in plans()[name]) == int(name)
    for page, screen in (place for lesson in plans()[name] for place in lesson.places):
        for part in ("say", "ask", "answer", "listen"):
            assert {f"note.{page}.{screen}.{part}", f"note.{page}.{part}"} & set(catalogue("ko"))


def test_off_the_plan_the_keys_reach_every_screen_but_the_instructors():
    path = projector_path(Place("review", "today"), "50")
    taught = (lesson for lesson in lessons().values() if lesson.page != "instructor")
    assert path == [place for lesson in taught for place in lesson.places]


def test_choosing_a_plan_leads_through_its_screens_and_no_others():
    app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120).run()
    app.switch_page(str(ROOT / "pages" / "instructor.py"))
    app.query_params["screen"] = "before"
    app.run().button("plan-50").click().run()
    seen = []
    for _ in range(30):
        assert not app.exception
        lesson, screen = app.session_state["here"]
        seen.append(Place(lesson.page, screen))
        onward = [button for button in app.button if button.key in ("next-screen", "next-page")]
        if not onward:
            break
        app.switch_page(str(ROOT / "pages" / f"{lesson.page}.py"))  # AppTest forgets the page.
        app.query_params = {"screen": screen} if screen else {}
        onward[0].click().run()
    assert seen == [place for lesson in plans()["50"][:-1] for place in lesson.places]
    assert {Place("break_it", "switches"), Place("review", "quiz")} <= set(seen)


@pytest.mark.parametrize(
    ("page", "screen"), [("break_it", "switches"), ("break_it", "mystery"), ("review", "quiz")]
)
def test_one_reset_hides_what_a_rehearsal_revealed(page, screen):
    app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120).run()
    app.switch_page(str(ROOT / "pages" / f"{page}.py"))
    app.query_params = {"screen": screen, "projector": "1"}
    app.run().button("reveal").click().run()
    assert not app.exception and "reveal" not in [button.key for button in app.button]
    reset = catalogue("en")["projector.hide"]
    next(button for button in app.button if button.label == reset).click().run()
    assert not app.exception and "reveal" in [button.key for button in app.button]
