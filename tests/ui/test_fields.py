"""A text field keeps what was typed."""

from streamlit.testing.v1 import AppTest

from core.base.paths import ROOT


def test_an_edit_is_saved_although_its_callback_was_cut_off(monkeypatch):
    app = AppTest.from_string("from ui.shell import main; main()", default_timeout=120).run()
    app.switch_page(str(ROOT / "pages" / "descriptions.py"))
    app.query_params = {"screen": "exercise", "exercise-way": "own"}
    key = "description-library-en"
    app.run().text_input(key).set_value("Books.")

    monkeypatch.setattr("streamlit.runtime.state.SessionState._call_callbacks", lambda *a, **k: 0)
    app.query_params = {"screen": "understand"}
    assert not app.run().exception
    assert app.session_state["visitor"].fields[key] == "Books."
