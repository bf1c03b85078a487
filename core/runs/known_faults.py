"""False claims in the shipped recordings' answers, which no grader sees."""

from core.base.texts import Language, catalogue
from core.runs.run import Run


def known_fault(run: Run, language: Language) -> str:
    """A sentence that names it. It is empty for any other run."""
    return catalogue(language).get(f"answer_fault.{run.id}", "")
