"""The one reader of answers to an open question: a label, a number, a yes or no, a name, a description, a spelling."""

from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Command
from notes_connector.core.proposals import Choice, Question
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.names import fold
from notes_connector.text.things import detail_words
from notes_connector.text.words import words_of

LONGEST_ANSWER = 24
DECLINED = Choice(label="No")


def require_open(command: Command, question: Question) -> None:
    if question.expires_at and command.sent_at > question.expires_at:
        raise NotesError("That question has expired, so nothing was done.", "Ask for it again.")


def chosen(said: str, question: Question) -> Choice | None:
    """The choice that these words pick, or DECLINED. None if they do neither, and may be a new command."""
    choices = question.choices
    for number, choice in enumerate(choices, 1):
        if fold(said) in (fold(choice.label), str(number)):
            return choice
    if question.asker == "checker":  # a yes sends something, so "yes, but to Yuki" is none
        return (
            choices[1]
            if is_only("no", said, "courtesies")
            else choices[0]
            if is_only("yes", said, "courtesies")
            else None
        )
    if len(words_of(said)) > LONGEST_ANSWER:
        return None
    if choices and choices[0].label == "Yes" and is_only("yes", said):
        return choices[0]
    if choices and choices[0].label != "Yes" and (position := _position(said, len(choices))) is not None:
        return choices[position]
    if question.asker == "actions":  # they read descriptions themselves, and words that give a time or a text
        return DECLINED if is_only("no", said, "courtesies") else None
    words = detail_words(" ".join(_substance(said)))
    fitting = [choice for choice in choices if choice.plans and words and words <= detail_words(choice.label)]
    return fitting[0] if len(fitting) == 1 else DECLINED if is_only("no", said) else None


def is_only(kind: str, said: str, padding: str = "padding") -> bool:
    words = words_of(said)
    hits = list(lexicon(f"conversation.{kind}").find(words))
    rest = [word for at, word in enumerate(words) if not any(hit.start <= at < hit.end for hit in hits)]
    return bool(hits) and set(rest) <= word_set(f"conversation.{padding}")


def _substance(said: str) -> tuple[str, ...]:
    return tuple(word for word in words_of(said) if word not in word_set("conversation.padding"))


def _position(said: str, count: int) -> int | None:
    is_one = words_of(said) in (("one",), ("number", "one"))
    position = "0" if is_one else lexicon("conversation.positions").label(_substance(said))
    return int(position) % count if position and int(position) < count else None
