"""What the text around a number says of it: a heading, a key, a row's label, a remark.

Such text may narrow a claim to some of the rows. So every word of it must be accounted for: it
names something in the audit, or is known to say nothing. Else the claim cannot pass.
"""

import re
from itertools import compress

from parity.catalogue.names import Words, letters, words
from parity.claims.read.naming import MOST_WORDS, Names, Subject
from parity.claims.read.nodes import Path
from parity.claims.read.values import is_value
from parity.claims.read.vocabulary import (
    LISTS,
    among_settings,
    has_word,
    is_bookkeeping,
    mentions_statistic,
    role_of,
)

SHORT_SENTENCE = 6
LEADS = r"\b(?:in|for|among|on|with|without|from|at|within|by|over|under|per|of|to)\b"
# Words with a number that is no class and no group, and the articles.
NUMBERED = re.compile(
    r"(?i:(?<![a-z])(?:run|trial|version|seed|epoch|step|round|experiment|exp|table|figure|sheet|"
    r"dataloader|model|checkpoint|unnamed)[ _:#-]*\d+|after \d+ epochs)|"
    r"^An? |(?<!group )(?<!site )\ban? "
)
NAME_OF_A_MODEL = re.compile(r"(?i)(?:model|dataset): (.+)|([\w.-]+)[-_ ]v\d[\d.]*")
OF_TRAINING = re.compile(
    r"(?i)(?<![a-z])(?:train|fit|develop|features|columns|covariates|predictors)"
)
TRAINED_ON = re.compile(r"(?i)\b(trained|fitted|developed) (on|in|with|for) .*?(?= and |, |\. |$)")
NO_ROWS = re.compile(r"(?i)[._]|(negative|positive).(class|label)")
# Labels that a longer text may hold without meaning them.
EVERYDAY = re.compile(r"[\d ]+|yes|no|true|false|other|none")
_WORD_LISTS = {
    words(phrase): name for name in ("neutral", "partition", "models") for phrase in LISTS[name]
}


def understand(path: Path, names: Names) -> tuple[Subject | None, Path]:
    """The subject, and the keys that are not accounted for. With any of those, it cannot pass."""
    if subject := names.subject(path):
        return subject, ()
    # A title may name statistics too, as 'Sensitivity in North' does. Those nearest count.
    statistics = [at for at, key in enumerate(path) if names.is_statistic(key)]
    for first in statistics or [0]:
        core = [
            names.is_known(key) and (at >= first or at not in statistics)
            for at, key in enumerate(path)
        ]
        if subject := names.subject(tuple(compress(path, core))):
            break
    loose = [key for key, known in zip(path, core, strict=True) if not known]
    if subject is None:
        return None, tuple(loose)
    unknown = []
    for key in loose:
        said = qualifier(key, names)
        merged: Subject | None = said and subject
        for meaning in said.stated.items() if said else ():
            merged = merged and merged.also(meaning)
        subject = merged or subject
        unknown += [] if merged else [key]
    if not (subject.group or has_word(" ".join(path), "of_all_rows")):
        unknown += [key for key in loose if key not in unknown and is_of_groups(key, names)]
    return subject, tuple(unknown)


def is_aside(path: Path, names: Names) -> bool:
    """Whether it is bookkeeping, such as an epoch or a learning rate."""
    loose = [key for key in path if not names.is_known(key)]
    if any(map(names.is_statistic, path)):
        return path[-1] in loose and is_bookkeeping(path[-1])
    *above, last = loose or path
    above = [key for key in above if not has_word(key, "runs")]
    return any(map(is_bookkeeping, (*above, last))) and not mentions_statistic(last)


def qualifier(text: str, names: Names) -> Subject | None:
    """What a heading or a key says of the numbers under it. None if a word is unaccounted for."""
    if text not in names.qualifiers:
        names.qualifiers[text] = names.place(text) or _qualifier(text, names)
    return names.qualifiers[text]


def _qualifier(text: str, names: Names) -> Subject | None:
    stated = filter(None, (names.settings.model_name, names.settings.title))
    if among_settings([text]) or letters(text) in map(letters, stated):
        return Subject()
    if re.fullmatch(r"(?i)(only |complete |index )?(cases|patients)( only)?", text):  # not all rows
        return None
    subject: Subject | None
    subject, rest = names.without_numbers(Subject(), text)
    if named := NAME_OF_A_MODEL.fullmatch(text):
        own = names.model_like(named[1] or named[2]) if "dataset" not in text else None
        return Subject(model=own) if own else None if _of_some(text, names) else Subject(alias=text)
    if run := re.search(r"(?i)(run|trial|version|seed|experiment|model)\W*\d+", rest):
        subject = subject._replace(alias=run[0])
    for part in re.split(rf"(?i)[,;:()|]| - |(?={LEADS})", NUMBERED.sub(" ", rest)):
        found = _read_words(words(part), subject, names)
        # 'Sepsis classifier' names a model, and 'in sepsis' names rows.
        if found is None and words(part)[-1] in LISTS["model_nouns"] and not _of_some(part, names):
            found = subject.also(("alias", text))
        if found is None and len(names.models) > 1 and words(part) == words(text):
            own = names.model_like(text)
            found = Subject(model=own) if own and {*words(text)} <= {*words(own)} else None
        if found is None:
            return None
        subject = found
    if subject.alias and (own := names.model_like(text)):
        return subject._replace(model=subject.model or own, alias=None)
    return subject


def _read_words(said: Words, subject: Subject | None, names: Names) -> Subject | None:
    """Takes the longest known phrase off the front, until none is left."""
    own = {letters(names.sample.truth_column or ""), *names.group_columns}
    while said and subject:
        for size in range(min(len(said), MOST_WORDS), 0, -1):
            phrase, joined = said[:size], "".join(said[:size])
            meanings = [] if EVERYDAY.fullmatch(joined) else names.phrases.get(phrase, [])
            # 'High' and 'n' may be part of a statistic's name, but not of a heading.
            meanings = [m for m in meanings if not m or m[0] not in ("bound", "part")]
            if meanings:
                subject = subject.also(meanings[0])
            elif _WORD_LISTS.get(phrase) == "models":
                subject = subject.also(("alias", " ".join(phrase)))
            elif not (phrase in _WORD_LISTS or joined in names.statistics or joined in own):
                continue
            said = said[size:]
            break
        else:
            return None
    return subject


def is_of_groups(text: str, names: Names) -> bool:
    """As 'Results by site', under which each number must name its site."""
    said = re.sub(r"(?i)by.(class|label|model)", "", text)
    return has_word(said, "partition") or not names.group_columns.keys().isdisjoint(words(said))


def _of_some(text: str, names: Names) -> bool:
    """Whether a word in it names a population, a group of the audit, or the negative class."""
    said = words(text)
    for phrase in {said[at : at + size] for at in range(len(said)) for size in (1, 2, 3)}:
        meanings = names.phrases.get(phrase)
        if meanings is None and " ".join(phrase) in LISTS["populations"] | LISTS["restricting"]:
            return True
        everyday = EVERYDAY.fullmatch("".join(phrase)) or len("".join(phrase)) < 3
        if not everyday and any(each and each[0] == "group" for each in meanings or ()):
            return True
    return False


def narrows(text: str, names: Names) -> bool:
    """Of free text, most of which is harmless: whether it may say which rows the numbers are of."""
    for sentence in re.split(r"(?<=[a-z)][.;]) ", TRAINED_ON.sub("", text)):
        of_results = has_word(sentence, "of_results") or mentions_statistic(sentence)
        direct = of_results or has_word(sentence, "restricting")
        if (direct or len(words(sentence)) <= SHORT_SENTENCE) and _of_some(sentence, names):
            return True
        led = re.findall(rf"(?i)(?={LEADS})(?:in|for|among|on|with|within) ([^,;:()]+)", sentence)
        if (of_results or re.match(f"(?i){LEADS}", sentence)) and any(
            qualifier(part, names) is None and not re.search(r"data ?set\W*$", part) for part in led
        ):
            return True
    return False


def remark(head: str, text: str, names: Names, *, strict: bool = True) -> str | None:
    """The key that a labelled text, such as 'Cohort: North', adds to the numbers beside it.

    Unless it is `strict`, an unknown head and text are taken to say nothing.
    """
    role, whole, said = role_of(head), f"{head}: {text}", qualifier(text, names)
    if letters(head) in names.group_columns and names.place(f"{head}={text}"):
        return f"{head}={text}"
    if role == "model" or (role == "dataset" and not (said and (said.group or said.split))):
        return names.model_named(text) or f"{role}: {text}"
    if role == "class" or head == names.sample.truth_column:
        return text if names.place(text) else whole
    if not text or (OF_TRAINING.search(head) and role is None):
        return None
    if has_word(head, "restricting") and role is None:
        return whole
    if said and said.class_ is None:
        places = said.stated.keys() & {"group", "cut", "at", "horizon"}
        return text if places or role in ("group", "dataset") or (role and said.stated) else None
    known = LISTS["bookkeeping"] | LISTS["about_the_work"] | LISTS["neutral"] | LISTS["filler"]
    plain = role != "name" and known.issuperset(words(head))
    unknown = strict and not (plain or is_value(text) or NO_ROWS.match(head))
    of_rows = role_of(letters(head).removesuffix("id").removesuffix("name")) == "group"
    return whole if of_rows or unknown or _of_some(head, names) or narrows(text, names) else None
