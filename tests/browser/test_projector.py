"""In front of a class, at 1280x720, with nothing but the keys."""

import pytest
from playwright.sync_api import expect

from core.base.texts import text
from scripts.app_in_browser import settle
from tests.browser.conftest import ask, card, click
from tests.openai_server import action, final

SMALLEST_TEXT = """root => Math.min(...[...root.querySelectorAll("*")]
    .filter(e => e.offsetHeight && [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()))
    .map(e => parseFloat(getComputedStyle(e).fontSize)))"""
KEYS_ARE_DONE = """() => {
    const mark = document.querySelector("[data-drawing]:not([data-stale=true] *)")?.dataset;
    return mark && mark.place === globalThis.projector?.place
        && mark.drawing !== projector.pressedOn && !projector.moves.length;
}"""
# Those of the words that a person could read: not hidden, scrolled away or under the foot line.
IN_SIGHT = """words => words.filter(word => {
    const texts = document.createTreeWalker(document.querySelector(".st-key-stage"), 4);
    while (texts.nextNode()) {
        const [node, range] = [texts.currentNode, new Range()], at = node.data.indexOf(word);
        if (at < 0 || !node.parentElement.closest(".card, .preview")) continue;
        range.setStart(node, at), range.setEnd(node, at + word.length);
        const { x, y, width, height } = range.getClientRects()[0] ?? {};
        const onTop = height && document.elementFromPoint(x + width / 2, y + height / 2);
        if (onTop === node.parentElement) return true;
    }
})"""


@pytest.fixture
def projector(visit, app):
    return lambda path: visit(f"{app.url}/{path}&projector=1", ready=".where")


def press(page, key, times=1):
    page.wait_for_function(KEYS_ARE_DONE)
    for _ in range(times):
        page.keyboard.press(key)
    page.wait_for_function(KEYS_ARE_DONE)


def press_until(page, key, place):
    """Returns the screens that it went through."""
    seen = []
    for _ in range(12):
        press(page, key)
        seen.append(page.evaluate("projector.place"))
        if seen[-1] == place:
            break
    return list(dict.fromkeys(seen))


def test_the_keys_go_on_and_back_and_one_reset_hides_the_results(projector):
    page = projector("cot?screen=predict")
    hidden, main = page.get_by_text(text("screen.hidden", "en")), page.get_by_test_id("stMain")
    press(page, "PageDown")
    expect(hidden).to_be_visible()
    expect(page.locator(".side")).to_have_count(0)
    press(page, "ArrowRight")
    expect(page.locator(".side")).to_have_count(2)
    assert main.evaluate(SMALLEST_TEXT) >= 22
    assert main.evaluate("main => main.scrollHeight") <= 720

    click(page, text("opening.other", "en"))
    page.get_by_role("combobox").click()
    page.get_by_role("option").first.click()
    *_, last, after = press_until(page, "ArrowRight", "descriptions/predict")
    assert (last, after) == ("cot/understand", "descriptions/predict")
    assert press_until(page, "ArrowLeft", "cot/watch") == ["cot/understand", "cot/watch"]
    expect(hidden).to_have_count(0)
    click(page, text("projector.hide", "en"))
    expect(hidden).to_be_visible()


def test_the_keys_work_the_quiz_and_quick_presses_skip_nothing(projector):
    page = projector("review?screen=quiz")
    press(page, "ArrowRight", times=3)  # The answer, the second question, its answer.
    expect(page.get_by_test_id("stMain").get_by_test_id("stRadio")).to_contain_text("2/")
    expect(page.locator(".alert.good")).to_be_visible()


def test_every_word_of_a_wordy_run_comes_into_sight(lesson, model):
    words = [f"word{number}." for number in range(12)]
    thought, answer = (
        " ".join(f"{'I should think about this some more. ' * 4}{word}" for word in half)
        for half in (words[:6], words[6:])
    )
    model.script(action("usa_ict", "main laws", thought), final(answer))
    page = lesson("trace")
    ask(page, "Which laws?")
    expect(card(page, "answer")).to_contain_text(words[-1])
    settle(page)  # This tab has stopped moving the player that the next one takes over.
    page.goto(f"{page.url}&projector=1&card=0")
    expect(page.locator(".st-key-control-next button")).to_be_enabled()
    settle(page)
    wanted, seen = [*words, "Competition reached"], set()
    for _ in range(35):
        press(page, "ArrowRight")
        settle(page)
        assert page.evaluate("projector.place") == "trace/loop", set(wanted) - seen
        seen |= set(page.evaluate(IN_SIGHT, wanted))
        if words[-1] in seen:
            break
    assert seen == set(wanted)
