"""Sets as earlier releases defined them. A set's questions are part of the id that it is kept by.

Whoever changes a set's questions adds its last form here.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from core.base.messages import BadInputError
from core.base.texts import LANGUAGES
from core.experiments.claims import break_it, plain_vs_agent
from core.experiments.design import Experiment

ADDED_TO_PLAIN = ("hop_framework_publisher", "hop_bead_in_steps", "hop_framework_in_steps")
ONCE_ON_COMPARE = ("no_stop", "no_thought", "no_rules")


def earlier_sets() -> Iterator[tuple[Experiment, Experiment | None]]:
    """Each with today's set that has all its questions, if there is one."""
    for language in LANGUAGES:
        for switch in ONCE_ON_COMPARE:
            yield replace(break_it.pair(language, switch), questions=("compare",)), None
        with suppress(BadInputError):  # An instructor's course may not have this lesson.
            whole = plain_vs_agent.whole_set(language)
            fewer = tuple(name for name in whole.questions if name not in ADDED_TO_PLAIN)
            forms = (replace(whole, questions=fewer), plain_vs_agent.two_hops_first(language))
            for earlier in forms:
                if earlier != whole:
                    yield earlier, whole
