"""Finds the known people named in a bullet, so that it can link to them."""

from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import Spans, is_common, words_of
from notes_connector.vault.view import Person, View

LONGEST_NAME = 3


def links_in(item: str, view: View) -> dict[str, str]:
    """The words that name exactly one person, and that person's file."""
    spans, links, start = Spans(item), {}, 0
    while start < len(spans.words):
        for end in range(min(len(spans.words), start + LONGEST_NAME), start, -1):
            first, last = spans.place_of(start, end)
            words = item[first:last].removesuffix("'s").removesuffix("’s")
            if person := _person(words, spans, start, end, view):
                links[words] = person.file
                start = end - 1
                break
        start += 1
    return links


def _person(words: str, spans: Spans, start: int, end: int, view: View) -> Person | None:
    named = view.people_named(words)
    if not named and words.endswith("s") and end < len(spans.words):
        named = view.people_named(words[:-1]) if lexicon("people.roles").at(spans.words, end) else []
    before = spans.words[start - 1] if start else ""
    if len(named) != 1 or spans.words[start] in word_set("people.self") or before in word_set("wording.namers"):
        return None
    if end - start > 1:
        return named[0]
    following = spans.text[spans.place_of(start, end)[1] :]
    if following[:1] == " " and following[1:2].isupper() and spans.words[end] != "i" and words[-1:].isalpha():
        return None  # another surname makes another person
    if lexicon("people.roles").label([spans.words[start]]) and not (start and words[0].isupper()):
        return None  # in Tom's note, "dad" is Tom's
    is_plainly_name = (start > 0 and words[0].isupper()) or not is_common(spans.words[start])
    ends_phrase = end == len(spans.words) or lexicon("people.roles").at(spans.words, end) is not None
    is_led = before in word_set("wording.name_leads") and (ends_phrase or before not in ("and", "is", "to"))
    is_possessive = spans.words[start] != words_of(named[0].first_name)[0] and spans.words[start].endswith("s")
    return named[0] if is_plainly_name or is_led or (is_possessive and ends_phrase) else None
