"""A public server behind a real nginx, which is set up as docs/hosting.md says."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from core.base.paths import ROOT
from core.base.texts import text
from scripts.app_in_browser import CHROMIUM, free_port, serving, settle
from tests.browser.conftest import ask, card, click
from tests.browser.proxy import documented, nginx
from tests.conftest import clean_environment
from tests.openai_server import final

HOSTS_KEY, GUESTS_KEY = "sk-host-0123456789abcdef", "sk-guest-0123456789abcdef"
NO_COOKIES = 'proxy_hide_header Set-Cookie; proxy_set_header Cookie ""; proxy_pass'
# A guest cannot give a URL, so OpenAI's address is made that of the local server.
START = """
import dataclasses, sys
sys.path.insert(0, sys.argv.pop(1))
from core.models.providers import PROVIDERS
PROVIDERS["openai"] = dataclasses.replace(PROVIDERS["openai"], url=sys.argv.pop(1))
import launch
launch.main()
"""
OTHER_SITE = """server { listen 127.0.0.1:%d; default_type text/html;
    return 200 '<h1>A blog</h1><iframe src="%s" width="1250" height="700"></iframe>'; }"""
CERTIFICATE = "req -x509 -newkey rsa:2048 -nodes -subj /CN=lab -keyout key.pem -out certificate.pem"


@pytest.fixture(scope="module")
def browser(browser):
    """Playwright turns off the storage that Chrome gives another site's frame. This has it."""
    with browser.browser_type.launch(executable_path=CHROMIUM, args=["--disable-features="]) as own:
        yield own


@pytest.fixture(scope="module")
def links(model, tmp_path_factory):
    """The lab's address, and another site's page that frames it with cookies stripped."""
    site = documented("hosting.md")
    folder = tmp_path_factory.mktemp("public")
    environment = clean_environment(folder / "data") | {
        "OPENAI_API_KEY": HOSTS_KEY,
        "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
        "STREAMLIT_SERVER_BASE_URL_PATH": "lab",
    }
    command = (sys.executable, "-c", START, str(ROOT), model.url, "serve", "--public", "--port")
    subprocess.run(["openssl", *CERTIFICATE.split()], cwd=folder, check=True, capture_output=True)
    with serving(environment, folder / "app.log", command) as app:
        site = site.replace("/etc/ssl/lab", str(folder)).replace("http://127.0.0.1:8501", app.url)
        plain, stripped, framing = free_port(), free_port(), free_port()
        sites = [
            site.replace("listen 443", f"listen 127.0.0.1:{plain}"),
            site.replace("listen 443", f"listen 127.0.0.1:{stripped}").replace(
                "proxy_pass", NO_COOKIES
            ),
            OTHER_SITE % (framing, f"https://127.0.0.1:{stripped}/lab/documents"),
        ]
        with nginx(folder, "\n".join(sites), framing):
            yield f"https://127.0.0.1:{plain}/lab", f"http://localhost:{framing}"
    assert "Traceback" not in (folder / "app.log").read_text("utf-8")
    assert not [path for path in folder.rglob("*.*") if GUESTS_KEY.encode() in path.read_bytes()]


@pytest.mark.slow
def test_two_guests_are_apart_and_the_hosts_key_is_never_sent(links, visit, model):
    model.script(otherwise=lambda request: final("For the first guest."))
    first = visit(f"{links[0]}/trace", ready=".lab", ignore_https_errors=True)
    first.get_by_text(text("sidebar.model", "en")).click()
    provider = first.get_by_role("combobox", name="Provider")
    provider.scroll_into_view_if_needed()
    settle(first)  # A list closes when the sidebar scrolls, as it does while the fold opens.
    provider.click()
    expect(first.get_by_role("option")).to_contain_text(["OpenAI", "OpenRouter"])
    assert not re.search("Built-in|Ollama|Another", first.get_by_role("listbox").inner_text())
    first.get_by_role("option", name="OpenAI").click()
    first.get_by_role("textbox", name="API key").fill(GUESTS_KEY)
    first.keyboard.press("Enter")
    expect(first.get_by_role("button", name=text("sidebar.remove_key", "en"))).to_be_visible()
    ask(first, "A private question?")
    expect(card(first, "answer")).to_have_text("For the first guest.")
    first.reload()
    expect(first.get_by_test_id("stMain")).to_contain_text("A private question?")

    second = visit(first.url, ready=".lab", ignore_https_errors=True)
    click(second, text("ask.open", "en"))
    expect(second.get_by_role("dialog")).to_contain_text(text("problem.guest_needs_key", "en"))
    expect(second.locator("body")).not_to_contain_text(re.compile("private question|Instructor"))
    assert set(model.keys) == {f"Bearer {GUESTS_KEY}"}
    flags = [(each["secure"], each["httpOnly"]) for each in second.context.cookies()]
    assert flags == [(True, True)]


@pytest.mark.slow
def test_in_a_frame_and_with_no_cookies_a_guest_uploads_and_is_known_again(links, visit):
    page = visit(links[1], ready="h1", ignore_https_errors=True)
    frame = page.frame_locator("iframe")
    file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": b"The gym opens at six."}
    frame.locator("input[type=file]").set_input_files(file)
    expect(frame.get_by_label("Tool name")).to_have_value("mine")
    page.reload()
    expect(frame.get_by_label("Tool name")).to_have_value("mine")
    expect(frame.get_by_role("button", name=text("documents.fetch", "en"))).to_have_count(0)
    assert page.context.cookies() == []
