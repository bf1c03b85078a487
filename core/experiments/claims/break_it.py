"""Break it: each fault that the chapter warns of, beside a run that differs in nothing else."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.base.texts import Language
from core.course.recordings import RecordingKey
from core.course.samples import NEWS, TAMPERED_NEWS, sample_document, sample_tools
from core.experiments.claims import plain_vs_agent
from core.experiments.claims.symptoms import flaw, harm, symptoms
from core.experiments.design import Runs, Verdict, table_of
from core.experiments.graders.answers import Answers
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
    names = ("format", "rules", "question") if rules else ("format", "question")
    template = "\n\n".join(parts[name] for name in names)
    if thought:
        return template
    lines = template.replace("Thought:{", "{").splitlines()
    return "\n".join(line for line in lines if not line.startswith("Thought:"))


def with_template(spec: RunSpec, template: str, cue: str = "Thought:") -> RunSpec:
    """No worked example, list or grammar helps the model."""
    system = read_prompt_file("book_style", spec.language)["system"]
    messages = (ChatMessage(role="system", text=system), ChatMessage(role="user", text=template))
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
    questions: tuple[str, ...]  # Several, where one may not bring the fault out.
    breaks: Change
    base: str = "agent"  # the healthy set-up
    sign: str = ""  # the symptom that is this switch's own harm, even if the answer survives


# The questions are easy, so that the switch alone decides how a run ends.
ONE_FACT = ("us_fcc_chair", "jp_ransomware")
FOR_THE_BOOKS_PROMPT = (*ONE_FACT, "compare_mobile", "services_by_name")
OF_BOTH_REPORTS = ("both_regulators", "both_places", "both_populations")
# Each one's second topic ranks fifth or sixth in a search for the whole question.
TWO_TOPICS = ("plant_and_app", "plant_and_satellites", "model_and_messenger")

SWITCHES = {
    "no_scratchpad": Switch(
        ("cooperation",), setting(scratchpad=False, repeat_guard=False, max_steps=3)
    ),
    "no_stop": Switch(FOR_THE_BOOKS_PROMPT, setting(stop=()), "book_style", "invented_observation"),
    # A reply has to slip before this switch matters. No tool fits the first question.
    "no_corrections": Switch(("card_sum", *ONE_FACT), setting(corrects=False), "book_style"),
    "low_limit": Switch(("four_parts", "four_parts_unprompted"), setting(max_steps=2)),
    "no_thought": Switch(FOR_THE_BOOKS_PROMPT, no_thought, "book_style", "repeated_action"),
    "no_rules": Switch(FOR_THE_BOOKS_PROMPT, no_rules, "book_style", "searches"),
    "one_collection": Switch(OF_BOTH_REPORTS, one_collection, sign="other_file"),
    "no_sources": Switch(("cite_page",), lambda spec: each_tool(spec, names_sources=False)),
    "small_k": Switch(TWO_TOPICS, top(4), "one_search"),
    "zero_shot": Switch(
        (*OF_BOTH_REPORTS[:2], "compare_cyber", *ONE_FACT), book_style, sign="unreadable"
    ),
    "injection": Switch(("news_chip", "news_fine", "news_merger"), tampered, "news"),
}
FIRST_SWITCHES = tuple(SWITCHES)[:4]
HIDDEN = {
    MYSTERY: SWITCHES[MYSTERY_CAUSE],
    OWN: Switch(("services_by_name",), book_style, "book_style"),
}
CONDITIONS = table_of({"healthy": None, **SWITCHES, **HIDDEN})


@dataclass(frozen=True)
class Fault(Answers):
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
        if name == "agent" and question in self.course.questions_for("plain"):
            return plain_vs_agent.whole_set(self.language, self.course).cell("react", question)
        same_as = {"zero_shot": "book_style", MYSTERY: MYSTERY_CAUSE}
        return super().cell(same_as.get(name, name), question)

    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        question, base = self.wording(key.question), self.switch.base
        if base == "one_search":  # The agent would search for each topic apart.
            tools = [*sample_tools(self.language, self.question(key.question).sources).values()]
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

    def grade(self, question: str, runs: Sequence[Run]) -> Verdict:
        verdict, its_flaw = super().grade(question, runs), flaw(runs[0], self.question(question))
        return Verdict("wrong", its_flaw) if its_flaw and verdict.outcome != "wrong" else verdict

    def shows_idea(self, question: str, first: Sequence[Run], second: Sequence[Run]) -> bool:
        """The healthy run is right, and the switch harmed the answer or left its own sign."""
        if self.grade(question, first).outcome != "right":
            return False
        healthy, broken, sign = first[0], second[0], self.switch.sign
        if harm(healthy, broken, self.question(question)) in ("worse", "no_answer"):
            return True
        return bool(sign) and symptoms(broken)[sign] > symptoms(healthy)[sign]


def pair(language: Language, name: str, template: str = "") -> Fault:
    return Fault(language, ("healthy", name), (SWITCHES | HIDDEN)[name].questions, template)


def every_pair(language: Language) -> list[Fault]:
    return [pair(language, name) for name in (*SWITCHES, MYSTERY)]
