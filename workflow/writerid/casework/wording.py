"""Likelihood ratios, counts and lists in plain words, for the terminal and the report alike."""

from collections.abc import Sequence

HYPOTHESES = (
    "The same person wrote both.",
    "Two different people from the reference population wrote them.",
)
NOT_VALIDATED = "Disguise, forgery, signatures and the ageing of a hand were not validated."
NOT_A_PROBABILITY = "The ratio weighs the handwriting alone. It is not the probability that one person wrote both."

DECISIVE_LOG10_LR = 1.0  # a ratio nearer to 1 than tenfold is inconclusive
STRENGTHS = [(4.0, "very strong"), (3.0, "strong"), (2.0, "moderately strong"), (DECISIVE_LOG10_LR, "moderate")]
LINES_OF_A_LIST = 5


def verdict_of(log10_lr: float) -> str:
    return "inconclusive" if abs(log10_lr) < DECISIVE_LOG10_LR else "same" if log10_lr > 0 else "different"


def finding(log10_lr: float) -> str:
    if verdict_of(log10_lr) == "inconclusive":
        return "The likeness is about as probable with one writer as with two: the ratio lies between 1/10 and 10."
    strength = next(word for least, word in STRENGTHS if abs(log10_lr) >= least)
    times = f"{float(f'{10 ** abs(log10_lr):.2g}'):,.0f}"
    one, two = "one person wrote both", "two people did"
    if log10_lr < 0:
        one, two = "two people wrote them", "one person did"
    favoured = "the same writer" if log10_lr > 0 else "different writers"
    return (
        f"{strength.capitalize()} support for {favoured}: "
        f"this degree of likeness is about {times} times more probable if {one} than if {two}."
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(lines: Sequence[str], table: str) -> list[str]:
    more = len(lines) - LINES_OF_A_LIST
    return [f"  {line}" for line in lines[:LINES_OF_A_LIST]] + [f"  ... and {more:,} more in {table}"] * (more > 0)
