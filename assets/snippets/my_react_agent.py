"""Your ReAct agent, from Agentic RAG Lab. It needs nothing but Python.

python my_react_agent.py                  plays a recorded model's replies to your loop
python my_react_agent.py "Your question"  asks a real model

For a real model set OPENAI_API_KEY, or OPENAI_BASE_URL for a server such as Ollama
(http://localhost:11434/v1). MODEL names the model. Your own code is at the end of this file.
The names before it begin with "lab", so that they cannot clash with yours.
"""

import json
import os
import re
import sys
import urllib.request

# DATA
LAB_MODEL = LAB_QUESTION = LAB_RECORDED_MODEL = LAB_TRIAL_RESULT = LAB_TRIAL_REPLY = ""
LAB_RECORDED_REPLIES: list[tuple[str, list[tuple[str, str]]]] = []
LAB_REPORTS: dict[str, list[str]] = {}
# END OF DATA
LAB_ASKED = " ".join(sys.argv[1:])
lab_waiting: list[tuple[str, str]] = []  # the last recorded Action, until your loop runs it
lab_started = False  # Until then, a line that tries something out must not use up the recording.
sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]


def search(report: str, query: str) -> str:
    """The two paragraphs that share the most rare words. The lab's own search is better."""
    if not lab_started:
        return lab_trial(LAB_TRIAL_RESULT.format(report=report, query=query))
    words = {word: [word in lab_terms(p) for p in LAB_REPORTS[report]] for word in lab_terms(query)}

    def score(place: int) -> float:
        return sum(1 / sum(hits) for hits in words.values() if hits[place])

    best = sorted(range(len(LAB_REPORTS[report])), key=score, reverse=True)[:2]
    found = (
        "\n".join(LAB_REPORTS[report][place] for place in best if score(place)) or "(no results)"
    )
    if query and any(report == tool and query.strip() in wanted for tool, wanted in lab_waiting):
        lab_waiting.clear()
    print(f"Observation: {found}\n")
    return found


def lab_terms(text: str) -> set[str]:
    """Korean words carry endings, so they are matched by pairs of letters."""
    return {*re.findall(r"[a-z0-9]+", text.lower()), *re.findall(r"(?=([가-힣]{2}))", text)}


def ask_model(prompt: str) -> str:
    if not lab_started:
        return lab_trial(LAB_TRIAL_REPLY)
    reply = lab_real_reply(prompt) if LAB_ASKED else lab_recorded_reply()
    reply = reply.split("\nObservation:")[0].strip()  # That is for the tool to write.
    print(reply)
    return reply


def lab_trial(example: str) -> str:
    print("[A trial line in your code is given a fixed example, as in the lab's checks.]")
    return example


def lab_real_reply(prompt: str) -> str:
    url, key = os.environ.get("OPENAI_BASE_URL"), os.environ.get("OPENAI_API_KEY", "")
    if not (url or key):
        sys.exit("To ask a question of your own, set OPENAI_API_KEY or OPENAI_BASE_URL.")
    messages = [{"role": "user", "content": prompt}]
    request = urllib.request.Request(
        f"{(url or 'https://api.openai.com/v1').rstrip('/')}/chat/completions",
        json.dumps({"model": os.environ.get("MODEL", LAB_MODEL), "messages": messages}).encode(),
        {"content-type": "application/json", "authorization": f"Bearer {key}"},
    )
    try:
        with urllib.request.urlopen(request, timeout=600) as response:
            return str(json.load(response)["choices"][0]["message"]["content"] or "")
    except OSError as error:
        sys.exit(f"The model did not reply ({error}). Check the key, the address and MODEL.")


def lab_recorded_reply() -> str:
    if lab_waiting:
        sys.exit("Your loop did not run the recorded Action, so the recording cannot go on.")
    if not LAB_RECORDED_REPLIES:
        sys.exit("There are no more recorded replies.")
    reply, lab_waiting[:] = LAB_RECORDED_REPLIES.pop(0)
    return reply


def run_agent(question: str) -> str | None: ...  # Your five parts go here.


lab_started = True
if __name__ == "__main__":
    if not LAB_ASKED:
        print(f"[Replies recorded from {LAB_RECORDED_MODEL}, for the lab's prompt and not yours.]")
    print(f"Question: {LAB_ASKED or LAB_QUESTION}\n")
    print(f"\nrun_agent returned: {run_agent(LAB_ASKED or LAB_QUESTION)}")
