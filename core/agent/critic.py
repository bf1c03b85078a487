"""A critic judges each answer against the Observations, and sends a failing one back."""

from collections.abc import Callable
from typing import Any

from langchain.messages import ToolMessage
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableLambda, ensure_config

from core.agent.answer_checks import unsupported
from core.agent.callbacks import replay, report
from core.agent.plain import searches_by_code
from core.agent.script import ScriptedModel
from core.base.messages import message
from core.models.chat import notify
from core.runs.events import Event
from core.runs.prompts import critic_prompt
from core.runs.run import Ending
from core.runs.spec import JudgeSpec, RunSpec, earlier_exchanges
from core.runs.verdict import read_verdict
from core.small_model.critic_help import with_verdict_grammar

MAX_FEEDBACK_CHARACTERS = 500


class Evidence(BaseCallbackHandler):
    """A second listener to one try. It keeps what the critic needs."""

    def __init__(self, spec: RunSpec) -> None:
        earlier = (line for exchange in earlier_exchanges(spec) for line in exchange.events)
        self.observations = [line.text for line in earlier if line.kind == "observation"]
        self.answer = ""

    def on_tool_end(self, output: ToolMessage, **_: Any) -> None:
        self.observations.append(str(output.content))

    def on_custom_event(self, name: str, data: Any, **_: Any) -> None:
        if isinstance(data, Event) and data.kind == "observation":
            self.observations.append(data.text)
        elif isinstance(data, Event) and data.kind == "answer":
            self.answer = data.text


def with_critic(spec: RunSpec, model: ScriptedModel, agent: Callable[[RunSpec], Ending]) -> Ending:
    assert spec.critic
    attempt = spec
    for tries_left in reversed(range(spec.critic.tries)):
        evidence = Evidence(spec)
        listened_to = RunnableLambda[RunSpec, Ending](agent).with_config(callbacks=[evidence])
        if (ending := listened_to.invoke(attempt, ensure_config())) != "answered":
            return ending
        if (feedback := objection(spec, model, evidence)) is None:
            return "answered"
        if tries_left:
            again = spec.critic.again.format(feedback=feedback)
            report("correction", "code", again)
            # The feedback is for the model. Where code searches, it searches with the question.
            attempt = spec.changed(
                question=f"{spec.question}\n{again}", script=searches_by_code(spec)
            )
    return "insufficient_evidence"


def objection(spec: RunSpec, model: ScriptedModel, evidence: Evidence) -> str | None:
    """None if the answer passes. The plain check only informs the learner."""
    assert spec.critic
    marked = ", ".join(unsupported(evidence.answer, [spec.question, *evidence.observations]))
    notify(message("notice.unsupported", marked=marked) if marked else message("notice.supported"))
    prompt = critic_prompt(spec, "\n\n".join(evidence.observations), evidence.answer)
    reply = model.real.reply(with_verdict_grammar(prompt, spec.model), stop=None)
    report("verdict", "model", reply.text)
    verdict = None if reply.cut_off else read_verdict(reply.text)
    if verdict and verdict.passes:
        return None
    return (verdict.feedback[:MAX_FEEDBACK_CHARACTERS] if verdict else "") or spec.critic.unreadable


def judge(spec: JudgeSpec, model: ScriptedModel) -> Ending:
    """The critic alone, on the Observation and the answer that the script gives."""
    evidence = Evidence(spec)
    for line in spec.script:
        replay(line)
        evidence.on_custom_event("event", line)
    return "answered" if objection(spec, model, evidence) is None else "insufficient_evidence"
