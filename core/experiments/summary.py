"""An experiment's results in words. Each sentence is computed, so it is true of any model."""

from core.base.texts import Language, text
from core.experiments.results import Results


def verdict(results: Results, first: str, second: str, language: Language) -> str:
    """Whether two conditions differ by more than noise, on the questions that both have."""
    paired = results.compare(first, second)
    (behind, lost), (ahead, won) = sorted(
        [(first, len(paired.only_first)), (second, len(paired.only_second))], key=lambda p: p[1]
    )
    kind = "real" if paired.more_than_noise else "noise" if won else "same" if paired.n else "none"
    return text(
        f"paired.{kind}",
        language,
        ahead=results.experiment.label(ahead, language),
        behind=results.experiment.label(behind, language),
        won=won,
        lost=lost,
        n=paired.n,
        chance="< 0.001" if paired.chance < 0.001 else f"= {paired.chance:.2g}",
    )


def as_table(results: Results, language: Language) -> str:
    width = max(map(len, results.experiment.conditions))
    lines = [
        text("batch.measured", language, model=results.models, language=_name(results, language))
    ]
    lines += [text("record.earlier", language)] if results.is_earlier else []
    for score in results.scores():
        errors = text("batch.errors", language, errors=score.errors) if score.errors else ""
        errors += text("read.ungraded", language, n=score.ungraded) if score.ungraded else ""
        interval = f"{score.low:4.0%} - {score.high:4.0%}"
        lines.append(f"{score.name:{width}}  {score.correct:3} / {score.n:<3} {interval}  {errors}")
    lines += ["", *(verdict(results, *pair, language) for pair in results.experiment.pairs())]
    return "\n".join(line.rstrip() for line in lines)


def as_json(name: str, results: Results) -> dict[str, object]:
    return {
        "experiment": name,
        "language": results.experiment.language,
        "model": ", ".join(sorted({run.spec.model.name for run in results.runs.values()})),
        "earlier_version": results.is_earlier,
        "conditions": [
            score._asdict() | results.cost(score.name)._asdict() for score in results.scores()
        ],
        "comparisons": [
            {"first": first, "second": second, **paired._asdict(), "p": paired.chance}
            for first, second in results.experiment.pairs()
            for paired in [results.compare(first, second)]
        ],
    }


def _name(results: Results, language: Language) -> str:
    return text(f"language.{results.experiment.language}", language)
