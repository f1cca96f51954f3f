"""Decides whether what is said just after a statement goes on with it, or is the room's other talk."""

from notes_connector.api import WORD, Act, Attribute, Intent, parse
from notes_connector.text.sounds.letter_sounds import plain_letters
from pi.hearing.audio import RATE, Samples
from pi.hearing.known_names import Names
from pi.hearing.transcripts import is_question
from pi.hearing.voiceprint import Voiceprint

ALIKE = 1.6  # the distance between voices
COMPARED = 5 * RATE // 2  # samples
FEWEST_WORDS = 2
LONGEST_PHRASE = 4  # words; "on Monday he starts work" is a sentence of its own
JOINING = {"and", "also", "but", "plus", "or", "because", "except", "especially", "no", "sorry", "actually", "it"}
POINTING_BACK = {"he", "she", "they", "his", "her", "their", "him", "them"}
SPEAKER = {"i", "my", "we", "our"}
# These open the rest of a sentence, after a pause for thought.
RESUMING = {
    "about", "after", "at", "before", "by", "during", "for", "from", "in", "into", "near", "of", "on", "since", "than",
    "to", "under", "until", "with", "without",
}  # fmt: skip
TO_SOMEBODY = {"you", "your", "let", "thanks"}


def is_same_voice(first: Samples, second: Samples) -> bool:
    return Voiceprint.of(first[-COMPARED:]).distance(Voiceprint.of(second[:COMPARED])) < ALIKE


def may_go_on(command: str) -> bool:
    return len(WORD.findall(command)) > FEWEST_WORDS and not is_question(command)


def goes_on(first: str, text: str, names: Names) -> bool:
    """It must point back, or be a thing to note in itself: "dinner's ready" is neither."""
    words = _bare_words(text)
    if len(words) < FEWEST_WORDS or is_question(text) or TO_SOMEBODY.intersection(words):
        return False
    if words[0] in JOINING or not POINTING_BACK.isdisjoint(words) or (names.any_in(text) and len(words) > FEWEST_WORDS):
        return True
    if words[0] in RESUMING or (words[0] in SPEAKER and not SPEAKER.isdisjoint(_bare_words(first))):
        return True
    if any(clause.intent is Intent.DICTATE for clause in parse(first)):
        return True
    return any(clause.act is Act.STATE and clause.attribute is not Attribute.NONE for clause in parse(text))


def as_one_message(first: str, second: str) -> str:
    words = _bare_words(second)
    if words and words[0] in RESUMING and len(words) <= LONGEST_PHRASE:
        return f"{first.rstrip('.')} {second[0].lower()}{second[1:]}"
    return f"{first} {second}" if first.endswith((".", "!", ",")) else f"{first}. {second}"


def _bare_words(text: str) -> list[str]:
    return [word.partition("'")[0] for word in WORD.findall(plain_letters(text).replace("you know", ""))]
