"""How long each shipped tool takes on its example: python -m benchmarks.tools"""

import statistics
import timeit
from functools import partial

from core.tools.kit import WEB_SEARCH, kit

if __name__ == "__main__":
    for name, tool in kit().items():
        if name != WEB_SEARCH:
            first, *warm = timeit.repeat(
                partial(tool.call, tool.example["en"], "en"), number=1, repeat=21
            )
            print(
                f"{name:14} first {first * 1000:5.0f} ms, then {statistics.median(warm) * 1000:.2f} ms"
            )
