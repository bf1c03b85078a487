"""How long each shipped tool takes on its example: python -m benchmarks.tools"""

import statistics
import timeit
from functools import partial

from core.tools.kit import WEB_SEARCH, kit

if __name__ == "__main__":
    for tool in (tool for name, tool in kit().items() if name != WEB_SEARCH):
        call = partial(tool.call, tool.example["en"], "en")
        first, *warm = (seconds * 1000 for seconds in timeit.repeat(call, number=1, repeat=21))
        print(f"{tool.name:14} first {first:5.0f} ms, then {statistics.median(warm):.2f} ms")
