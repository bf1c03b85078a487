"""The runs of the Tool calling, Many tools and Check the answer pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.agent.answer_checks import unsupported
from core.base.texts import Language
from core.course.questions import Fact, read_bank
from core.course.recordings import RecordingKey
from core.experiments.design import Runs, Verdict, table_of
from core.experiments.graders.answers import Answers, by_fates, fates
from core.models.settings import Settings
from core.running.specs import following, new_spec, with_critic
from core.runs.events import Event
from core.runs.prompts import read_prompt_file
from core.runs.run import Run
from core.runs.spec import Mode, Prompt, RunSpec, ToolSpec, earlier_exchanges
from core.tools.lookup import company_tools

QUESTIONS = (
    *("order_and_stock", "her_team_sales", "leave_and_order"),  # Each needs two tools.
    *("webcam_price", "return_period"),
)
MODES: tuple[Mode, ...] = ("model_decides", "tool_first", "shortlist")
FIRST = "order"  # The follow-ups come after this one.
FOLLOW_UPS = ("its_id", "its_date", "its_status", "its_number")


def company_spec(
    question: str, settings: Settings, tools: Sequence[ToolSpec], mode: Mode = "model_decides"
) -> RunSpec:
    """Only the shortlist needs the embedder."""
    spec = new_spec(
        question, settings, strategy="tool-calling", tools=tools, embeddings=mode == "shortlist"
    )
    return spec.changed(mode=mode)


@dataclass(frozen=True)
class TextOrCalls(Answers):
    scene = "tool-calling"
    table = table_of({"text_react": None, "tool_calling": None})
    as_traced = "text_react"

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        if key.scene == self.scene:
            return new_spec(self.wording(key.question), settings, strategy="tool-calling")
        return new_spec(self.wording(key.question), settings)

    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """The idea is that it is one loop: in either form the model searches, and then answers."""
        return all(
            run.answer and any(event.sources for event in run.events)
            for run in (first[0], second[0])
        )


class Setup(NamedTuple):
    mode: Mode = MODES[0]
    has_tools: bool = True
    has_memory: bool = False
    has_draft: bool = False  # Code plays the first call and the first answer.
    has_critic: bool = False


CONDITIONS = table_of(
    {
        **{mode: Setup(mode) for mode in MODES},
        "chatbot": Setup(has_tools=False),
        "without_memory": Setup(),
        "with_memory": Setup(has_memory=True),
        "draft": Setup(has_draft=True),
        "with_critic": Setup(has_draft=True, has_critic=True),
    }
)


@dataclass(frozen=True)
class Company(Answers):
    scene = "many-tools"
    table = CONDITIONS

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        """A fact counts only if a tool gave it: "usually 30 days" is a guess, even if right."""
        run, asked = runs[0], self.question(question)
        if not (asked.fact and run.answer):
            return super().grade(question, runs)
        said = zip(asked.asked_facts, fates(run.answer, asked, self.language), strict=True)
        seen = [
            *(line for turn in earlier_exchanges(run.spec) for line in turn.events),
            *run.events,
        ]
        return by_fates(
            [fate if any(self._gives(e, fact) for e in seen) else "missing" for fact, fate in said]
        )

    def _gives(self, event: Event, fact: Fact) -> bool:
        """A query may give a count as that many rows."""
        is_its_result = (event.kind, event.tool) == ("observation", fact.tool)
        is_counted = is_its_result and len(event.text.splitlines()) == fact.number
        return is_counted or fact.is_found_by(event, self.language)

    def shared_prefix(self, key: RecordingKey) -> str:
        return self.scene

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec | None:
        setup = CONDITIONS[key.condition].change
        question, tools = self.wording(key.question), company_tools(self.language)
        spec = company_spec(question, settings, tools, setup.mode)
        if not setup.has_tools:
            fields = {"style": settings.style, **read_prompt_file("chatbot", self.language)}
            alone = {"strategy": "solve", "tools": (), "grammar": False}
            return spec.changed(**alone, prompt=Prompt.model_validate(fields))
        if setup.has_memory:
            first = earlier.get(self.cell(MODES[0], FIRST)[0])
            return following(first, spec) if first else None
        if setup.has_draft:
            spec = spec.changed(script=_draft(key.question, self.language))
        return with_critic(spec) if setup.has_critic else spec


class ManyTools(Company):
    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """The agent joined what two tools gave."""
        used = {line.tool for line in second[0].events if line.kind == "observation"}
        return len(used) > 1 and super().shows_idea(question, first, second)


class Memory(Company):
    def run_keys(self) -> list[RecordingKey]:
        return self.cell(MODES[0], FIRST) + super().run_keys()


class Criticised(Company):
    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """One rejection mended all of the answer."""
        run = second[0]
        results = [line.text for line in run.events if line.kind == "observation"]
        is_mended = not unsupported(run.answer or "", [run.spec.question, *results])
        is_sent_back_once = sum(line.kind == "verdict" for line in run.events) == 2
        return is_mended and is_sent_back_once and super().shows_idea(question, first, second)


def _draft(question: str, language: Language) -> tuple[Event, Event]:
    """The tool is really run between the two."""
    draft = read_bank("company")["draft"][question]
    call = Event(kind="action", author="code", tool=draft["tool"], text=draft["input"][language])
    return call, Event(kind="answer", author="code", text=draft["answer"][language], step=2)


def text_or_calls(language: Language) -> TextOrCalls:
    return TextOrCalls(language, ("text_react", "tool_calling"), ("compare",))


def chatbot_or_agent(language: Language) -> Company:
    return ManyTools(language, ("chatbot", MODES[0]), QUESTIONS)


def memory(language: Language) -> Company:
    return Memory(language, ("without_memory", "with_memory"), FOLLOW_UPS)


def checked(language: Language) -> Company:
    return Criticised(language, ("draft", "with_critic"), tuple(read_bank("company")["draft"]))


def in_each_mode(language: Language) -> Company:
    return Company(language, MODES, QUESTIONS[:1])
