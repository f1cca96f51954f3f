"""Parts a request for a reminder into its task and its times, and notices any word of time that is left over."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from notes_connector.actions.phrasings import trim, wording
from notes_connector.text.phrases import Sentence, Slots
from notes_connector.text.when import counts
from notes_connector.text.when.moments import filled
from notes_connector.text.when.pieces import Piece, edge, find_pieces, when_grammar

_NEVER_WHEN = {"ago", "behind", "since", "all_day", "pair"}  # a pair is read as two pieces
_ONLY_FOR_REPEATS = {"ahead", "length", "count", "until", "but"}
_AND = ("and", "&", "then", "again", "also")
_TIME_OF_DAY = {"time", "part"}
_TIME_LISTS = ("month", "weekday", "weekdays", "near_day", "which", "period", "unit", "part", "regularly", "of_time")

Run = list[Piece]  # pieces said one after another


@dataclass(frozen=True)
class Timing:
    task: str
    occasions: tuple[Slots, ...]  # one for each reminder that is wanted
    rivals: bool = False  # they weren't joined by "and", so they must come to the same
    unread: str = ""


def timing_of(text: str) -> Timing:
    """What stands next to "remind me" says when; failing that, what comes last. The rest may fill its gaps."""
    sentence = Sentence(text)
    asking = _asking(sentence)
    runs = _runs(_pieces(sentence, asking), sentence, asking)
    runs.sort(key=lambda run: (_is_of_the_task(run[0], sentence, asking), not _touches(run, asking), -run[0].first))
    occasions: list[Slots] = []
    rivals, gone, unread = False, set(asking), set[int]()
    is_errand = sentence.word(max(asking, default=-1) + 1) == "to"
    # "A weekly reminder" leaves its day open.
    is_led = bool(runs) and _touches(runs[0], asking) and runs[0][0].first not in asking
    if is_led and sentence.word(runs[0][-1].end) == "that":
        del runs[1:]  # "remind me tomorrow that the bus leaves at six"
    for run in runs:
        is_for = sentence.word(run[0].first) == "for" and not filled(run[0].slots) & _ONLY_FOR_REPEATS
        describes = _is_of_the_task(run[0], sentence, asking)
        is_settled = occasions and "before" not in occasions[0] and (is_errand or is_led)
        if describes and ("repeat" in run[0].slots or is_settled):
            continue  # "book the 5 pm train"
        if occasions and is_for:
            continue  # "book the table for Friday"
        own, clash = _occasions(run, sentence)
        if occasions and (len(own) > 1 < len(occasions) or _clashes(occasions[0], own[0])):
            if "date" in own[0] and not filled(occasions[0]) & {"date", "repeat"}:
                occasions = [{"date": own[0]["date"]} | one for one in occasions]
            continue
        occasions, rivals = [_merged(new, old) for old in occasions or [{}] for new in own], rivals or clash
        staying = [] if _touches(run, asking) else [piece for piece in run if _stays(piece, sentence, asking)]
        kept = {at for piece in staying for at in range(piece.first, piece.end)}
        gone |= set(range(run[0].first, run[-1].end)) - kept
        unread |= set() if kept else _stray(run, sentence, asking)
    unread -= gone
    words = " ".join(sentence.between(at, at + 1) for at in sorted(unread))
    return Timing(_task(sentence, gone | unread, asking), tuple(occasions), rivals, words)


def only_timing(text: str) -> Timing | None:
    """An answer that says when and nothing else. A bare "four" is a time, and a bare "28th" a day."""
    text = trim(text, "correcting", "thanks")
    timings = (timing_of(f"remind me {lead}{text}") for lead in ("", "at ", "on ", "in "))
    return next((one for one in timings if one.occasions and not one.task and not one.unread), None)


def _asking(sentence: Sentence) -> set[int]:
    """The tokens of "remind me" or "set up a weekly reminder". A later one in the task, "to remind Tom", isn't it."""
    found: set[int] = set()
    for first in range(len(sentence.tokens)):
        if first not in found and (not found or sentence.pauses_before(first) or sentence.word(first) == "and"):
            found.update(range(first, max((end for end, _ in wording().matches("remind", sentence, first)), default=0)))
    return found


def _pieces(sentence: Sentence, asking: set[int]) -> list[Piece]:
    said = {name for piece in find_pieces(sentence, "reminder_piece") for name in piece.slots}
    repeats = bool(said & {"repeat", "every"})

    def is_wanted(piece: Piece) -> bool:
        names = piece.slots.keys()
        if names & _NEVER_WHEN:
            return False
        if names & {"length", "ahead"} and not repeats:
            return piece.first - 1 in asking and sentence.word(piece.first) == "for"
        if piece.slots.get("length", {}).get("unit") in ("minutes", "hours") and "every" not in said:
            return False  # "walk for ten minutes every day"
        return repeats or not names & _ONLY_FOR_REPEATS or bool(names & {"date", "first_day"})

    def as_meant(piece: Piece) -> Piece:
        # "For the next five days" is how long a repeat lasts, and "a reminder for ten minutes" is a timer.
        names = {"ahead": "length"} if repeats else {"length": "shift"}
        if "ahead" in piece.slots and not repeats:
            return replace(piece, slots={"length": piece.slots["ahead"], "repeat": {"frequency": "DAILY"}})
        return replace(piece, slots={names.get(name, name): value for name, value in piece.slots.items()})

    return [as_meant(piece) for piece in find_pieces(sentence, "reminder_piece", is_wanted)]


def _runs(pieces: list[Piece], sentence: Sentence, asking: set[int]) -> list[Run]:
    runs: list[Run] = []
    while pieces:
        piece = pieces.pop(0)
        if runs and _goes_on(runs[-1][-1], piece, sentence, asking):
            runs[-1].append(piece)
        else:
            runs.append([piece])
        # The "1" and the "and 7" of "at 8, 1 and 7" say when only because of what they follow.
        while further := _further(runs[-1][-1], sentence, pieces):
            runs[-1].append(further)
            pieces = [piece for piece in pieces if piece.first >= further.end]
    return runs


def _goes_on(last: Piece, piece: Piece, sentence: Sentence, asking: set[int]) -> bool:
    if _is_of_the_task(last, sentence, asking) or _is_of_the_task(piece, sentence, asking):
        return False
    if last.end == piece.first:
        is_for = any(sentence.word(one.first) == "for" and one.first - 1 not in asking for one in (last, piece))
        return not (is_for and _clashes(last.slots, piece.slots))
    return all(sentence.word(at) in (*_AND, "or") for at in range(last.end, piece.first))


def _further(last: Piece, sentence: Sentence, later: list[Piece]) -> Piece | None:
    first = last.end + (sentence.word(last.end) in (*_AND, "or"))
    if first == last.end and not sentence.pauses_before(first):
        return None
    options = when_grammar().matches("one_more", sentence, first)
    fitting = (Piece(first, end, slots) for end, slots in options if _family(slots) <= _family(last.slots))
    best = max(fitting, key=lambda piece: piece.end, default=None)
    return None if best is None or (later and later[0].first < best.end <= later[0].end) else best


def _touches(run: Run, asking: set[int]) -> bool:
    opens = run[0].first == 0 and (not asking or run[-1].end in asking)
    return opens or run[0].first - 1 in asking


def _is_of_the_task(piece: Piece, sentence: Sentence, asking: set[int]) -> bool:
    """As in "Friday is payday", "my 4 pm appointment" and "Friday's shirt"."""
    lists, before = wording().lists, sentence.word(piece.first - 1)
    if piece.first in asking or piece.first - 1 in asking:
        return False
    is_bare = sentence.word(piece.first) not in when_grammar().lists["joining"]
    describes = is_bare and not any(edge(sentence, piece.end)) and before in lists["before_a_noun"]
    possessive = re.search("['’]s$", sentence.between(piece.first, piece.end))
    return bool(describes or possessive or (is_bare and sentence.word(piece.end) in lists["being"]))


def _stays(piece: Piece, sentence: Sentence, asking: set[int]) -> bool:
    """Whether the task needs the words too. "Tomorrow" never stays, as it would be wrong by then."""
    if "days" in piece.slots.get("date", {}) or "shift" in piece.slots:
        return False
    follows_is = sentence.word(piece.first - 1) in wording().lists["being"]
    says_more = bool(piece.slots.keys() & {"end", "deadline"}) or piece.slots.keys() >= {"date", "until"}
    return follows_is or says_more or _is_of_the_task(piece, sentence, asking)


def _family(slots: Slots) -> set[str]:
    return {"time" if name in _TIME_OF_DAY else name for name in filled(slots)}


def _clashes(one: Slots, other: Slots) -> bool:
    """ "Weekly" and "every Monday" agree, and so do "every day" and "every morning"."""
    repeats = [said["repeat"] for said in (one, other) if "repeat" in said]
    agree = len(repeats) == 2 and any(
        a.keys() == {"frequency"} and a["frequency"] in (b["frequency"], "DAILY" if "set" in b else None)
        for a, b in (repeats, repeats[::-1])
    )
    return bool(filled(one) & filled(other) - ({"repeat"} if agree else set()))


def _merged(one: Slots, other: Slots) -> Slots:
    repeats = [said["repeat"] for said in (one, other) if "repeat" in said]
    return one | other | ({"repeat": max(repeats, key=len)} if repeats else {})


def _occasions(run: Run, sentence: Sentence) -> tuple[list[Slots], bool]:
    """ "Monday at 9 and Friday at 10" is two, and whether any two were rivals rather than joined."""
    parts: list[Slots] = [{}]
    rivals = False
    for last, piece in zip([None, *run], run, strict=False):
        joint = {sentence.word(at) for at in range(last.end, piece.first)} if last else set()
        slots = piece.slots
        if _is_start(piece, sentence) and "part" in parts[-1]:  # "every Sunday night, starting tonight"
            slots = {"date": slots["date"]}
        if _clashes(parts[-1], slots) or (joint and _family(parts[-1]) & _family(slots)):
            rivals |= not any(sentence.word(one.first - 1) in _AND for one in run[run.index(piece) :])
            parts.append({})
        parts[-1] = _merged(parts[-1], slots)
    times, days = ([part for part in parts if _family(part) & names] for names in ({"time"}, {"date", "repeat"}))
    if 1 < len(times) < len(parts) and 1 < len(days) < len(parts):  # "Monday and Friday at 9 and 5"
        times = [{name: time[name] for name in _TIME_OF_DAY & time.keys()} for time in times]
        return [_inherited(time, [day, *parts]) for day, time in product(days, times)], rivals
    return [_inherited(part, [*parts[at::-1], *parts[at:]]) for at, part in enumerate(parts)], rivals


def _is_start(piece: Piece, sentence: Sentence) -> bool:
    return "date" in piece.slots and sentence.word(piece.first) in ("starting", "beginning", "from")


def _inherited(own: Slots, others: list[Slots]) -> Slots:
    """Takes what it lacks from the nearest that has it. "This evening at 6 and 8" are both in the evening."""
    for other in others:
        lacking = {name: value for name, value in other.items() if not _family({name: value}) & _family(own)}
        part = {"part": other["part"]} if other.keys() >= _TIME_OF_DAY and "time" in own else {}
        own = part | lacking | own
        if (day := own.get("date")) and day.keys() < other.get("date", {}).keys() - {"plus", "minus"}:
            own["date"] = other["date"] | day  # "the 3rd and 17th of April"
    return own


def _stray(run: Run, sentence: Sentence, asking: set[int]) -> set[int]:
    """The words of time that touch a run but weren't read: "the last working day of" every month."""
    lists, end = wording().lists, run[-1].end
    stray: set[int] = set()
    before = list(_of_time(sentence, range(run[0].first - 1, -1, -1), asking))
    opens = bool(before) and (before[-1] == 0 or before[-1] - 1 in asking)
    if _says_time(before, sentence) and (opens or sentence.word(before[0]) in lists["relating"]):
        stray.update(before)
    if sentence.word(end) in lists["excepting"] and any("repeat" in piece.slots for piece in run):
        stop = next(at for at in range(end + 1, len(sentence.tokens) + 1) if _ends_a_phrase(sentence, at, asking))
        return stray | set(range(end, stop))
    after = [] if sentence.pauses_before(end) else list(_of_time(sentence, range(end, len(sentence.tokens)), asking))
    if _says_time(after, sentence) and _ends_a_phrase(sentence, after[-1] + 1, asking):
        stray.update(after)
    return stray


def _of_time(sentence: Sentence, tokens: range, asking: set[int]) -> Iterator[int]:
    lists = wording().lists
    for at in tokens:
        links = sentence.word(at) in lists["relating"] or sentence.word(at) in lists["linking"]
        if at in asking or not (links or _says_time([at], sentence)):
            return
        yield at


def _says_time(tokens: list[int], sentence: Sentence) -> bool:
    lists = when_grammar().lists
    return any(
        any(sentence.word(at) in lists[name] for name in _TIME_LISTS)
        or any(any(read(sentence, at)) for read in (counts.hour, counts.ordinal, counts.clock))
        for at in tokens
    )


def _ends_a_phrase(sentence: Sentence, at: int, asking: set[int]) -> bool:
    return sentence.pauses_before(at) or at in asking or sentence.word(at) in ("to", "that", "about", "please")


def _task(sentence: Sentence, gone: set[int], asking: set[int]) -> str:
    """The words on each side of "remind me", in the speaker's own spelling."""
    text = sentence.text
    for at in sorted(gone, reverse=True):
        token, joined = sentence.tokens[at], at + 1 in gone
        end = sentence.tokens[at + 1].start if joined else token.end
        text = f"{text[: token.start]}{chr(0) if at in asking else ' '}{text[end:]}"
    parts = []
    for part in text.split(chr(0)):
        part = re.sub(r"(?: ?,)+", ",", re.sub(r" ([,.;?!])", r"\1", " ".join(part.split())))
        if condition := wording().whole("condition_first", part):  # "when I get home to feed the fish"
            part = f"{trim(condition['task'], 'to_do', 'after_task')} {condition['condition']}"
        parts.append(trim(part, "to_do", "after_task"))
    return "; ".join(filter(None, parts))
