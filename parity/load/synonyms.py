"""Spellings that may be one label. A doubt asks, and --name joins them."""

import re
import unicodedata
from difflib import SequenceMatcher

YES = {"1", "+", "y", "yes", "t", "true", "p", "pos", "positive", "present", "ja", "oui", "si"}
NO = {"0", "-", "n", "no", "f", "false", "neg", "negative", "absent", "nein", "non"}
YES |= {"positiv", "positif", "positivo", "是", "阳性", "陽性"}
NO |= {"negativ", "negatif", "negativo", "否", "阴性", "陰性"}
MOST_SPELLINGS_OF_TWO = 6


def polarity(label: str) -> bool | None:
    word = bare(label)
    return True if word in YES else False if word in NO else None


def are_synonyms(first: str, second: str, classes: int = 2) -> bool:
    """Equal but for accents, marks between words or leading zeros; or two words for yes or no."""
    if bare(first) == bare(second):
        return True
    # N and F, or P and T, are also the classes of heartbeats and waves.
    are_letters = len(first) == len(second) == 1 and first.isalpha() and second.isalpha()
    agree = polarity(first) is not None and polarity(first) == polarity(second)
    return agree and not are_letters and classes <= MOST_SPELLINGS_OF_TWO


def differ_by_a_letter(first: str, second: str) -> bool:
    """Inside the word, as tumor and tumour do. Stages IIa and IIIa are no such pair."""
    brief, full = sorted(map(bare, (first, second)), key=len)
    inner = (at for at in range(2, len(full) - 1) if full[at].isalpha() and full[at] not in "ivx")
    return len(brief) > 4 and any(full[:at] + full[at + 1 :] == brief for at in inner)


def look_alike(first: str, second: str) -> bool:
    """Synonyms, or one is short for the other, or a slip of the pen for it."""
    brief, full = sorted(map(bare, (first, second)), key=len)
    if are_synonyms(first, second):
        return True
    if re.findall(r"[\d+-]+", brief) != re.findall(r"[\d+-]+", full) or not brief:
        return False
    if full.startswith(brief):
        return len(set(full)) > 1 and (len(brief) > 1 or len(full) > 2)  # but A, AA and AAA
    is_near = len(brief) > 3 and brief[0] == full[0] and len(full) - len(brief) < 2
    return is_near and SequenceMatcher(None, brief, full).ratio() >= 0.83


def bare(label: str) -> str:
    """Without letter case, accents, marks between words and leading zeros."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", label.casefold()))
    joined = re.sub(r"(?<=[^\W\d_])[\s_.-]+(?=[^\W_])|(?<=\w)[.!]$", "", letters)
    return re.sub(r"^0+(?=[0-9]+$)", "", joined)
