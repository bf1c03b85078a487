import threading

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import ask, card, click, control
from tests.openai_server import Failure, action, final


@pytest.mark.slow
def test_a_failure_is_shown_on_an_earlier_card_and_each_ending_has_a_way_on(visit, app, model):
    stepped_back = threading.Event()

    def refusing(request):
        stepped_back.wait(60)
        return Failure(429, "Slow down.", headers={"retry-after": "3600"})

    model.script(action("usa_ict", "main laws"), otherwise=refusing)
    page = visit(f"{app.url}/trace")
    ask(page, "Which laws?")
    expect(page.locator(".preview").first).to_contain_text("Competition reached")
    control(page, "back").click()
    expect(page.locator(".preview")).to_have_count(0)
    stepped_back.set()
    expect(page.locator(".alert.problem")).to_contain_text("about 60 minutes")
    expect(page.get_by_text("It goes on if")).to_have_count(0)

    model.script(*(action("usa_ict", f"laws {n}") for n in range(8)), final("The 1996 act."))
    click(page, "Retry from where it stopped")
    click(page, "Continue, with up to 16 tool calls")
    expect(card(page, "answer")).to_have_text("The 1996 act.")
    assert len(model.requests) == 9
