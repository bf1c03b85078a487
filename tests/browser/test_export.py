"""The one-file export, and the frame that a notebook shows it in. Neither needs the app."""

from playwright.sync_api import expect

from core.base.markup import tag
from core.runs.export import as_html
from core.runs.picture.boxes import FILES
from core.watch.notebook_view import as_frame
from scripts.icon_font import TTFont, glyphs_by_name, icons_used
from tests.openai_server import action, final

AWKWARD = '</script></template><img src=x onerror="document.title=1"> ![](x.png) $5 ~3~'


def opened(browser, file, html):
    file.write_text(html, "utf-8")
    page = browser.new_context(offline=True).new_page()
    seen = []
    page.on("request", lambda request: seen.append(request.url))
    page.on("pageerror", lambda error: seen.append(error.message))
    page.on("console", lambda message: seen.append(message.text))
    page.clock.install()
    page.goto(file.as_uri())
    return page, seen


def test_it_plays_offline_and_its_parts_open(browser, ask, tmp_path):
    run = ask(action("usa_ict", f"BEAD {AWKWARD}", AWKWARD), final(AWKWARD), question=AWKWARD)
    page, seen = opened(browser, tmp_path / "run.html", as_html([("", run)], "en"))
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.clock.run_for(60_000)
    expect(page.locator(".lines .answer .body")).to_have_text(AWKWARD)
    expect(page.locator("[aria-current]")).to_have_attribute("data-part", "answer")
    expect(page.locator(".picture svg .taken")).to_have_count(2)

    for _ in range(2):
        page.get_by_role("button", name="Back").click()
    expect(page.locator(".lines .card:not(.notice):visible")).to_have_count(4)
    expect(page.locator(".lines .answer")).to_be_hidden()
    holds = {"prompt": f"Question: {AWKWARD}", "model": "Action: usa_ict", "parser": "BEAD"}
    for part, words in (holds | {"tool-1": "usa_ict.pdf", "scratchpad": "usa_ict.pdf"}).items():
        page.locator(f"[data-part={part}]").click()
        expect(page.get_by_role("dialog")).to_contain_text(words)
        page.get_by_role("button", name="Close").click()
    assert (page.title(), page.locator("img").count()) == (AWKWARD, 0)
    assert seen == [page.url]
    page.context.close()


def test_in_a_notebook_it_stands_at_its_end_and_steps_back(browser, ask, tmp_path):
    run = ask(final(AWKWARD), question=AWKWARD)
    notebook = tag("body", "", as_frame(run))
    page, seen = opened(browser, tmp_path / "notebook.html", f'<meta charset="utf-8">{notebook}')
    frame = page.frame_locator("iframe")
    expect(frame.locator(".lines .answer .body")).to_be_visible()
    frame.get_by_role("button", name="Back").click()
    expect(frame.locator("[aria-current]")).to_have_attribute("data-part", "model")
    assert (page.locator("img").count(), seen) == (0, [page.url])
    page.context.close()


def test_the_export_has_every_icon():
    assert icons_used() <= set(glyphs_by_name(TTFont(FILES / "icons.woff2")))
