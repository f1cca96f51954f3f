"""The people who may be spoken of: their names bias a recogniser, and mend what it heard."""

from collections.abc import Iterable, Iterator, Mapping

from notes_connector.api import FAINT, SAME, WORD, SoundMatcher, View, matcher_for
from notes_connector.core.proposals import Lesson
from notes_connector.text.sounds.letter_sounds import plain_letters

MOST_IN_PROMPT = 40
SHORTLIST = 20
RUNNER_UP = 0.07  # a second person's name this near the best leaves the words as they are, to be asked about


class Names:
    def __init__(
        self,
        people: Mapping[str, Iterable[str]] | None = None,
        matcher: SoundMatcher | None = None,
        taught: Iterable[str] = (),
    ) -> None:
        """`people` gives each one's other names, and `taught` the names that have been mis-heard before."""
        self._bearers: dict[str, set[str]] = {}
        self._word_bearers: dict[str, set[str]] = {}
        spellings = []
        for person, others in (people or {}).items():
            for name in (person, *others):
                self._bearers.setdefault(name, set()).add(person)
                for word in WORD.findall(name):
                    self._word_bearers.setdefault(plain_letters(word), set()).add(person)
                if not person.startswith(f"{name} "):
                    spellings.append(name)
        self.spellings = list(dict.fromkeys(spellings))
        self._matcher = matcher or SoundMatcher(self._bearers)
        self._taught = [name for name in dict.fromkeys(taught) if name in self._bearers]

    @property
    def fit_in_prompt(self) -> bool:
        return len(self.spellings) <= MOST_IN_PROMPT

    def has_word(self, word: str) -> bool:
        return plain_letters(word) in self._word_bearers

    def any_in(self, text: str) -> bool:
        return bool(self._people_in(text))

    def same_in(self, one: str, other: str) -> bool:
        """Whether both texts name somebody, and the same people."""
        return self._people_in(one) == self._people_in(other) != set()

    def differ(self, one: str, other: str) -> bool:
        """Whether one text names somebody whom the other has swapped for another person, or for nobody."""
        first, second = self._people_in(one), self._people_in(other)
        return bool(first - second and (second - first or not second))

    def sounding_like(self, text: str) -> list[str]:
        """Those worth a place in the prompt for a second hearing of the text."""
        matches = sorted(self._matcher.matches(text, FAINT), key=lambda match: -match.similarity)
        nearest = dict.fromkeys(match.name for match in matches if match.name in self._bearers)
        return list(dict.fromkeys([*self._taught[-SHORTLIST // 4 :], *nearest]))[:SHORTLIST]

    def sound_alikes(self, text: str, at_least: float = SAME) -> Iterator[tuple[int, int, str, float]]:
        """Stretches that sound just like one person's name and nobody else's: start, end, name and similarity."""
        matches = [match for match in self._matcher.matches(text, at_least - RUNNER_UP) if match.name in self._bearers]
        for match in matches:
            near = (rival for rival in matches if rival.similarity > match.similarity - RUNNER_UP)
            rivals = [rival.name for rival in near if (rival.start, rival.end) == (match.start, match.end)]
            bearers = self._bearers[match.name]
            is_only = all(self._bearers[rival] & bearers for rival in rivals)
            if match.similarity >= at_least and is_only and self._people_in(text[match.start : match.end]) <= bearers:
                yield match.start, match.end, match.name, match.similarity

    def _people_in(self, text: str) -> set[str]:
        words = (word.removesuffix("'s") for word in WORD.findall(plain_letters(text)))
        return {person for word in words for person in self._word_bearers.get(word, ())}


def names_in(view: View, lessons: Iterable[Lesson]) -> Names:
    people = {one.name: (one.first_name, *one.aliases) for one in view.people() if one.name != "Me"}
    return Names(people, matcher_for(view), (lesson.value.get("name", "") for lesson in lessons))
