"""Runs a learner's own loop on the real search, and reports what it does as any run's events."""

from collections.abc import Mapping

from langchain.tools import BaseTool

from core.agent import callbacks
from core.agent.own_code.checks import MAX_MODEL_CALLS, StandIns, check_search, need
from core.agent.own_code.sandbox import sandbox
from core.agent.parser.labels import without_reasoning
from core.agent.parser.turn import Turn
from core.agent.script import ScriptedModel, ScriptedReply, read
from core.agent.use_tool import use_tool
from core.base.messages import CodeError, message
from core.models.chat import notify
from core.runs.events import as_written
from core.runs.prompts import FilledPrompt
from core.runs.run import Ending, SlotSpan
from core.runs.spec import NO_MODEL, ChatMessage, ReactSpec
from core.tools.definition import MAX_INPUT_CHARACTERS, NOTHING_FOUND


def own_loop(spec: ReactSpec, model: ScriptedModel, tools: Mapping[str, BaseTool]) -> Ending:
    lab = Lab(spec, model, tools)
    if spec.model == NO_MODEL:
        notify(message("notice.recorded_replies"))
    # Lines that only try something out, at the top of a part, must not become steps of the run.
    with sandbox(StandIns().functions) as box:
        for part in spec.code:
            box.define(part)
        box.functions = {"search": lab.search, "ask_model": lab.ask_model}
        before = len(box.printed)
        try:
            answer = box.run(f"run_agent({spec.question!r})").data
        finally:
            if printed := box.printed[before:].strip():
                notify(message("notice.printed", text=printed[:2000]))
    need(isinstance(answer, str) and answer.strip(), "code_no_answer")
    if answer.strip() != lab.turn.answer:
        callbacks.report("answer", "code", answer)
    return "answered"


class Lab:
    """The two functions that the learner's code can call."""

    def __init__(
        self, spec: ReactSpec, model: ScriptedModel, tools: Mapping[str, BaseTool]
    ) -> None:
        self.spec, self.model, self.tools = spec, model, tools
        self.turn = Turn("error")  # the latest reply, as our own parser reads it
        self.is_waiting = False  # Its Action has not been run yet.
        self.replies: list[str] = []
        self.observations: list[str] = []

    def ask_model(self, prompt: str) -> str:
        need(len(self.replies) < MAX_MODEL_CALLS, "code_no_end", limit=MAX_MODEL_CALLS)
        if self.spec.model == NO_MODEL:
            self._hold_to_the_recording()
        turns = [ChatMessage(role="user", text=prompt)]
        reply = self.model.reply(FilledPrompt(turns, self._slots(prompt), grammar=None))
        self.turn = turn = read(reply, list(self.tools))
        self.is_waiting = turn.kind == "action"
        if isinstance(reply, ScriptedReply):
            given = as_written(line for line in reply.lines.values() if line.kind != "observation")
            written = f"{given}\n{without_reasoning(reply.rest.text)}" if reply.rest else given
        else:
            written = without_reasoning(reply.text)
        self.replies.append(written)
        return written

    def search(self, report: str, query: str) -> str:
        check_search(report, len(self.observations))
        is_usable = 0 < len(query.strip()) <= MAX_INPUT_CHARACTERS
        if not is_usable and self.turn.kind == "error":  # The model left its Action Input out.
            self.observations.append(NOTHING_FOUND)
            return NOTHING_FOUND
        need(is_usable, "code_query", limit=MAX_INPUT_CHARACTERS)
        is_asked = (report, _plain(query)) == (self.turn.tool, _plain(self.turn.input or ""))
        given = None
        if is_asked and self.is_waiting:
            self.is_waiting, given = False, self.turn.observation
        else:  # The model did not ask for this search, so it is shown as the code's.
            callbacks.report("action", "code", query, tool=report)
        self.observations.append(use_tool(self.tools[report], query, given))
        return self.observations[-1]

    def _hold_to_the_recording(self) -> None:
        """A recorded reply is true only of a run that has done what the recorded one had."""
        if self.is_waiting:
            raise CodeError("code_left_recording", tool=self.turn.tool, input=self.turn.input)
        recorded = len({line.step for line in self.spec.script})
        ended = "code_past_recording" if self.turn.kind == "final" else "code_recording_ended"
        need(len(self.replies) < recorded, ended)

    def _slots(self, prompt: str) -> list[SlotSpan]:
        """The learner's prompt has no template, so the trace colours what can be found in it."""
        values = [
            ("input", self.spec.question),
            *(("tools", t.description) for t in self.spec.tools),
        ]
        if self.replies and self.observations:
            _, first, rest = prompt.partition(self.replies[0] or "Thought")
            between, last, _ = rest.rpartition(self.observations[-1])
            values.append(("agent_scratchpad", first + between + last))
        places = sorted((prompt.find(text), text, slot) for slot, text in values if text)
        slots: list[SlotSpan] = []
        for start, text, slot in places:
            if start >= (slots[-1].end if slots else 0):
                slots.append(SlotSpan(slot=slot, message=0, start=start, end=start + len(text)))
        return slots


def _plain(query: str) -> str:
    """A learner's parser may keep the quotation marks, or read only the first line."""
    return query.strip().partition("\n")[0].strip().strip("\"'")
