"""Files a statement about people: whole, unless it is a plain taste or a property."""

from dataclasses import replace

from notes_connector.core.messages import Role as SenderRole
from notes_connector.core.plans import InboxPlan, MemoryPlan, Topic
from notes_connector.core.proposal_forms import doing, joined, to_inbox
from notes_connector.core.proposals import Proposal
from notes_connector.core.rights import Permission
from notes_connector.markdown.headings import PRIVATE
from notes_connector.memory.hearsay import attributed
from notes_connector.memory.kinship import hosts_of
from notes_connector.memory.lapses import ONE_AT_A_TIME
from notes_connector.memory.resolver import is_speaker
from notes_connector.memory.scene import Scene, Subject
from notes_connector.memory.sections import SIDES, read_heading
from notes_connector.memory.subjects import others_in
from notes_connector.memory.ties import role_at
from notes_connector.parse.categories import between_things
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.guards import DEALINGS
from notes_connector.parse.labels import Attribute, Change, Intent, Role
from notes_connector.remember import lists
from notes_connector.remember.bullet_text import (
    day_meant,
    has_turned,
    thing_of,
    tidy,
    whole_text,
    with_remarks,
    without_smell,
)
from notes_connector.remember.daily_notes import to_daily_note
from notes_connector.remember.endings import consequences
from notes_connector.remember.filing import Bullet, adding, file_bullet
from notes_connector.remember.heading_choice import ledger_section, place_named
from notes_connector.remember.links import links_in
from notes_connector.remember.property_values import as_property
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import Spans, capitalised, words_of

SURE_OF_THE_SIDE = 0.9
SHORT_ITEM_WORDS = 5

TOPICS = {Attribute.LIKE: Topic.LIKE, Attribute.DISLIKE: Topic.DISLIKE, Attribute.WISH: Topic.GIFT}
_SECTIONS = {Attribute.RELATION: Topic.RELATIONSHIP, Attribute.PARTNER: Topic.RELATIONSHIP}
_ENDING = (*ONE_AT_A_TIME, Attribute.DEATH, Attribute.PARTNER)
_LEDGERS = dict.fromkeys((Attribute.GAVE, Attribute.GOT), "Gifts") | dict.fromkeys(
    (Attribute.LENT, Attribute.BORROWED), "Money and loans"
)


def state(clause: Clause, scene: Scene) -> Proposal:
    return _filed(clause, scene, whole=False)


def state_whole(clause: Clause, scene: Scene) -> Proposal:
    """For a clause that lost a word when it was cut down."""
    return _filed(clause, scene, whole=True)


def loose(clause: Clause, scene: Scene) -> Proposal:
    return to_inbox(scene.words(clause), sure=clause.confidence >= SURE_OF_THE_SIDE)


def under_heading(clause: Clause, scene: Scene) -> Proposal:
    """ "Under Travel in Tom's note put Lisbon in May"."""
    items, heading = clause.all(Role.ITEM), clause.first(Role.HEADING)
    within = [one for one in clause.people if any(item.start <= one.start < item.end for item in items)]
    owners = clause.with_spans(without=within)
    subjects = scene.people(owners if owners.people else owners.with_spans(Span(Role.PERSON, 0, 0, "")), writing=True)
    rest = read_heading(" ".join(_outside(clause, Role.ITEM, Role.HEADING))).topic
    topic = TOPICS.get(clause.attribute) or (rest if rest in SIDES else None)
    planned = []
    for subject in subjects:
        for item in items:
            is_short = len(item.text.split()) <= SHORT_ITEM_WORDS and not item.text.lower().startswith("the ")
            text = item.text if clause.intent is Intent.DICTATE else (thing_of if is_short else tidy)(item.text)
            text = with_remarks(capitalised(text), item, clause)
            bullet = Bullet(
                topic or Topic.DETAIL, text, text, links={} if topic in SIDES else links_in(text, scene.view)
            )
            location = heading and place_named(subject.profile, scene.template, heading, topic, text)
            planned.append(
                doing(adding(bullet, subject, location)) if location else file_bullet(bullet, subject, scene)
            )
    return joined(planned) if planned else to_inbox(scene.words(clause))


def _outside(clause: Clause, *roles: Role) -> list[str]:
    ends = [clause.start, *(at for span in clause.all(*roles) for at in (span.start, span.end)), clause.end]
    return [clause.message[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]


def _filed(clause: Clause, scene: Scene, *, whole: bool) -> Proposal:
    clause = _with_hosts(_with_unnoted_relatives(clause, scene), scene)
    if any(_is_a_thing(span, scene) for span in clause.people):
        return to_inbox(scene.words(clause))
    is_owners = not others_in(clause) and scene.turn.command.sender.role is not SenderRole.MEMBER
    if clause.intent is Intent.NEWS and is_owners and clause.attribute not in TOPICS:
        return (not whole and not scene.is_private and lists.settled_by(clause, scene)) or _to_the_day(clause, scene)
    if not (subjects := scene.people(clause, writing=True)):
        return to_inbox(scene.words(clause))
    if scene.is_private:
        return joined(_privately(clause, subject, scene) for subject in subjects)
    filed = [_about(clause, subject, scene, whole=whole) for subject in subjects]
    introductions = [
        _introduction(span, subject, scene) for span, subject in zip(clause.people, subjects, strict=False)
    ]
    ticks = lists.ticks_for(clause, scene) if clause.intent is Intent.NEWS and not whole else []
    return joined([*filed, *filter(None, introductions), *ticks])


def _with_unnoted_relatives(clause: Clause, scene: Scene) -> Clause:
    """ "My uncle", who has no note, stays in the speaker's; and what a stranger did is part of the speaker's day."""
    for span in clause.people:
        first, *rest = words_of(span.mention) or [""]
        is_a_stranger = first in ("the", "a", "an", "some") and (clause.intent is Intent.NEWS or role_at(rest))
        if not span.means and ((rest and first in ("my", "our")) or is_a_stranger):
            found = scene.find(span.mention)
            if not (found.candidates or found.hidden or (found.sure and found.new_name)):
                unsaid = Span(Role.PERSON, clause.start, clause.start, "", stands_for="I")
                clause = clause.with_spans(unsaid, replace(span, role=Role.RELATIVE), without=[span])
    return clause


def _with_hosts(clause: Clause, scene: Scene) -> Clause:
    """A husband or a rabbit whom just one note names stays in that note, until we deal with them ourselves."""
    if len(clause.people) > 1 or clause.attribute in (*_SECTIONS, *_LEDGERS, Attribute.CONTACT):
        return clause
    for span in clause.people:
        is_new = span.text and not span.means and " " not in span.text and scene.find(span.text).new_name
        if is_new and not is_speaker(span.text) and len(hosts := hosts_of(span.text, scene.view)) == 1:
            host = Span(Role.PERSON, clause.start, clause.start, "", means=(hosts[0][0].file,))
            clause = clause.with_spans(host, replace(span, role=Role.RELATIVE), without=[span])
    return clause


def _is_a_thing(span: Span, scene: Scene) -> bool:
    """A name that is the title of some other note starts no person."""
    return bool(
        not span.means
        and span.text
        and not is_speaker(span.text)
        and scene.view.notes_named(span.text)
        and not scene.find(span.text).candidates
    )


def _to_the_day(clause: Clause, scene: Scene) -> Proposal:
    day, words = day_meant(clause, scene), capitalised(tidy(scene.words(clause)))
    if day is None or day == scene.today:
        return to_daily_note(words, scene.today, scene)
    return to_daily_note(f"{words} ({day})", min(day, scene.today), scene)


def _privately(clause: Clause, subject: Subject, scene: Scene) -> Proposal:
    """Nothing in the open part of the note changes, and no note is started, since either would tell."""
    if subject.file is None:
        return doing(InboxPlan(item=scene.words(clause), private=True))
    text = _with_its_teller(whole_text(clause, scene), clause, subject, scene)
    return doing(MemoryPlan(person=subject.name, file=subject.file, location=(PRIVATE,), item=text))


def _about(clause: Clause, subject: Subject, scene: Scene, *, whole: bool) -> Proposal:
    is_own = not clause.all(Role.RELATIVE)
    is_a_taste = is_own and clause.attribute in TOPICS and bool(clause.items)
    if is_a_taste and not whole:
        clause = _with_things_apart(clause)
        return joined(file_bullet(_taste(item, clause), subject, scene) for item in clause.all(Role.ITEM))
    if is_own and not whole and (set_it := as_property(clause, subject, scene)):
        return set_it
    text = whole_text(clause, scene)
    if is_a_taste and clause.attribute_confidence >= SURE_OF_THE_SIDE:
        taste = _taste(clause.all(Role.ITEM)[0], clause)
        undated = whole_text(replace(clause, change=Change.HOLDS, intent=Intent.FACT), scene)
        return file_bullet(replace(taste, text=undated), subject, scene)
    links = _links(text, clause, scene)
    text = _with_its_teller(text, clause, subject, scene)
    topic = Topic.CONVERSATION if clause.attribute is Attribute.CONTACT else _SECTIONS.get(clause.attribute)
    bullet = Bullet(topic if topic and is_own else Topic.DETAIL, text, links=links)
    if is_own and (heading := _LEDGERS.get(clause.attribute)):
        filed = doing(adding(bullet, subject, ledger_section(subject.profile, heading)))
    else:
        filed = file_bullet(bullet, subject, scene)
    is_new = any(isinstance(plan, MemoryPlan) and plan.item == text for plan in filed.plans)
    return joined([filed, consequences(clause, subject, scene)]) if is_new else filed


def _with_its_teller(text: str, clause: Clause, subject: Subject, scene: Scene) -> str:
    """A member's "me" is not the owner, and their news may not end what the owner wrote, seen by them or not."""
    teller = scene.turn.command.sender.name
    if scene.turn.command.sender.role is not SenderRole.MEMBER:
        return text
    is_own_note = subject.name in (teller, *(one.name for one in scene.view.people_named(teller)))
    if text.startswith("My ") and (clause.attribute in _SECTIONS or clause.all(Role.RELATIVE)):
        text = f"{teller}'s {text[3:]}"
    if is_own_note:
        return text
    may_end = clause.change not in (Change.HOLDS, Change.POSSIBLE, Change.PAST) or clause.attribute in _ENDING
    is_of_self = clause.attribute in DEALINGS or not word_set("people.self").isdisjoint(words_of(text))
    return (
        attributed(text, teller)
        if is_of_self or (may_end and Permission.EDIT_OTHERS not in scene.turn.rights)
        else text
    )


def _with_things_apart(clause: Clause) -> Clause:
    for item in clause.all(Role.ITEM):
        if ends := between_things(item.text):
            first = replace(item, end=item.start + ends[0], text=item.text[: ends[0]])
            second = replace(item, start=item.start + ends[1], text=item.text[ends[1] :])
            return _with_things_apart(clause.with_spans(first, second, without=[item]))
    return clause


def _taste(item: Span, clause: Clause) -> Bullet:
    topic, thing, kind = TOPICS[clause.attribute], thing_of(item.text), clause.first(Role.CATEGORY) or ""
    before = words_of(clause.message[clause.start : item.start])[-2:]
    kind = " ".join(before) if lexicon("wording.kinds").label(before) else kind
    if topic in SIDES and (smelled := without_smell(thing)):
        thing, kind = smelled, "smell"
    elif (opener := lexicon("wording.kinds").at(words_of(thing))) and (rest := Spans(thing).after(opener.end)):
        cue = Spans(thing).text_of(0, opener.end)
        # "The book Emma" says what Emma is, but "The Book Thief" and "the book thief" are titles.
        if cue[1:].islower() and (opener.label == "sense" or rest[0].isupper()):
            thing, kind = thing_of(rest), cue.lower()
    is_hedged = (bool(clause.all(Role.HEDGE)) and not has_turned(clause)) or clause.change in (
        Change.PAST,
        Change.POSSIBLE,
    )
    return Bullet(
        topic, with_remarks(thing, item, clause), thing, kind, hedged=is_hedged, changed=clause.change is Change.STARTS
    )


def _links(text: str, clause: Clause, scene: Scene) -> dict[str, str]:
    """A relative's given name is no link to a known person who merely shares it."""
    links = links_in(text, scene.view)
    for span in clause.all(Role.OTHER):
        is_relative = any(0 < span.start - one.end <= 2 for one in clause.all(Role.RELATIVE))
        is_relative |= clause.message[: span.start].endswith(("called ", "named "))
        if is_relative and " " not in span.text:
            links = {words: file for words, file in links.items() if words_of(words) != words_of(span.text)}
        elif (
            span.text in text
            and len(named := scene.view.people_named(span.text)) == 1
            and not role_at(words_of(span.text))
        ):
            links[span.text] = named[0].file
    return links


def _introduction(span: Span, subject: Subject, scene: Scene) -> Proposal | None:
    """What "my colleague Omar" or "Sam from work" says of somebody new."""
    words, name = Spans(span.text), words_of(subject.name)
    if subject.file or is_speaker(span.text) or name[0] not in words.words or len(words.words) <= len(name):
        return None
    at = words.words.index(name[0])
    said = " ".join(filter(None, [words.text_of(0, at), words.after(at + len(name))]))
    return (
        file_bullet(Bullet(Topic.RELATIONSHIP, capitalised(said)), subject, scene)
        if role_at(words_of(said), 1) or role_at(words_of(said)) or not at
        else None
    )
