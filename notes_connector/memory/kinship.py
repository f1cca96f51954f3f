"""Who is whose sister, manager or neighbour, as far as the notes say."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from notes_connector.core.plans import Topic
from notes_connector.memory.profile import Fact, Profile, profile_of
from notes_connector.text.lexicon import entry, lexicon, split, word_set
from notes_connector.text.things import is_negated
from notes_connector.text.words import words_of
from notes_connector.vault.view import Person, View

_ROLE_PROPERTIES = ("relationship", "relation", "role")


@dataclass(frozen=True)
class Role:
    name: str  # "sister"
    details: frozenset[str] = frozenset()  # "younger", "old"

    def fits(self, noted: "Role") -> bool:
        """Whether someone spoken of in this role may be the one noted in that."""
        changers = word_set("people.role_changers")
        covered = split(entry("people.role_covers").get(self.name, ""))
        return noted.name in (self.name, *covered) and bool(self.details & changers) == bool(noted.details & changers)


def role_at(words: Sequence[str], start: int = 0) -> tuple[Role, int] | None:
    """The role that the words begin with, and where it ends."""
    describers = word_set("people.role_changers") | word_set("people.role_describers")
    for position in range(start, len(words)):
        if hit := lexicon("people.roles").at(words, position):
            return Role(hit.label, frozenset(words[start:position])), hit.end
        if words[position] not in describers:
            break
    return None


def owners_relatives(role: Role, view: View) -> list[Person]:
    """Those whom the owner would mean by "my sister"."""
    noted = [(person, own) for person in view.people() for own in _roles_of(person, view) if role.fits(own)]
    closest = [person for person, own in noted if role.details and role.details <= own.details]
    named = [person for owner in view.people_named(view.owner) for person in relatives_of(owner, role, view)]
    return list(dict.fromkeys(closest or [*(person for person, _ in noted), *named]))


def gender_of(person: Person, view: View) -> str | None:
    """ "female" or "male", where a role or the note's own pronouns show it."""
    genders = lexicon("people.role_genders")
    if told := {gender for role in _roles_of(person, view) if (gender := genders.label(words_of(role.name)))}:
        return told.pop() if len(told) == 1 else None
    note = view.read(person.file)
    if note is None:
        return None
    profile = profile_of(note)
    lines = [part.section.path[-1] for part in profile.parts[1:]]
    lines += [fact.text for fact in profile.about(Topic.DETAIL, Topic.CONVERSATION)]
    used = Counter(gender for line in lines for gender in lexicon("people.pronouns").labels(line))
    return next(iter(used)) if len(used) == 1 else None


def _roles_of(person: Person, view: View) -> Iterator[Role]:
    """What this person is to the owner."""
    stated = [person.name, *person.aliases]
    if note := view.read(person.file):
        stated += [value for key in _ROLE_PROPERTIES if key in note.properties for value in note.properties[key].values]
        yield from _roles_in(profile_of(note))
    for text in stated:
        words = words_of(text)
        if found := role_at(words, int(words[:1] == ("my",))):
            yield found[0]


_stated: WeakKeyDictionary[Profile, list[Role]] = WeakKeyDictionary()


def _roles_in(profile: Profile) -> list[Role]:
    if profile not in _stated:
        _stated[profile] = [*filter(None, map(_role_stated, profile.about(Topic.RELATIONSHIP, Topic.DETAIL)))]
    return _stated[profile]


def _role_stated(fact: Fact) -> Role | None:
    """The role in "My sister", "She is our neighbour" or a bare "Cousin"; not in "Met at my sister's"."""
    words = words_of(fact.text)
    mine = next((at for at, word in enumerate(words[:4]) if word in word_set("people.possessives")), None)
    if mine is not None and (mine == 0 or words[mine - 1] in ("is", "hes", "shes", "also")):
        found = role_at(words, mine + 1)
        is_subject = found and found[1] < len(words) and words[found[1]] in ("is", "was", "has", "and", "introduced")
        return found[0] if found and not is_subject else None
    if found := role_at(words, int(words[:1] == ("a",))):
        rest = words[found[1] :]
        return found[0] if found[0].name != "spouse" and rest[:1] in ((), ("from",), ("since",), ("at",)) else None
    return Role("neighbour") if "lives next door" in " ".join(words[:5]) and "to" not in words[:6] else None


def relatives_of(person: Person, role: Role, view: View) -> list[Person]:
    """Those linked from a line such as "Married to [[Yuki]]" or "Brother is [[Will]]"; "Son of [[Ana]]" is no such."""
    note = view.read(person.file)
    found = []
    for fact in profile_of(note).about(Topic.RELATIONSHIP, Topic.DETAIL) if note else ():
        words = words_of(fact.raw.partition("[[")[0])
        hits = list(lexicon("people.roles").find(words))
        if len(fact.links) != 1 or len(hits) != 1 or is_negated(fact.text) or {"of", "was"} & set(words):
            continue
        noted = Role(hits[0].label, frozenset(words[: hits[0].start]) & word_set("people.role_changers"))
        if role.fits(noted) and set(words[hits[0].end :]) <= {"is", "called", "named"}:
            found += view.people_named(fact.links[0].rpartition("/")[2])
    return [relative for relative in dict.fromkeys(found) if relative != person]
