"""The try-out, with every reply shown, on its own questions or on a set that prompts were tuned on.

python -m benchmarks.answers held_out [en] [ko]
python -m benchmarks.answers tuning en_6 ko_6
"""

import sys
from pathlib import Path

from core.base.messages import quietly
from core.base.texts import LANGUAGES
from core.experiments import try_out
from core.models.settings import from_environment

SETS = {"held_out": try_out.SETS, "tuning": Path(__file__).parent / "data" / "answers" / "tuning"}


def measure(kind: str, name: str) -> None:
    passes = []
    for run, faults in try_out.ask_all(SETS[kind] / name, from_environment(), quietly):
        passes.append(not faults)
        verdict = " ".join(fault.text for fault in faults) or "pass"
        print(f"{verdict} ({run.seconds:.0f} s): {run.spec.question}")
        for call in run.calls:
            print("    " + call.reply.replace("\n", " | "), flush=True)
    print(f"{kind} {name}: {sum(passes)} of {len(passes)}", flush=True)


if __name__ == "__main__":
    for name in sys.argv[2:] or LANGUAGES:
        measure(sys.argv[1], name)
