"""One class on two processes behind a real nginx, which is set up as docs/classroom.md says."""

import re
from contextlib import ExitStack
from types import SimpleNamespace

import httpx2
import pytest
from playwright.sync_api import expect

from scripts.app_in_browser import CLASSROOM, free_port, serving
from tests.browser.conftest import app_environment, ask, card, click
from tests.browser.proxy import documented, nginx
from tests.openai_server import final
from ui.session.cookie import COOKIE

pytestmark = pytest.mark.slow
CAP = 6000


@pytest.fixture
def hall(home, server, tmp_path, visit):
    site, front, log = documented("classroom.md"), free_port(), tmp_path / "class.log"
    url, taken = f"http://127.0.0.1:{front}", set()
    environment = app_environment(home, server) | {"STREAMLIT_SERVER_ADDRESS": "127.0.0.1"}
    with ExitStack() as running:
        # The second is given no cap, and has to take the first one's.
        apps = [
            running.enter_context(serving(environment | more, log, CLASSROOM))
            for more in ({"RAG_LAB_CLASS_TOKENS": str(CAP)}, {})
        ]
        for port, app in zip((8501, 8502), apps, strict=True):
            site = site.replace(f"127.0.0.1:{port};", f"{app.url.removeprefix('http://')};")
        told = f"listen 127.0.0.1:{front}; add_header Served-By $upstream_addr;"
        running.enter_context(nginx(tmp_path, site.replace("listen 8080;", told), front))
        join, teach = re.findall(r"\?(?:code|instructor)=\w+", log.read_text("utf-8"))[-2:]

        def visit_on(app, path):
            """As a new visitor, with a cookie that nginx sends to that process."""
            for name in {f"{number:032x}" for number in range(99)} - taken:
                sent = {"cookie": f"{COOKIE}={name}"}
                reply = httpx2.get(
                    f"{url}/_stcore/health", headers=sent, trust_env=False, timeout=120
                )
                if app.url.endswith(reply.headers["served-by"]):
                    break
            taken.add(name)
            cookie = {"name": COOKIE, "value": name, "domain": "127.0.0.1", "path": "/"}
            return visit(f"{url}/{path}", ready=".lab", storage_state={"cookies": [cookie]})

        yield SimpleNamespace(url=url, apps=apps, join=join, teach=teach, visit_on=visit_on)
    assert "Traceback" not in log.read_text("utf-8")


def test_two_processes_are_one_class_also_after_one_is_killed(hall, server):
    first, second = hall.apps
    teacher = hall.visit_on(first, f"instructor{hall.teach}&screen=room")
    near, far = (hall.visit_on(app, f"cot{hall.join}") for app in hall.apps)
    for student in (near, far):
        click(student, "B does better")
        expect(student.get_by_text("Your guess is in")).to_be_visible()
    expect(teacher.locator(".tally tbody td").last).to_have_text("2")
    teacher.get_by_test_id("stMain").get_by_text("Chain of thought", exact=True).click()
    for student in (near, far):
        expect(student.locator(".side")).to_have_count(2)

    for student in (near, far):  # Each has then had one turn, so they queue as they come.
        student.goto(f"{hall.url}/trace")
        ask(student, "왜요? " * 480)
        expect(student.locator(".alert.problem")).to_contain_text(f"{CAP:,}")

    teacher.get_by_text("Pause students").click()
    for place, student in enumerate((far, near), start=1):
        student.goto(f"{hall.url}/trace")
        ask(student, f"Question {place}?")
        expect(student.locator(".status")).to_contain_text(f"Your place in the queue: {place}")
    expect(teacher.get_by_text("0 under way, 2 waiting")).to_be_visible()

    second.process.kill()
    expect(teacher.get_by_text("0 under way, 1 waiting")).to_be_visible()
    expect(near.locator(".status")).to_contain_text("Your place in the queue: 1")
    assert server.requests == []
    server.script(final("So."))
    teacher.get_by_text("Pause students").click()
    expect(card(near, "answer")).to_have_text("So.")
    expect(teacher.get_by_text(f"Tokens: 120 of {CAP:,}")).to_be_visible()

    far.goto(f"{hall.url}/cot?screen=predict")
    click(far, "A does better")
    expect(far.locator(".side")).to_have_count(2)
    teacher.get_by_text("What they learnt").click()
    expect(teacher.get_by_text("Students who have joined: 2")).to_be_visible()
    teacher.get_by_text("All first answers").click()
    expect(teacher.locator(".bars tbody tr")).to_have_text([re.compile("✓.*2$")])
