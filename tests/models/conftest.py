import pytest

from core.running import runner
from core.running.specs import new_spec
from core.tools.lookup import shipped_tool


@pytest.fixture
def run_with(settings):
    """Runs a question with two small tools, on whatever the server has been told to reply."""

    def run(strategy="react", question="Where is order A1002?", on=settings, **changes):
        tools = [shipped_tool(name, "en") for name in ("order_status", "calculator")]
        spec = new_spec(question, on, strategy=strategy, tools=tools, embeddings=False)
        return runner.finish(runner.start(spec.changed(**changes), on))

    return run


def calls(run):
    return [[event.tool, event.text] for event in run.events if event.kind == "action"]


def notices(run):
    return [event.message.key.removeprefix("notice.") for event in run.events if event.message]
