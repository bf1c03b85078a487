"""The app's peak memory when many first runs begin at once, against that for one.

    python -m benchmarks.load.first_runs [--visitors 30] [--language ko]

Each run searches by meaning, so the embedder is loaded and the index built while they all wait.
The server is a plain one, since a class's queue lets at most 16 runs begin together.
"""

import asyncio
from functools import partial
from pathlib import Path

import click

from benchmarks.load.group import a_class
from core.base.downloads import download
from core.base.paths import home
from core.base.pinned_models import EMBEDDERS, GPT2_VOCABULARY
from core.base.texts import LANGUAGES, Language
from scripts.app_in_browser import RAG_LAB

WORDS = {"en": "", "ko": "미국 정책"}  # They set the question's language, and so its embedder.


async def peak_megabytes(count: int, language: Language, models: list[Path]) -> float:
    async with a_class(RAG_LAB, count, models=models) as group:
        for act in (group.join, group.open_trace):
            await group.everyone(1, act)
        asking = asyncio.create_task(group.everyone(0, partial(group.ask, words=WORDS[language])))
        peak = 0.0
        while not asking.done():
            peak = max(peak, group.megabytes())
            await asyncio.sleep(0.02)
        await asking
        assert list(home().glob("indexes/*/contents")), "No run searched by meaning."
        return peak


@click.command()
@click.option("--visitors", default=30)
@click.option("--language", type=click.Choice(LANGUAGES), default="ko")
def main(visitors: int, language: Language) -> None:
    models = [download(model) for model in (GPT2_VOCABULARY, EMBEDDERS[language])]
    one, many = (asyncio.run(peak_megabytes(n, language, models)) for n in (1, visitors))
    print(f"1 run: {one:.0f} MB; {visitors} at once: {many:.0f} MB; {many / one:.2f} times")


if __name__ == "__main__":
    main()
