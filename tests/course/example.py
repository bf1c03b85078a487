"""The example course, and a scripted model that can take it."""

import re
import shutil

from core.base.paths import ASSETS, ROOT
from tests.openai_server import Stream, action, final, token

GUIDE = (ROOT / "docs" / "courses.md").read_text("utf-8")
SMALLEST = re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1]
ANSWERS = {
    "Fridays": "It closes at 9 p.m.",
    "locker": "It costs $12.",
    "Sundays": "The library opens at 11 am, and the gym at 8 am.",
    "parking": "The documents do not say.",
}
OURS = re.compile(
    r"(?i:japan|usa_|rapidus|pasta|(?<![a-z])ict\b)|\bUSA?\b|일본|미국|라피더스|파스타"
)


def copy_to(folder):
    return shutil.copytree(ASSETS / "courses" / "example", folder)


def reply(request):
    """It searches the first tool, then the second if there are two subjects, and answers."""
    prompt = "\n".join(turn["content"] for turn in request["messages"])
    names = re.findall(r"^name: (.*)", prompt, re.MULTILINE)
    topic = re.findall(rf"({'|'.join(ANSWERS)})[^.\n]*\?", prompt)[-1]
    if request.get("logprobs"):
        return Stream(names[0], logprobs=[token(names[0], **{names[0]: 0.75, names[-1]: 0.25})])
    if not names:
        return ANSWERS[topic]
    searches = prompt.count("\nObservation: [")
    if (
        searches < (2 if topic == "Sundays" else 1)
        and "Action Input: " + topic not in prompt[-300:]
    ):
        return action(names[searches], topic)
    return final(ANSWERS[topic])
