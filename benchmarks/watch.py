"""What Watch adds to a run, on a server that answers in 100 ms: python -m benchmarks.watch

The agent is create_agent with three searches of 2,000 characters and an answer. Runs with and
without Watch take turns, and the medians are compared. It should add under 5%. On a busy
machine the clock also counts the wait for a core, so the processor time is given too.
"""

import statistics
import time
from typing import Any

import click
from langchain.agents import create_agent
from langchain.tools import tool
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from core.watch.handler import Watch
from tests.openai_server import OpenAIServer, calling

SERVER_SECONDS, SEARCHES, MOST_ADDED = 0.1, 3, 0.05


@tool
def search(query: str) -> str:
    """Searches a report."""
    return "A passage. " * 182


def reply(request: dict[str, Any]) -> object:
    time.sleep(SERVER_SECONDS)
    done = sum(turn["role"] == "tool" for turn in request["messages"])
    return "So it is." if done == SEARCHES else calling(("search", {"query": f"part {done}"}))


def seconds_of(agent: Any, watch: Watch | None) -> tuple[float, float]:
    began, used = time.perf_counter(), time.process_time()
    agent.invoke({"messages": [("user", "Why?")]}, {"callbacks": [watch] if watch else []})
    assert not watch or watch.run.answer
    return time.perf_counter() - began, time.process_time() - used


@click.command(help=__doc__)
@click.option("--runs", default=30, help="Of each kind.")
def main(runs: int) -> None:
    with OpenAIServer() as server:
        server.script(otherwise=reply)
        model = ChatOpenAI(model="test-model", base_url=server.url, api_key=SecretStr("none"))
        agent = create_agent(model, [search])
        pairs = [(*seconds_of(agent, None), *seconds_of(agent, Watch())) for _ in range(runs + 1)]
        server.shutdown()
    medians = map(statistics.median, zip(*pairs[1:], strict=True))  # The first warms up.
    alone, work_alone, watched, work_watched = medians
    added = watched / alone - 1
    click.echo(f"alone {alone * 1000:.1f} ms, watched {watched * 1000:.1f} ms, added {added:.1%}")
    click.echo(f"processor time added: {(work_watched - work_alone) * 1000:.1f} ms a run")
    raise SystemExit(added >= MOST_ADDED)


if __name__ == "__main__":
    main()
