"""Words an item as it will be written: the speaker's own words, trimmed, and able to stand alone."""

from datetime import date

from notes_connector.core.plans import Topic
from notes_connector.memory.kinship import role_at
from notes_connector.parse.meaning import Frame
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.things import is_negated
from notes_connector.text.words import Spans, capitalised, words_of


def tidy(said: str) -> str:
    """Without hesitations or closing marks, and with the apostrophes that speech leaves out."""
    words = [word for word in said.split() if word.strip(",.").lower() not in word_set("wording.fillers")]
    text = " ".join(lexicon("wording.apostrophes").label([word]) or word for word in words).strip(" ,;:")
    is_abbreviated = "." in text.rpartition(" ")[2].rstrip(".") and text[-2:-1].isupper()
    return text if is_abbreviated else text.rstrip(".!, ") or text


def thing_of(said: str) -> str:
    """ "a chess set" gives "Chess set". A capital "The" or "A" begins a title, and stays."""
    text = tidy(said)
    first, _, rest = text.partition(" ")
    is_article = first.lower() in word_set("wording.articles") and (first.islower() or not rest[:1].isupper())
    counts = rest.split()[:1] in (["few"], ["lot"], ["bit"], ["little"], ["dozen"], ["couple"])
    is_own = first in ("his", "her", "their", "my") and not role_at(words_of(rest.replace("'s", "").replace("’s", "")))
    is_empty = is_own or (is_article and not counts) or (first == "it" and rest.startswith(("when", "if")))
    return capitalised(rest if rest and is_empty else text)


def without_smell(thing: str) -> str | None:
    """ "The smell of rain" gives "Rain"."""
    spans = Spans(thing)
    at = int(spans.words[:1] == ("the",))
    is_smell_of = spans.words[at + 1 : at + 2] == ("of",) and spans.words[at] in word_set("things.smell")
    return thing_of(spans.after(at + 2)) if is_smell_of else None


def with_remarks(item: str, frame: Frame) -> str:
    """With the qualifier and the hedge, unless the item holds them already."""
    if frame.qualifier and not _holds(item, frame.qualifier):
        qualifier = tidy(frame.qualifier)
        joint = (
            ", " if words_of(qualifier)[:1] in (("but",), ("only",), ("though",), ("especially",), ("the",)) else " "
        )
        item += joint + qualifier
    if frame.hedge and not _holds(item, frame.hedge):
        # The side has taken up the negation of "I don't think she likes it".
        is_spent = frame.topic is Topic.DISLIKE and is_negated(frame.hedge) and "think" in words_of(frame.hedge)
        item += " (I think)" if is_spent else f" ({tidy(frame.hedge)})"
    return item


def statement_of(frame: Frame, mention: str, relative: str | None = None) -> str:
    """A detail or relationship: "is allergic to nuts" gives "Allergic to nuts", "Tom's car is red" "Car is red"."""
    text = _without_subject(tidy(frame.item or ""), mention)
    if frame.hedge and lexicon("wording.verbal_hedges").label(words_of(frame.hedge)) and not _holds(text, frame.hedge):
        text = f"{tidy(frame.hedge)} {text}"
    if relative and not _holds(text, relative):
        text = f"{tidy(relative)} {text}"
    first, _, rest = text.partition(" ")
    if first.lower() in ("is", "am", "are", "'s", "’s", "'m", "’m") and rest:
        text = f"Is {rest}" if rest.split()[0] in word_set("wording.needs_is") else rest
    elif first.lower() == "have" and rest:
        text = f"Has {rest}"
    if frame.when and not _holds(text, frame.when):
        text += f" {tidy(frame.when)}"
    return capitalised(with_remarks(text, frame))


def conversation_of(frame: Frame, day: date | None, today: date) -> str:
    """Dated. A vague time such as "last week" stays in words, beside the day on which it was told."""
    text = tidy(frame.item or "")
    if word_set("wording.talk").isdisjoint(words_of(text)[:1]):
        text = f"Talked about {text.removeprefix('about ')}"
    if frame.when and day is None and not _holds(text, frame.when):
        text += f" ({tidy(frame.when)})"
    return f"{day or today:%Y-%m-%d}: {capitalised(with_remarks(text, frame))}"


def _without_subject(text: str, mention: str) -> str:
    spans, name = Spans(text), words_of(mention)
    if len(spans.words) > 2 and spans.words[0] in ("he", "she", "hes", "shes") and spans.words[1] != "and":
        is_has = spans.words[1] in ("got", "been", "had")
        return f"{'' if spans.words[0][-1] != 's' else 'has ' if is_has else 'is '}{spans.after(1)}"
    said = spans.words[: len(name)]
    if not name or len(spans.words) <= len(name) or spans.words[len(name)] == "and" or name in (("i",), ("me",)):
        return text
    return spans.after(len(name)) if said in (name, (*name[:-1], f"{name[-1]}s")) else text


def _holds(text: str, words: str) -> bool:
    return f" {' '.join(words_of(words))} " in f" {' '.join(words_of(text))} "
