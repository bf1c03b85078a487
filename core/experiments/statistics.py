"""How sure a score is, and whether two scores differ by more than noise."""

from math import comb, sqrt
from statistics import NormalDist

NOISE_LEVEL = 0.05
Z = NormalDist().inv_cdf(1 - NOISE_LEVEL / 2)


def wilson(correct: int, n: int) -> tuple[float, float]:
    """The 95% interval for a share. Unlike the schoolbook one, it holds near 0 and 1."""
    if not n:
        return 0.0, 1.0
    middle = (correct + Z**2 / 2) / (n + Z**2)
    reach = Z / (n + Z**2) * sqrt(correct * (n - correct) / n + Z**2 / 4)
    return middle - reach if correct else 0.0, middle + reach if correct < n else 1.0


def chance_of_split(wins: int, losses: int) -> float:
    """How often a fair coin would split this unevenly, either way: McNemar's exact test.

    Both conditions had the same questions, so only those on which they differ are evidence.
    """
    flips = wins + losses
    as_uneven = sum(comb(flips, heads) for heads in range(min(wins, losses) + 1))
    return min(2 * as_uneven / (1 << flips), 1.0)
