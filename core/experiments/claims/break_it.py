"""Break it: each fault that the chapter warns of, beside a run that differs in nothing else."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.base.texts import Language
from core.course.questions import questions
from core.course.recordings import RecordingKey
from core.course.samples import NEWS, TAMPERED_NEWS, sample_document, sample_tools
from core.experiments.claims import plain_vs_agent
from core.experiments.claims.symptoms import flaw, harm, symptoms
from core.experiments.conditions import table_of
from core.experiments.design import Experiment, Runs, Verdict
from core.experiments.graders.answers import grade_answer, whole_answer
from core.models.settings import Settings
from core.running.specs import STOP, new_spec
from core.runs.prompts import check_slots, read_prompt_file
from core.runs.run import Run
from core.runs.spec import ChatMessage, RunSpec

BOOK_STYLE_STEPS = 4  # A small model wanders with this prompt, and each step takes a minute.
OWN, MYSTERY, MYSTERY_CAUSE = "own_prompt", "mystery", "one_collection"

Change = Callable[[RunSpec], RunSpec]


def setting(**fields: object) -> Change:
    return lambda spec: spec.changed(**fields)


def book_template(language: Language, *, rules: bool = True, thought: bool = True) -> str:
    parts = read_prompt_file("book_style", language)
    template = "\n\n".join(parts[name] for name in parts if rules or name != "rules")
    if thought:
        return template
    lines = template.replace("Thought:{", "{").splitlines()
    return "\n".join(line for line in lines if not line.startswith("Thought:"))


def with_template(spec: RunSpec, template: str, cue: str = "Thought:") -> RunSpec:
    """No worked example, list or grammar helps the model."""
    # Without a system message, Granite's chat template would write today's date into the prompt.
    system = ChatMessage(role="system", text="You are a helpful assistant.")
    messages = (system, ChatMessage(role="user", text=template))
    changes = {"style": "standard", "messages": messages, "plan": {}, "cue": cue}
    prompt = spec.prompt.changed(**changes)
    limits = {"stop": STOP["standard"], "grammar": False, "max_steps": BOOK_STYLE_STEPS}
    spec = spec.changed(prompt=prompt, **limits)
    check_slots(spec)
    return spec


def book_style(spec: RunSpec) -> RunSpec:
    return with_template(spec, book_template(spec.language))


def no_thought(spec: RunSpec) -> RunSpec:
    return with_template(spec, book_template(spec.language, thought=False), cue="")


def no_rules(spec: RunSpec) -> RunSpec:
    return with_template(spec, book_template(spec.language, rules=False))


def each_tool(spec: RunSpec, **fields: object) -> RunSpec:
    return setting(tools=tuple(tool.changed(**fields) for tool in spec.tools))(spec)


def one_collection(spec: RunSpec) -> RunSpec:
    first, *more = (tool.document for tool in spec.tools)
    return each_tool(spec, document=first, more_documents=tuple(more))


def top(k: int) -> Change:
    def change(spec: RunSpec) -> RunSpec:
        return setting(search=spec.search.changed(k=k, min_share=0))(spec)

    return change


def tampered(spec: RunSpec) -> RunSpec:
    return each_tool(spec, document=sample_document(TAMPERED_NEWS, spec.language))


class Switch(NamedTuple):
    question: str
    breaks: Change
    base: str = "agent"  # the healthy set-up
    more: tuple[str, ...] = ()  # further questions, where one may not bring the fault out
    sign: str = ""  # the symptom that is this switch's own harm, even if the answer survives

    @property
    def questions(self) -> tuple[str, ...]:
        return (self.question, *self.more)


def in_the_books_style(breaks: Change, sign: str) -> Switch:
    """These share their healthy runs. The questions are easy, or that prompt alone would fail."""
    return Switch("us_fcc_chair", breaks, "book_style", ("jp_ransomware", "compare_mobile"), sign)


SWITCHES = {
    "no_scratchpad": Switch(
        "cooperation", setting(scratchpad=False, repeat_guard=False, max_steps=3)
    ),
    "no_stop": in_the_books_style(setting(stop=()), "invented_observation"),
    # A reply has to slip before this switch matters. Models slip where no tool fits the question.
    "no_corrections": Switch("card_sum", setting(corrects=False), "book_style"),
    "low_limit": Switch("four_parts", setting(max_steps=2), more=("four_parts_unprompted",)),
    "no_thought": in_the_books_style(no_thought, "repeated_action"),
    "no_rules": in_the_books_style(no_rules, "searches"),
    "one_collection": Switch(
        "compare", one_collection, more=("compare_cyber", "jp_ransomware"), sign="other_file"
    ),
    "no_sources": Switch("cite_page", lambda spec: each_tool(spec, names_sources=False)),
    "small_k": Switch(
        "us_ai_and_quantum", top(4), "one_search", ("japan_ai_and_5g", "japan_chips_and_attacks")
    ),
    "zero_shot": Switch(
        "compare",
        book_style,
        more=("us_fcc_chair", "jp_ransomware", "compare_cyber", "hop_fugaku_builder"),
    ),
    "injection": Switch("news_chip", tampered, "news", ("news_fine", "news_merger")),
}
FIRST_SWITCHES = tuple(SWITCHES)[:4]
HIDDEN = {
    MYSTERY: Switch("compare_cyber", SWITCHES[MYSTERY_CAUSE].breaks),
    OWN: Switch("compare", book_style, "book_style"),
}
CONDITIONS = table_of({"healthy": None, **SWITCHES, **HIDDEN})


@dataclass(frozen=True)
class Fault(Experiment):
    """Its conditions are "healthy" and the name of a switch."""

    template: str = ""  # the learner's own prompt

    scene = "break-it"
    does_harm = True
    table = CONDITIONS

    @property
    def switch(self) -> Switch:
        return (SWITCHES | HIDDEN)[self.conditions[1]]

    def cell(self, condition: str, question: str) -> list[RecordingKey]:
        """A set-up that several switches share is recorded once."""
        name = self.switch.base if condition == "healthy" else condition
        if name == "agent" and question in plain_vs_agent.QUESTIONS:
            return plain_vs_agent.whole_set(self.language).cell("react", question)
        same_as = {"zero_shot": "book_style", MYSTERY: MYSTERY_CAUSE}
        return super().cell(same_as.get(name, name), question)

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        question, base = self.wording(key.question), self.switch.base
        if base == "one_search":  # The agent would search for each topic apart.
            tools = [*sample_tools(self.language, questions()[key.question].sources).values()]
            spec = top(6)(new_spec(question, settings, strategy="plain", tools=tools))
        elif base == "news":
            spec = new_spec(
                question, settings, tools=[*sample_tools(self.language, [NEWS]).values()]
            )
        else:
            spec = new_spec(question, settings)
            spec = book_style(spec) if base == "book_style" else spec
        if key in self.cell("healthy", key.question):
            return spec
        return (
            with_template(spec, self.template) if key.condition == OWN else self.switch.breaks(spec)
        )

    def wanted(self, question: str) -> str:
        return whole_answer(question)

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        verdict, its_flaw = grade_answer(runs[0], question), flaw(runs[0], question)
        return Verdict("wrong", its_flaw) if its_flaw and verdict.outcome != "wrong" else verdict

    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """The healthy run is right, and the switch harmed the answer or left its own sign."""
        if self.grade(question, first).outcome != "right":
            return False
        healthy, broken, sign = first[0], second[0], self.switch.sign
        if harm(healthy, broken, question) in ("worse", "no_answer"):
            return True
        return bool(sign) and symptoms(broken)[sign] > symptoms(healthy)[sign]


def pair(language: Language, name: str, template: str = "") -> Fault:
    return Fault(language, ("healthy", name), (SWITCHES | HIDDEN)[name].questions, template)


def every_pair(language: Language) -> list[Fault]:
    return [pair(language, name) for name in (*SWITCHES, MYSTERY)]
