"""The chapter in 20 minutes, from Start to the summary, with nothing but the keyboard."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from core.base.texts import text
from core.course.curriculum import route
from scripts.app_in_browser import settle
from tests.browser.conftest import SKIP_EACH_PAIR, control

MOST_SCREENS, MOST_WORDS, MOST_TABS = 14, 120, 150
# What a model, a document or a question says, code, and the labels of controls.
NOT_OUR_PROSE = ".body, .preview, .question, details.search, pre, code, button, label, a, style"
PROSE = """(main, skipped) => [...main.querySelectorAll("*")]
    .filter(each => each.checkVisibility() && !each.closest(skipped))
    .flatMap(each => [...each.childNodes].filter(node => node.nodeType == Node.TEXT_NODE))
    .flatMap(node => node.data.split(/\\s+/)).filter(word => /\\p{L}/u.test(word))"""
STICKING_OUT = """main => [...main.querySelectorAll(".lab *, button, a")]
    .filter(each => each.checkVisibility() && !each.closest("svg, .traveller, .clipped"))
    .filter(each => each.getBoundingClientRect().right > innerWidth + 1)
    .map(each => each.textContent)"""


def press(page, selector):
    """Tabs to it, and presses Enter."""
    for _ in range(MOST_TABS):
        if page.evaluate("selector => !!document.activeElement.closest(selector)", selector):
            page.keyboard.press("Enter")
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {selector}")


def layout_faults(page):
    main, size = page.get_by_test_id("stMain"), page.viewport_size
    faults = [f"sticks out: {words}" for words in main.evaluate(STICKING_OUT)]
    height = main.evaluate("main => main.scrollHeight")
    if size["width"] >= 1280 and height > size["height"]:
        faults.append(f"{height} px high")
    if (words := len(main.evaluate(PROSE, NOT_OUR_PROSE))) > MOST_WORDS:
        faults.append(f"{words} words")
    return faults


def access_faults(page):
    found = Axe().run(page, {"include": [".lab"]}).response["violations"]
    return [f"{rule['id']}: {node['html']}" for rule in found for node in rule["nodes"]]


def play_to_the_end(page):
    """Yields at each card of a run. A pair of runs only grows, so its end stands for it all."""
    if page.locator(".st-key-stage").count():
        while control(page, "next").is_enabled():
            before = page.locator(".st-key-stage").inner_text()
            press(page, ".st-key-control-next")
            expect(page.locator(".st-key-stage")).not_to_have_text(before, use_inner_text=True)
            settle(page)
            yield
    elif page.locator(".st-key-pair-skip, .st-key-pair-replay").count():
        expect(page.locator(".st-key-pair-replay")).to_be_visible()
        settle(page)
    yield


def walk(page, language):
    """Yields the place at each moment that is worth a look, and whether it is the screen's last."""
    for number, place in enumerate(route(), start=1):
        where = text("route.where", language, number=number, screens=len(route()))
        expect(page.locator(".top-line")).to_contain_text(where)
        expect(page.locator("h1")).to_have_text(text(f"{place.page}.title", language))
        if number == 1:
            expect(control(page, "play")).to_contain_text(text("control.pause", language))
            press(page, ".st-key-control-play")
        settle(page)
        for _ in play_to_the_end(page):
            yield place, False
        yield place, True
        if place.screen == "predict":
            press(page, ".st-key-guessing button")
        elif place != route()[-1]:
            press(page, ".st-key-next-screen, .st-key-next-page")


@pytest.mark.parametrize(
    ("language", "theme", "width"),
    [
        ("ko", "dark", 1280),
        pytest.param("en", "light", 1280, marks=pytest.mark.slow),
        pytest.param("en", "dark", 390, marks=pytest.mark.slow),
    ],
)
def test_the_route_by_keyboard(visit, app, language, theme, width):
    assert len(route()) <= MOST_SCREENS
    page = visit(app.url, width, locale=language, color_scheme=theme, reduced_motion="reduce")
    page.evaluate(SKIP_EACH_PAIR)
    faults = set()
    for place, is_last_look in walk(page, language):
        check = access_faults if is_last_look else layout_faults
        faults |= {(place, fault) for fault in check(page)}
    assert faults == set()
    assert page.evaluate(
        "[...document.fonts].some(f => f.family == 'Pretendard' && f.status == 'loaded')"
    )

    expect(page.locator(".prediction")).to_have_count(3)
    yours = text("summary.yours", language, guess="").strip()
    expect(page.locator(".prediction")).to_contain_text([yours] * 3)
    expect(page.locator(".stops .done")).to_have_count(len(route()) - 1)


def test_start_offers_to_go_on_and_the_summary_leads_back(lesson, app):
    page = lesson("cot")
    page.locator(".st-key-guess_first button").click()
    page.locator(".st-key-next-screen button").click()
    expect(page.locator(".takeaway")).to_be_visible()
    page.goto(app.url)
    page.locator(".st-key-go-on button").click()
    expect(page.locator(".takeaway")).to_have_text(text("cot.takeaway", "en"))

    menu = page.locator(".menu")
    menu.get_by_role("link", name=text("page.summary", "en")).click()
    expect(menu.get_by_role("link", name=text("page.cot", "en"))).to_contain_text("done")
    expect(page.locator('[class*="st-key-prediction-skipped"]')).to_have_count(2)
    expect(page.locator(".prediction", has_text="Result:")).to_have_count(1)
    page.get_by_role("link", name=text("summary.predict", "en")).first.click()
    expect(page.locator("h1")).to_have_text(text("descriptions.title", "en"))
