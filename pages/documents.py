"""Your documents: from a learner's own files to an agent that searches them."""

from core.visitors import store
from ui.lesson.screen_row import choose_screen
from ui.screens.documents import indexing, own_agent
from ui.screens.documents.sources import add_files, describe_sources
from ui.session.visitor import t, visitor
from ui.shell.navigation import next_button
from ui.shell.sidebar import chosen_settings
from ui.widgets.html import alert, draw, tag

screen = choose_screen()
sources = store.list_sources(visitor().id)
draw(tag("p", "", t(f"documents.about_{screen}")))

if screen == "files":
    add_files()
    describe_sources(sources)
elif not sources:
    alert("note", t("documents.none_yet"))
else:
    settings = chosen_settings()
    search = indexing.choose_search(sources, settings)
    retrievers = search and indexing.indexed(sources, search, settings)
    if retrievers and screen == "chunks":
        indexing.draw_chunks_and_search(retrievers)
    if search and screen == "agent":
        if retrievers:
            own_agent.ask_own_agent(sources, search, settings, retrievers)
        own_agent.offer_script(sources, search, settings)

next_button()
