"""Scoring a learner's own descriptions, against as many whole first steps, on the built-in model.

    python -m benchmarks.exercise [en|ko]

Run `rag-lab doctor --prepare` first. Each side reads descriptions that the server has not seen.
"""

import sys
import time
from dataclasses import dataclass

from core.base.texts import Language
from core.course.folder import shipped
from core.course.recordings import RecordingKey
from core.experiments.batch import Batch
from core.experiments.claims import exercise
from core.experiments.claims.exercise import OWN, PRECISE, VAGUE, Exercise
from core.experiments.design import Experiment, Runs
from core.models.settings import Settings
from core.running.first_steps import first_step_spec
from core.runs.spec import RunSpec

TARGET = 1 / 3


@dataclass(frozen=True)
class WholeFirstSteps(Exercise):
    def spec(self, key: RecordingKey, settings: Settings, earlier: Runs) -> RunSpec:
        return first_step_spec(self.wording(key.question), settings, self.own_tools)


def seconds(experiment: Experiment, questions: tuple[str, ...] = ()) -> float:
    batch, began = Batch(experiment), time.perf_counter()
    batch.start(Settings(), questions)
    batch.wait()
    if batch.missing(questions):
        sys.exit(batch.why_unfinished.say("en"))
    return time.perf_counter() - began


def main() -> None:
    language: Language = "en" if sys.argv[1:] == ["en"] else "ko"
    wordings = exercise.vague_and_precise(language, shipped())
    warm_up, own = (
        exercise.own(language, shipped(), wordings.tools(name)) for name in (VAGUE, PRECISE)
    )
    seconds(warm_up, warm_up.questions[:1])  # It loads the model.
    scoring = seconds(own)
    whole = seconds(WholeFirstSteps(language, (OWN,), own.questions, own.own_tools))
    print(
        f"{len(own.questions)} questions: scored in {scoring:.1f} s, whole first steps in"
        f" {whole:.1f} s, ratio {scoring / whole:.2f} (target {TARGET:.2f})"
    )


if __name__ == "__main__":
    main()
