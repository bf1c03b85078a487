"""A plain server, as someone sees it who comes through a tunnel or a proxy."""

import re

import pytest
from playwright.sync_api import expect

from core.base.texts import text
from scripts.app_in_browser import free_port, serving
from tests.browser.conftest import app_environment, ask, card, click
from tests.browser.proxy import documented, nginx
from tests.conftest import KEY
from tests.openai_server import final


@pytest.mark.slow
def test_a_stranger_is_a_guest_until_they_open_the_owners_link(visit, home, server, tmp_path):
    environment, log = app_environment(home, server), tmp_path / "app.log"
    inside, outside = free_port(), free_port()
    site = re.sub(r"listen 443 ssl|ssl_cert.*;", "", documented("hosting.md")).replace("/lab/", "/")
    site = site.replace(";", f"listen 127.0.0.1:{outside};", 1).replace(":8501", f":{inside}")
    url = f"http://127.0.0.1:{outside}"
    with serving(environment, log, port=inside), nginx(tmp_path, site, outside):
        page = visit(f"{url}/trace", ready=".lab")
        page.goto(f"{url}/trace?owner={'0' * 32}")
        expect(page.get_by_text(text("host.not_the_owner", "en"))).to_be_visible()
        click(page, "Ask your own")
        expect(page.get_by_role("dialog")).to_contain_text(text("problem.guest_needs_key", "en"))
        assert server.keys == []

        (query,) = re.findall(r"\?owner=\w+", log.read_text("utf-8"))
        page.goto(f"{url}/trace{query}")
        server.script(final("So."))
        ask(page, "Why?")
        expect(card(page, "answer")).to_have_text("So.")
        assert server.keys == [f"Bearer {KEY}"] and "owner=" not in page.url
    assert (home / "owner-code").read_text("ascii") == query.partition("=")[2]
    assert "Traceback" not in log.read_text("utf-8")
