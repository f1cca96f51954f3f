"""The people whose names are nearly what was typed or heard, and whether that is near enough."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from notes_connector.memory.name_sounds import CLOSE, SAME, matcher_for
from notes_connector.text.words import is_common, words_of
from notes_connector.vault.view import Person, View

RUNNER_UP = 0.07  # a second name this near the best is a rival
ASKED_ALOUD = 0.68  # by voice a new name is confirmed anyway, so fainter names are worth offering
MISHEARD_AS_A_THING = 0.75


@dataclass(frozen=True)
class Near:
    people: tuple[Person, ...] = ()
    sure: bool = False


def near_names(said: str, view: View, *, spoken: bool) -> Near:
    words = words_of(said)
    if by_parts := _by_parts(words, view.people()):
        return by_parts
    if len(words) > 1 and (namesakes := view.people_named(words[0])):
        return _with_a_surname(said, namesakes, view, spoken=spoken)
    typo = _by_spelling(words, view.people())
    sound = _by_sound(said, view, spoken=spoken)
    if typo.sure and not spoken and not (sound.sure and sound.people != typo.people):
        return typo
    if (
        sound.sure
        and set(typo.people) <= set(sound.people)
        and (spoken or not _is_another_name(words, sound.people[0]))
    ):
        return sound
    return Near(tuple(dict.fromkeys(sound.people + typo.people)))


def _by_parts(words: Sequence[str], people: Sequence[Person]) -> Near | None:
    """A surname, a given name of two words, a first name with an initial, or a name spaced otherwise: "meilin"."""
    joined = "".join(words)
    found = []
    for person in people:
        name = words_of(person.name)
        initialled = len(words) == 2 and len(name) > 1 and (name[0], name[-1][0]) == words
        is_given_name = len(words) > 1 and name[: len(words)] == words
        if (
            initialled
            or is_given_name
            or joined in ("".join(name), "".join(name[1:]), "".join(name[::-1]), "".join(name) + "s")
        ):
            found.append(person)
    return Near(tuple(found), sure=len(found) == 1) if found else None


def _with_a_surname(said: str, namesakes: Sequence[Person], view: View, *, spoken: bool) -> Near:
    """A known first name with another surname is someone new, unless that surname is a slip."""
    surname = "".join(words_of(said)[1:])
    heard = dict(matcher_for(view).rank(said))
    scored = [
        (max(OSA.normalized_similarity(surname, "".join(name[1:])) + 0.1, heard.get(person.name, 0)), person)
        for person in namesakes
        if len(name := words_of(person.name)) > 1
    ]
    near = sorted((pair for pair in scored if pair[0] >= (ASKED_ALOUD if spoken else CLOSE)), key=lambda pair: -pair[0])
    rivals = tuple(person for score, person in near if near[0][0] - score <= RUNNER_UP)
    # A note that has no surname may be theirs.
    bare = tuple(person for person in namesakes if len(words_of(person.name)) == 1)
    return Near(rivals or bare, sure=len(rivals) == 1 and near[0][0] >= SAME)


def _by_spelling(words: Sequence[str], people: Sequence[Person]) -> Near:
    said = "".join(words)
    names = [(person, name) for person in people for name in _spellings(person)]
    most = 1 if len(said) < 8 else 2
    near = process.extract(said, [name for _, name in names], scorer=OSA.distance, score_cutoff=most, limit=10)
    slips = [(names[index][0], name) for name, _, index in near if _could_be_slip(said, name)]
    found = tuple(dict.fromkeys(person for person, _ in slips))
    return Near(found, sure=len(found) == 1 and any(_is_plainly_slip(said, name) for _, name in slips))


@lru_cache(maxsize=4096)
def _spellings(person: Person) -> tuple[str, ...]:
    return tuple({"".join(words_of(name)) for name in (person.name, person.first_name, *person.aliases)})


def _could_be_slip(said: str, name: str) -> bool:
    """Short names differ by a letter all the time: Tim is not a slip for Tom."""
    return sorted(said) == sorted(name) or (len(said) > 2 and not (is_common(said) and min(len(said), len(name)) < 6))


def _is_plainly_slip(said: str, name: str) -> bool:
    if is_common(said):
        return False
    if sorted(said) == sorted(name) or (set(said) == set(name) and OSA.distance(said, name) == 1):
        return True
    # Another ending makes another name: Daniel and Daniela, Mario and Maria.
    return (len(name) >= 6 and said[0] == name[0] and said[-1] == name[-1]) or (len(name) >= 7 and name[:-1] == said)


def _by_sound(said: str, view: View, *, spoken: bool) -> Near:
    ranked = matcher_for(view).rank(said)
    # Typed, a single word is spelled as it was meant, so only a very like sound raises a doubt.
    floor = ASKED_ALOUD if spoken else CLOSE if len(words_of(said)) > 1 else SAME - 0.04
    scores: dict[Person, float] = {}
    for name, score in ranked:
        for person in view.people_named(name) if score >= floor else ():
            scores.setdefault(person, score)
    best = max(scores.values(), default=0)
    rivals = [person for person, score in scores.items() if best - score <= RUNNER_UP]
    # "A bear" can't be a stranger's name, so the only name that it sounds like needs less likeness.
    is_no_name = spoken and len(scores) == 1 and words_of(said)[:1] in (("a",), ("an",))
    enough = MISHEARD_AS_A_THING if is_no_name else SAME
    return Near(tuple(scores), sure=False) if len(rivals) != 1 or best < enough else Near(tuple(rivals), sure=True)


def _is_another_name(words: Sequence[str], person: Person) -> bool:
    """Typed, a name in its own right may be a namesake by sound: Jon beside John, Grete beside Greta."""
    name = "".join(words_of(person.first_name))
    if len(words) > 1:
        return False
    has_other_ending = words[0][:-1] in (name, name[:-1]) or words[0] == name[:-1]
    return has_other_ending or (is_common(words[0]) and is_common(name))
