"""Who is meant: by name, alias, pronoun or relation, allowing for typos and mis-hearing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from notes_connector.core.messages import Role as SenderRole
from notes_connector.core.proposals import Lesson
from notes_connector.core.regexes import regex
from notes_connector.memory.clues import described
from notes_connector.memory.conversation import people_spoken_of
from notes_connector.memory.family import gender_of
from notes_connector.memory.kinship import formerly_called, owners_relatives
from notes_connector.memory.near_names import near_names
from notes_connector.memory.ties import role_at
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import Spans, capitalised, is_common, words_of
from notes_connector.vault.turn import Turn
from notes_connector.vault.view import Person

_WEBSITE = regex(r"\w\.[a-z]{2,}\b")
MOST_CHOICES = 3
MOST_NAME_WORDS = 4

_first_names: tuple[Sequence[Person], dict[str, list[Person]]] = ((), {})


@dataclass(frozen=True)
class Found:
    """Sure with one candidate: that person. Sure with none: `new_name`. Otherwise ask, if there is anyone to offer."""

    candidates: tuple[Person, ...] = ()  # best first
    sure: bool = False
    new_name: str | None = None  # what a new note would be called, where the words could be a new person's name
    hidden: bool = False  # the name has a note that this sender may not see
    is_speaker: bool = False
    is_shared: bool = False  # the words are true of every candidate, so an answer teaches nothing about them

    @property
    def person(self) -> Person | None:
        return self.candidates[0] if self.sure and len(self.candidates) == 1 else None


def find_people(said: str, turn: Turn, lessons: Iterable[Lesson] = ()) -> Found:
    """`said` is one mention: "Tom", "toms", "my sister", "she". `lessons` are names and relations that were taught."""
    words = words_of(said)
    if not words:
        return Found()
    if is_speaker(said):
        return _speaker(turn)
    if gender := lexicon("people.pronouns").label(words):
        return last_spoken_of(turn, gender)
    if lexicon("people.plural").label(words):
        return last_spoken_of(turn, plural=True)
    return (
        _by_name(said, turn)
        or _taught(words, turn, lessons)
        or _by_role(said, turn)
        or _by_description(said, turn)
        or _by_likeness(said, turn)
    )


def is_speaker(said: str) -> bool:
    words = words_of(said)
    return len(words) == 1 and words[0] in word_set("people.self")


def is_pronoun(said: str) -> bool:
    """ "she", "him" or "they"; not "I"."""
    return bool(lexicon("people.pronouns").label(words_of(said)) or lexicon("people.plural").label(words_of(said)))


def last_spoken_of(turn: Turn, gender: str | None = None, *, plural: bool = False) -> Found:
    """Who a pronoun means. For "they" after several people, it is sure of them all."""
    speaker = _speaker(turn).candidates
    for people in people_spoken_of(turn):
        if not people:
            break
        if plural and len(people) > 1:
            return Found(tuple(people), sure=True)
        others = [person for person in people if person not in speaker or not (gender or plural)]
        if fitting := [one for one in others if not gender or gender_of(one, turn.view) in (None, gender)]:
            return _one_of(fitting)
    return Found()


def _one_of(people: Iterable[Person]) -> Found:
    candidates = tuple(dict.fromkeys(people))
    return Found(candidates, sure=len(candidates) == 1, is_shared=len(candidates) > 1)


def _speaker(turn: Turn) -> Found:
    sender = turn.command.sender
    name = sender.name if sender.role is SenderRole.MEMBER else turn.view.owner
    return _by_name(name, turn) or Found(sure=True, new_name=capitalised(name), is_speaker=True)


def _by_name(said: str, turn: Turn) -> Found | None:
    """Exactly a name or an alias, perhaps with a possessive ending that lost its apostrophe."""
    for name in _without_ending(said):
        hidden = turn.view.has_hidden_person(name)
        if people := turn.view.people_named(name):
            return _one_of([*people, *_also_first_name(name, turn)])
        if hidden:
            return Found(hidden=True)
    return None


def _without_ending(said: str) -> list[str]:
    said = said.strip(" .,:;!?")
    bare = said[:-1].rstrip("'’") if said[-1:] in ("s", "'", "’") else said
    return list(dict.fromkeys([said, bare]))


def _also_first_name(name: str, turn: Turn) -> list[Person]:
    """With notes "Kofi" and "Kofi Boateng", "Kofi" fits both."""
    words = words_of(name)
    is_role = bool(role_at(words)) or name == turn.view.owner
    return [] if len(words) > 1 or is_role else _by_first_name(turn.view.people()).get(words[0], [])


def _by_first_name(people: Sequence[Person]) -> dict[str, list[Person]]:
    global _first_names
    known, index = _first_names
    if known is not people:
        index = {}
        for person in people:
            index.setdefault("".join(words_of(person.name)[:1]), []).append(person)
        _first_names = people, index
    return index


def _taught(words: tuple[str, ...], turn: Turn, lessons: Iterable[Lesson]) -> Found | None:
    speaker = turn.command.sender.name
    files = [
        one.value["file"] for one in lessons if words_of(one.key) == words and one.value.get("by", speaker) == speaker
    ]
    person = turn.view.person_at(files[-1]) if files else None
    return _one_of([person]) if person else None


def _by_role(said: str, turn: Turn) -> Found | None:
    """ "my sister", "mum", or a role before a name, as in "my sister Ana"."""
    spans = Spans(said)
    is_member = turn.command.sender.role is SenderRole.MEMBER  # the notes' "my sister" is the owner's, not theirs
    mine = spans.words[0] in word_set("people.possessives")
    if mine and (named := _by_name(spans.after(1), turn)):
        return replace(named, sure=False) if is_member else named
    bare = (*spans.words[:-1], spans.words[-1].removesuffix("s"))
    start = int(mine or spans.words[0] in ("the", "a"))
    found = role_at(spans.words, start) or role_at(bare, start)
    if found is None:
        return Found() if mine else None
    role, end = found
    if end == len(spans.words) or spans.words[end] in word_set("people.describers"):
        relatives = _one_of(owners_relatives(role, turn.view))
        if not relatives.candidates and role.name in ("mother", "father", "grandmother", "grandfather"):
            relatives = Found(
                sure=start == 0, new_name=_as_name(spans, start)
            )  # "Mama" is a name; "my mum" may have one
        return replace(relatives, sure=False) if is_member else relatives
    named = find_people(spans.after(end), turn)
    if len(named.candidates) > 1 and (both := set(named.candidates) & set(owners_relatives(role, turn.view))):
        return _one_of(both)
    return named


def _by_description(said: str, turn: Turn) -> Found | None:
    """ "Sam from work": the words after the name choose among those who have it."""
    spans = Spans(said)
    cut = next((at for at, word in enumerate(spans.words) if at and word in word_set("people.describers")), None)
    if cut is None:
        return None
    named = find_people(spans.text_of(0, cut), turn)
    if len(named.candidates) > 1 and (person := described(spans.after(cut), named.candidates, turn.view)):
        return _one_of([person])
    return named


def _by_likeness(said: str, turn: Turn) -> Found:
    spans = Spans(said)
    start = 0
    while start < len(spans.words) - 1 and spans.words[start] in word_set("people.introducers"):
        start += 1
    titled = start < len(spans.words) - 1 and spans.words[start] in word_set("people.titles")
    if (start or titled) and (named := _by_name(spans.after(start + titled), turn)):
        return named
    if titled and len(spans.words) == start + 2 and (bearers := _with_the_surname(spans.words[-1], turn)):
        with_the_title = [person for person in bearers if words_of(person.name)[0] == spans.words[start]]
        return _one_of(with_the_title) if with_the_title else Found(bearers, new_name=_as_name(spans, start))
    if len(spans.words) == 2 and len(set(spans.words)) == 1 and (named := _by_name(spans.after(1), turn)):
        return named  # a stutter, or "will Will"
    if len(spans.words) == 1 and (renamed := _with_an_alias_that_opens(spans.words[0], turn)):
        return _one_of(renamed)
    near = near_names(said, turn.view, spoken=turn.command.spoken)
    name = _as_name(spans, start)
    if near.sure:
        return _one_of(near.people)
    if formerly := formerly_called(said, turn.view):
        return _one_of(formerly)
    if len(spans.words) > start + 1 + titled and (known := turn.view.people_named(spans.words[-1])):
        # "Rang Leilani" is more likely Leilani than a stranger.
        return Found(tuple(known[:MOST_CHOICES]), new_name=name)
    return Found(near.people, sure=name is not None and not near.people, new_name=name)


def _with_an_alias_that_opens(word: str, turn: Turn) -> list[Person]:
    """ "Devendra" is still Dev Patel, whose alias is "Devendra Patel". "Big" isn't he whose alias is "Big Dave"."""
    return [
        person
        for person in turn.view.people()
        for alias in person.aliases
        if len(said := words_of(alias)) > 1 and said[0] == word and not is_common(word)
    ]


def _with_the_surname(surname: str, turn: Turn) -> tuple[Person, ...]:
    """ "Dr Hallam" is "Dr Piet Hallam", and may be "Ann Hallam"."""
    return tuple(person for person in turn.view.people() if words_of(person.name)[1:][-1:] == (surname,))


def _as_name(spans: Spans, start: int) -> str | None:
    words = spans.words[start:]
    is_a_title = set(words) <= word_set("people.titles")
    if (
        len(words) > MOST_NAME_WORDS
        or is_a_title
        or not all(word.isalpha() for word in words)
        or _WEBSITE.search(spans.text)
    ):
        return None
    if not word_set("people.nobody").isdisjoint(words) or (spans.words[0] in ("the", "a", "an") and start == 1):
        return None
    name = spans.after(start).rstrip(".!?").removesuffix("'s").removesuffix("’s")
    return " ".join(map(_name_case, name.split())) if name.islower() or name.isupper() else capitalised(name)


def _name_case(word: str) -> str:
    return "-".join(part.capitalize() for part in word.split("-"))
