"""The sidebar's model part: where a key goes, and what a test of the connection tells."""

import pytest
from playwright.sync_api import expect

from core.base.texts import text
from tests.browser.conftest import click
from tests.models.test_providers import PAGES, openrouter
from tests.openai_server import Failure, OpenAIServer


def said(key, **values):
    return text(key, "en", **values)


def field(page, key):
    return page.get_by_role("textbox", name=said(key))


def fill_in(page, key, value):
    field(page, key).fill(value)
    field(page, key).press("Enter")


def press_test(page, outcome):
    click(page, said("sidebar.test"))
    expect(page.get_by_test_id("stSidebar").locator(f".alert.{outcome}")).to_be_visible()


@pytest.mark.slow
def test_a_typed_key_goes_to_its_own_server_alone_and_can_be_removed(lesson, server):
    page = lesson("trace")
    key_field = field(page, "sidebar.key")
    server.script(otherwise=lambda request: Failure(401))
    fill_in(page, "sidebar.url", server.url)
    fill_in(page, "sidebar.model_name", "one")
    expect(key_field).not_to_have_attribute("placeholder", said("sidebar.key_is_set"))
    fill_in(page, "sidebar.key", ' "sk-typed" ')
    click(page, said("sidebar.remove_key"))
    expect(key_field).not_to_have_attribute("placeholder", said("sidebar.key_is_set"))
    press_test(page, "problem")
    fill_in(page, "sidebar.key", ' "sk-typed" ')
    expect(key_field).to_have_attribute("placeholder", said("sidebar.key_is_set"))
    press_test(page, "problem")
    assert server.keys == ["Bearer none", "Bearer sk-typed"]

    page.reload()
    expect(key_field).to_have_attribute("placeholder", said("sidebar.key_is_set"))
    assert "sk-typed" not in page.content()
    with OpenAIServer() as other:
        other.script(otherwise=lambda request: Failure(401))
        fill_in(page, "sidebar.url", other.url)
        expect(page.get_by_test_id("stSidebar")).to_contain_text(said("problem.no_model_name"))
        fill_in(page, "sidebar.model_name", "another")
        expect(key_field).not_to_have_attribute("placeholder", said("sidebar.key_is_set"))
        press_test(page, "problem")
        other.shutdown()
    assert other.keys == ["Bearer none"]


def test_what_a_model_lacks_is_said_in_the_sidebar_and_before_a_question(lesson, server):
    server.pages = PAGES[openrouter][1]
    server.script(otherwise=openrouter)
    page = lesson("trace")
    fill_in(page, "sidebar.url", server.url.removesuffix("/v1"))
    expect(page.get_by_role("combobox", name=said("sidebar.model_name"))).to_be_visible()
    press_test(page, "good")
    sidebar = page.get_by_test_id("stSidebar")
    expect(sidebar).to_contain_text(f"{said('ability.tools')}: {said('ability.no')}")
    click(page, said("ask.open"))
    expect(page.get_by_role("dialog")).to_contain_text(said("notice.refused_tools"))


def test_the_larger_model_is_offered_with_its_needs_and_is_remembered(lesson):
    page = lesson("trace")
    page.get_by_role("combobox", name=said("sidebar.provider")).click()
    page.get_by_role("option", name=said("provider.builtin")).click()
    sidebar = page.get_by_test_id("stSidebar")
    expect(sidebar).to_contain_text(said("sidebar.download", size="2.7 GB"))
    large = page.get_by_role("radio", name=said("local_model.builtin-large"))
    sidebar.get_by_text(said("local_model.builtin-large")).click()
    expect(sidebar).to_contain_text("8.7 GB download, and needs about 12.0 GB of memory")
    page.reload()
    sidebar.get_by_text(said("sidebar.model")).click()
    expect(large).to_be_checked()
    fill_in(page, "sidebar.gguf", "own.gguf")
    expect(large).not_to_be_checked()
