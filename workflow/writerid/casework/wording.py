"""Likelihood ratios, counts and lists in plain words, for the terminal and the report alike."""

from collections.abc import Sequence
from decimal import ROUND_DOWN, Context, Decimal

from writerid.methods.calibration import DECISIVE_LOG10_LR

HYPOTHESES = (
    "The same person wrote both.",
    "Two different people from the reference population wrote them.",
)
NOT_VALIDATED = "Disguise, forgery, signatures and the ageing of a hand were not validated."
NOT_A_PROBABILITY = "The ratio weighs the handwriting alone. It is not the probability that one person wrote both."

EVEN_LOG10_LR = 0.3  # twofold
STRENGTHS = [(3.0, "strong"), (2.0, "moderately strong"), (DECISIVE_LOG10_LR, "moderate")]
LINES_OF_A_LIST = 5


def verdict_of(log10_lr: float) -> str:
    return "inconclusive" if abs(log10_lr) < DECISIVE_LOG10_LR else "same" if log10_lr > 0 else "different"


def finding(log10_lr: float, capped: bool = False) -> str:
    """`capped` says that the calibration's data can't support a ratio further from 1."""
    more = "More writing on either side may settle it."
    if abs(log10_lr) < EVEN_LOG10_LR:
        return f"This degree of likeness is about as probable with one writer as with two. {more}"
    one, two, favoured = "one person wrote both", "two people did", "the same writer"
    if log10_lr < 0:
        one, two, favoured = "two people wrote them", "one person did", "different writers"
    amount = f"{'at least' if capped else 'about'} {times(log10_lr)} times"
    likeness = f"this degree of likeness is {amount} more probable if {one} than if {two}."
    if verdict_of(log10_lr) == "inconclusive":
        return f"Weak support for {favoured}, short of the tenfold that a verdict needs: {likeness} {more}"
    strength = next(word for least, word in STRENGTHS if abs(log10_lr) >= least)
    return f"{strength.capitalize()} support for {favoured}: {likeness}"


def times(log10_lr: float) -> str:
    """Two digits, rounded towards 1, so that they never pass a cap or the next strength."""
    return f"{Context(2, ROUND_DOWN).normalize(round(Decimal(10 ** abs(log10_lr)), 6)):,f}"


def ratio_line(log10_lr: float, capped: bool, withheld: bool) -> str:
    if withheld:
        return "No likelihood ratio is given"
    bound, shown = ("at least " if log10_lr > 0 else "at most ") * capped, int(round(100 * log10_lr, 6)) / 100
    return f"log10 likelihood ratio: {bound}{shown:.2f}" if shown else "Likelihood ratio: about 1"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(lines: Sequence[str], table: str) -> list[str]:
    more = len(lines) - LINES_OF_A_LIST
    return [f"  {line}" for line in lines[:LINES_OF_A_LIST]] + [f"  ... and {more:,} more in {table}"] * (more > 0)
