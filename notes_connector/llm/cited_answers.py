"""A question's second step: the lines where the LLM said to look, and an answer from those lines alone."""

import re
from calendar import month_name
from collections.abc import Iterator, Sequence

from notes_connector.core.messages import Reply, Source, Status
from notes_connector.core.plans import Ask, RetrievalPlan
from notes_connector.core.regexes import regex
from notes_connector.llm.context import Briefing
from notes_connector.llm.exchange import Exchange
from notes_connector.llm.failures import BadAnswer, Ungrounded
from notes_connector.llm.schemas import ANSWER, Given
from notes_connector.markdown.inline import one_line, plain
from notes_connector.markdown.outline import Bullet, Passage
from notes_connector.recall.recall import Recall
from notes_connector.text.names import title_of
from notes_connector.text.things import covers, detail_words
from notes_connector.vault.view import View

MOST_LINES = 60
MOST_SEARCHED = 8
MOST_SOURCES = 5
LONGEST_LINE = 500
LONGEST_ANSWER = 600
MOST_WORDS_OF_ITS_OWN = 4
# The other shapes need every person's note or the history, which recall reads whole.
READ_BY_THE_LLM = (Ask.SECTION, Ask.WHETHER, Ask.SEARCH)
_ISO_DATE = regex(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")


def retrieval_plan(given: Given, briefing: Briefing) -> RetrievalPlan:
    subject = briefing.subject(given["person"]) if "person" in given else None
    file = subject.file if subject else briefing.note(given["file"]) if "file" in given else None
    return RetrievalPlan(
        person=subject.name if subject else None,
        file=file,
        location=given.get("location", ()),
        ask=given.get("ask", Ask.SECTION if "location" in given else Ask.SEARCH),
        question=given.get("question", briefing.scene.said),
        item=given.get("item"),
    )


def lines_for(plan: RetrievalPlan, view: View, recall: Recall) -> list[Source]:
    searched = recall.search(plan.question or "", view, MOST_SEARCHED)
    found = [*_lines_of(plan, view), *(source for source in searched if plan.file in (None, source.file))]
    distinct = list({(source.file, source.line, source.text): source for source in found}.values())
    wanted = detail_words(plan.question or "") | {"allergic"}
    # Where a note is too long to send, the search's finds and the lines that share words with the question stay.
    best = sorted(distinct, key=lambda s: (s not in searched, not wanted & detail_words(s.text)))[:MOST_LINES]
    return [source for source in distinct if source in best]


def shown(source: Source) -> str:
    return f"{' > '.join((title_of(source.file), *source.location))}: {plain(source.text)[:LONGEST_LINE]}"


def answer(plan: RetrievalPlan, briefing: Briefing, exchange: Exchange, recall: Recall) -> Reply:
    """Raises Ungrounded where the lines don't bear the answer out."""
    scene = briefing.scene
    if not (lines := lines_for(plan, scene.view, recall)):
        raise Ungrounded("there is nothing to read")
    numbered = {str(number): shown(line) for number, line in enumerate(lines, 1)}
    facts = {"today": f"{scene.today:%A %Y-%m-%d}", "lines": numbered, "question": plan.question}
    given = exchange.ask(exchange.prompts["answer"], facts, ANSWER)
    text, numbers = given.get("answer"), given.get("lines")
    if not isinstance(text, str) or not isinstance(numbers, list):
        raise BadAnswer
    if not numbers or not all(str(number) in numbered for number in numbers):
        raise Ungrounded("it cites no line")
    cited = list(dict.fromkeys(lines[int(number) - 1] for number in numbers))
    _require_support(text, cited, plan)
    verdict = given.get("verdict") if plan.ask is Ask.WHETHER and given.get("verdict") in ("yes", "no") else None
    if verdict and not any(covers(shown(source), plan.item or "") for source in cited):
        raise Ungrounded("no line is about that thing")
    sources = tuple(cited[:MOST_SOURCES])
    return Reply(status=Status.ANSWERED, text=one_line(text), verdict=verdict, sources=sources, plans=(plan.to_json(),))


def _require_support(text: str, cited: Sequence[Source], plan: RetrievalPlan) -> None:
    """An answer takes something from its lines, and may add a few joining words, but no name or number."""
    lines = " ".join(map(shown, cited))
    noted = detail_words(f"{lines} {_ISO_DATE.sub(_spelled, lines)}")
    own = detail_words(text) - noted - detail_words(f"{plan.question} yes you your notes say")
    names = detail_words(" ".join(word for word in text.split()[1:] if not word.islower()))
    invents = not own.isdisjoint(names)
    if len(text) > LONGEST_ANSWER or len(own) > MOST_WORDS_OF_ITS_OWN or invents or not noted & detail_words(text):
        raise Ungrounded("the lines don't say that")


def _spelled(written: re.Match[str]) -> str:
    day = int(written[3])
    return f"{written[1]} {month_name[int(written[2])]} {day} {day}st {day}nd {day}rd {day}th"


def _lines_of(plan: RetrievalPlan, view: View) -> Iterator[Source]:
    """A whole section with its subsections; for any other question the whole note, so both sides and allergies."""
    if not plan.file or (note := view.read(plan.file)) is None:
        return
    top = note.outline.find(plan.location) if plan.ask is Ask.SECTION else None
    path = top.path if top else ()
    if not path:
        yield from (
            view.source(note.file, (), found.line, found.raw) for found in note.properties.values() if found.values
        )
    for section in note.outline.sections:
        if section.path[: len(path)] == path:
            lines: list[Bullet | Passage] = [*section.passages, *(b for b in section.bullets if not b.checked)]
            for line in lines:
                yield view.source(note.file, section.path, line.line, line.raw)
