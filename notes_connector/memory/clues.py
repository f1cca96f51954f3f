"""Tells which of a few people is meant by part of a name, by a description, or by a name spelled out."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from notes_connector.core.encoder import shared_encoder
from notes_connector.memory.kinship import owners_relatives
from notes_connector.memory.name_sounds import CLOSE, SoundMatcher
from notes_connector.memory.profile import profile_of
from notes_connector.memory.ties import role_at
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import detail_words, is_negated
from notes_connector.text.words import words_of
from notes_connector.vault.view import Person, View

ALIKE = 0.45
MARGIN = 0.15
FACTS_COMPARED = 30


def named_among(said: str, people: Sequence[Person]) -> Person | None:
    """By a name or the part of one that tells them apart, allowing for a slip or a mis-hearing."""
    words = words_of(said)
    names = {person: {word for name in (person.name, *person.aliases) for word in words_of(name)} for person in people}
    fitting = [one for one, own in names.items() if all(any(_is_part(word, part) for part in own) for word in words)]
    if not fitting and people and len(words) <= 4:
        owners = {name: one for one in people for name in (one.name, one.name.partition(" ")[2]) if name}
        ranked = SoundMatcher(owners).rank(said)
        fitting = [*{owners[name] for name, score in ranked if score >= max(CLOSE, ranked[0][1] - 0.1)}]
    return fitting[0] if len(fitting) == 1 else None


def _is_part(word: str, part: str) -> bool:
    return word in (part, part[0]) or (len(part) >= 5 and OSA.distance(word, part) <= 1)


def described(said: str, people: Sequence[Person], view: View) -> Person | None:
    """ "my manager", "the one who lives in Leeds": the only one whose note says so."""
    words = words_of(said)
    if is_negated(" ".join(words[words[:1] == ("no",) :])):
        return None
    roles = [found[0] for at in range(len(words)) if (found := role_at(words, at))]
    if roles and len(related := set(people) & set(owners_relatives(roles[0], view))) == 1:
        return related.pop()
    names = {word for person in people for word in words_of(person.first_name)}
    wanted = " ".join(word for word in words if word not in word_set("conversation.padding") | names)
    lines = {person: _lines(person, view) for person in people}
    shared = {one: len(detail_words(wanted) & detail_words(" ".join(own))) for one, own in lines.items()}
    best, *others = sorted(shared, key=shared.__getitem__, reverse=True)
    if shared[best] > max((shared[other] for other in others), default=0) and 2 * shared[best] >= len(wanted.split()):
        return best
    encoder = shared_encoder()
    likeness = {one: float((encoder.vectors(own) @ encoder.vector(wanted)).max()) for one, own in lines.items()}
    best, *others = sorted(likeness, key=likeness.__getitem__, reverse=True)
    rival = max((likeness[other] for other in others), default=1.0)
    return best if wanted and likeness[best] >= max(ALIKE, rival + MARGIN) else None


def _lines(person: Person, view: View) -> list[str]:
    note = view.read(person.file)
    facts = profile_of(note, view).facts[:FACTS_COMPARED] if note else ()
    values = [value for held in note.properties.values() for value in held.values] if note else []
    return [person.file, *values, *(fact.text for fact in facts if fact.topic != "dislike")]


def spelled_name(words: Sequence[str]) -> str | None:
    """ "no, it's z e y n e p" gives "Zeynep"; "double l" is two."""
    letters, at, others = "", 0, 0
    while at < len(words):
        hit = lexicon("conversation.letters").at(words, at)
        repeats = words[at] == "double" and not hit and at + 1 < len(words)
        if repeats:
            hit = lexicon("conversation.letters").at(words, at := at + 1)
        letter = hit.label if hit else words[at]
        if len(letter) == 1 and letter.isalpha():
            letters += letter * (1 + repeats)
        elif len(letters) < 3:
            letters, others = "", at + 1
        elif letter not in word_set("conversation.padding"):
            return None
        at = hit.end if hit else at + 1
    return letters.capitalize() if len(letters) >= 3 and others <= 5 else None
