"""What the server does as it starts, and every few minutes after, however it was started."""

import gc
import os
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from streamlit import config

from core.base.background_task import Task
from core.base.messages import LabError, Progress
from core.base.pinned_models import GPT2_VOCABULARY, downloads
from core.base.texts import text
from core.classroom.room import addresses, current_room
from core.cli.terminal import language
from core.models.settings import load_env_file, variable
from core.visitors import limits, store
from core.visitors.roles import is_loopback, serves_guests
from ui.session.owner import owner_code
from ui.session.visitor import visitors

TIDY_SECONDS = 300
OPEN_FILES = 10_240  # the most that macOS grants
NEW_OBJECTS_A_COLLECTION = 20_000  # At Python's own 700, each click would look for garbage.


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    with suppress(LabError):  # The first page reports it.
        load_env_file()
    allow_many_open_files()
    if serves_guests():
        _open_to_guests()
    elif not current_room():
        _print_the_owners_link()
    threading.Thread(target=_keep_tidy, name="tidy", daemon=True).start()
    gc.freeze()  # What is loaded by now stays, so no collection need go through it again.
    gc.set_threshold(NEW_OBJECTS_A_COLLECTION)
    gc.enable()
    yield


def allow_many_open_files() -> None:
    """Streamlit holds four for each tab, and macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):  # A host may forbid it.
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(OPEN_FILES, most)), most))


def _print_the_owners_link() -> None:
    is_closed = is_loopback(st.get_option("server.address") or "0.0.0.0")
    site, *_ = addresses(st.get_option("server.port"), ["localhost"] if is_closed else [])
    if not variable("RAG_LAB_PUBLIC_URL"):
        site = f"{site}/{st.get_option('server.baseUrlPath')}".rstrip("/")
    _tell_host("host.owner_link", link=f"{site}/?owner={owner_code()}")


def _open_to_guests() -> None:
    downloads.locked = True
    _tell_host("host.public", port=st.get_option("server.port"))
    if variable("OPENAI_API_KEY"):
        _tell_host("host.key_unused")
    # The OpenAI client reads these by itself, and would send the host's account with a request.
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        del os.environ[name]
    config.set_option("server.maxUploadSize", limits.FILE_MEGABYTES)
    # The check needs a cookie, which an iframe or the host may strip, and then no upload works.
    # An upload's address holds its session's secret id, which another site cannot know.
    config.set_option("server.enableXsrfProtection", False)
    if variable("RAG_LAB_FETCH_VOCABULARY") == "1":
        Task(_fetch_vocabulary)
    elif GPT2_VOCABULARY.bytes_missing():
        _tell_host("host.no_vocabulary")


def _fetch_vocabulary(progress: Progress) -> None:
    from core.base.downloads import download

    downloads.by_instructor.set(True)  # in this thread alone
    try:
        download(GPT2_VOCABULARY, progress)
    except LabError as error:
        print(error.message.say(language()), file=sys.stderr, flush=True)


def _keep_tidy() -> None:
    while True:
        time.sleep(TIDY_SECONDS)
        for each in visitors:
            each.saver.try_again()
        visitors.let_go()
        with suppress(LabError, OSError):  # It is tried again next time.
            if serves_guests() or store.idle_guests(limits.EXPIRY_HOURS * limits.HOUR_SECONDS):
                from core.visitors.uploads import expire_guests

                expire_guests()


def _tell_host(key: str, **values: object) -> None:
    print(text(key, language(), **values), file=sys.stderr, flush=True)
