"""Where a thing is kept. It has one place at a time, so the newest line is the answer."""

from collections.abc import Sequence
from datetime import date

from notes_connector.core.messages import Reply
from notes_connector.memory.parsed_lines import parsed_lines
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Attribute, Change
from notes_connector.recall.answers.inquiry import Asking, answered
from notes_connector.recall.answers.sentences import shortened, to_second_person
from notes_connector.recall.index.passages import Passage
from notes_connector.text.lexicon import word_set
from notes_connector.text.partial_dates import spoken_date
from notes_connector.text.things import covers, same_thing
from notes_connector.text.words import words_of

MOST_READ = 8
_KEEPING = frozenset({"put", "keep", "kept", "leave", "left", "we", "find", "move", "moved", "stored", "live"})


def newest_place(asking: Asking, passages: Sequence[Passage]) -> Reply | None:
    """None unless several passages give the thing a place, and one is plainly the last."""
    view, idle = asking.turn.view, word_set("recall/questions.framing") | _KEEPING
    thing = asking.item or " ".join(word for word in words_of(asking.question) if word not in idle)
    naming = [one for one in passages if covers(one.text, thing)][:MOST_READ]
    if asking.attribute is not Attribute.PLACE or len(naming) < 2:
        return None
    parsed = parsed_lines(view.cache_folder).read((one.text for one in naming), bool, MOST_READ)
    placing = [(one, clause) for one in naming for clause in parsed[one.text] if _places(clause, thing)]

    def newness(pair: tuple[Passage, Clause]) -> tuple[date, bool, int]:
        """An undated line of the inbox is as new as the inbox. In any other note it is the oldest."""
        one, clause = pair
        signature = view.signature(one.file) if one.file == view.inbox_file else None
        day = one.day or (date.fromtimestamp(signature[0] / 1e9) if signature else date.min)
        return day, bool(one.day or signature) or clause.change is not Change.HOLDS, one.line

    ranked = sorted(placing, key=newness, reverse=True)
    if not ranked or (not newness(ranked[0])[1] and len({one.file for one, _ in ranked}) > 1):
        return None
    best, clause = ranked[0]
    if len(ranked) == 1 and clause.change is Change.HOLDS and not newness(ranked[0])[1]:
        return None
    dated = f" ({spoken_date(best.day, asking.date_order)})" if best.day else ""
    text = f"{to_second_person(shortened(best.text)).rstrip('.')}{dated}"
    return answered([text], [view.source(best.file, best.location, best.line, best.raw)])


def _places(clause: Clause, thing: str) -> bool:
    is_it = any(same_thing(thing, item) or covers(item, thing) for item in clause.items or [clause.text])
    return clause.attribute is Attribute.PLACE and clause.change is not Change.POSSIBLE and is_it
