"""What else a new fact changes: the lines that it ends or corrects, and the gift idea that it uses up."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from notes_connector.core.plans import Plan, RemovePlan, StrikePlan, TickPlan, Topic
from notes_connector.core.proposal_forms import doing
from notes_connector.core.proposals import Proposal
from notes_connector.core.regexes import regex
from notes_connector.core.rights import Permission
from notes_connector.markdown.inert import item_key, plain
from notes_connector.memory.clause_meanings import statements_in
from notes_connector.memory.family import THE_OWNER
from notes_connector.memory.hearsay import told_of
from notes_connector.memory.kinship import family_of
from notes_connector.memory.lapses import ended_by, is_to_come, says_no_more, was_given
from notes_connector.memory.parsed_lines import parsed_lines
from notes_connector.memory.profile import profile_of
from notes_connector.memory.resolver import is_speaker
from notes_connector.memory.scene import Scene, Subject
from notes_connector.memory.statement import TASTES, Statement
from notes_connector.memory.ties import OWNER, SELF, UNNAMED, Role, Tie, group, is_couple, kind_of, other_end, roles_in
from notes_connector.parse.clauses import Clause
from notes_connector.parse.labels import Attribute, Change
from notes_connector.parse.labels import Role as Mark
from notes_connector.remember.bullet_text import day_meant, whole_text
from notes_connector.text.partial_dates import find_day
from notes_connector.text.words import words_of

SURE_OF_AN_ALLERGYS_END = 0.8
_STAMP = regex(r" \((?:noted )?\d{4}-\d\d-\d\d\)$")
_MAY_END_UNMARKED = (
    Attribute.GAVE,
    Attribute.DEATH,
    Attribute.PARTNER,
    Attribute.DIET,
    Attribute.JOB,
)
Noted = tuple[str, Statement]  # with its file


def consequences(clause: Clause, subject: Subject, scene: Scene) -> Proposal:
    """The plans to carry out after the one that adds this clause to the subject's note. There are mostly none."""
    is_plain = clause.change in (Change.HOLDS, Change.POSSIBLE)
    if clause.attribute in TASTES or (is_plain and clause.attribute not in _MAY_END_UNMARKED):
        return doing()
    if clause.attribute is Attribute.ALLERGY and (is_plain or clause.change_confidence < SURE_OF_AN_ALLERGYS_END):
        return doing()
    day = _day(clause, scene)
    if day is None or day > scene.today:
        return doing()
    said = _statements(clause, subject, scene)
    if clause.change is Change.STARTS and len(clause.people) == 1 and not clause.all(Mark.RELATIVE):
        said += _as_it_will_be_read(clause, subject, scene)
    said = [one._replace(day=day) for one in said if one.sure]
    standing = [one.on(scene.today) for one in subject.profile.statements] if subject.file else []
    standing = [one for one in standing if not one.ended and not (one.day and one.day > day and one.holds)]
    plans: list[Plan] = []
    until = None if _is_long_ago(clause, scene) else day
    corrects = clause.change is Change.CORRECTS or not {"mistake", "wrong"}.isdisjoint(words_of(clause.text))
    for new in said:
        if new.attribute is Attribute.GAVE and new.holds and subject.file:
            plans += _used_up(subject.file, new, standing, scene)
        earlier = [one for one in standing if one.words.lower() != new.words.lower()]
        gone = (
            [(subject.file or "", one) for one in ended_by(new, earlier)]
            if new.change is not Change.HOLDS or new.attribute in (Attribute.DEATH, Attribute.JOB)
            else []
        )
        gone += _elsewhere(new, subject, scene)
        plans += filter(
            None, (_ending(file, one, new._replace(day=until), scene, corrects=corrects) for file, one in gone)
        )
    return doing(*dict.fromkeys(plans))


def _day(clause: Clause, scene: Scene) -> date | None:
    """None for what is mere history, as "moved to Leeds in 2010" is."""
    when = clause.first(Mark.WHEN)
    if when and is_to_come(clause.text):
        return None
    if day := day_meant(clause, scene):
        return day
    is_history = _is_long_ago(clause, scene) and clause.change is Change.STARTS
    return None if "next" in words_of(when or "") or is_history else scene.today


def _is_long_ago(clause: Clause, scene: Scene) -> bool:
    """And on no known day."""
    if not (when := clause.first(Mark.WHEN)) or day_meant(clause, scene):
        return False
    year = found.day.year if (found := find_day(f"in {when}", vague=True)) else None
    return bool(year and year < scene.today.year - 1) or "years" in words_of(when)


def _statements(clause: Clause, subject: Subject, scene: Scene) -> list[Statement]:
    """As the subject's note would read it: the words for the subject are its own, and a fellow subject is another."""
    for span in clause.all(Mark.KEEP, Mark.LEAD):  # the "don't" of "don't forget" denies nothing
        blank = " " * (span.end - span.start)
        clause = replace(clause, message=clause.message[: span.start] + blank + clause.message[span.end :])
    spans = clause.people
    meant = [span for span in spans if len(spans) == 1 or (subject.file or subject.name) in span.means]
    meant = meant or [span for span in spans if set(words_of(span.text)) & set(words_of(subject.name))]
    own = {*words_of(subject.name), *(["me"] if subject.name == scene.view.owner else [])}
    for span in meant:
        if not roles_in(span.text):
            own.update(word for word in words_of(span.text) if not is_speaker(word))
        elif clause.attribute is not Attribute.RELATION:  # "my sister moved" is no news of a sister of hers
            message = clause.message[: span.start] + "she".ljust(span.end - span.start) + clause.message[span.end :]
            clause = replace(clause, message=message)
    said = statements_in([clause], own)
    is_of_another = clause.all(Mark.RELATIVE) or any(clause.message[span.end :][:1] in ("'", "’") for span in meant)
    return said if is_of_another or told_of(clause) else [one._replace(about="", named="") for one in said]


def _as_it_will_be_read(clause: Clause, subject: Subject, scene: Scene) -> list[Statement]:
    """Without its subject a bullet may parse otherwise, and what answers will take as ended should look so too."""
    text = _STAMP.sub("", whole_text(clause, scene))
    parsed = parsed_lines(scene.view.cache_folder).read([text], bool, 1)[text]
    return [one for one in statements_in(parsed, words_of(subject.name)) if one.is_own and one.change is Change.STARTS]


def _elsewhere(new: Statement, subject: Subject, scene: Scene) -> Iterator[Noted]:
    """A tie is written once, in either note; and a new boss ends the old one's line."""
    view, person = scene.view, scene.view.person_at(subject.file or "")
    if new.attribute not in (Attribute.PARTNER, Attribute.RELATION) or not new.is_own or new.hedged:
        return
    for tie in new.ties:
        family = family_of(view, [Role("partner") if is_couple(tie) else Role(tie.role)])
        if tie.of == OWNER and new.change is Change.STARTS and kind_of(tie.role) in group("one_at_a_time"):
            kin = [one for one in family.of(THE_OWNER, Role(tie.role)) if one.who.file != subject.file]
            yield from (line for one in kin for line in one.lines if len(kin) == 1 and line[1].is_own)
            continue
        for one in family.all_of(family.someone(person)) if person else ():
            for file, line in one.lines if one.sure and not one.ended else ():
                name = OWNER if one.who == THE_OWNER else one.who.name
                # The same tie, as this note would state it.
                mirrored = line._replace(ties=(Tie(name, one.role, SELF),))
                is_it = is_couple(tie) or other_end(tie) != UNNAMED
                if file != subject.file and is_it and len(line.ties) == 1 and line.is_own and ended_by(new, [mirrored]):
                    yield file, line


def _ending(file: str, one: Statement, new: Statement, scene: Scene, *, corrects: bool) -> Plan | None:
    """Prose, and a bullet that says other things too, is left as it is: it is read as ended all the same."""
    if not one.alone or "\n" in one.raw or "~~" in one.raw or not _may_change(file, one, scene):
        return None
    if one.topic is Topic.CONVERSATION and one.day and not corrects:
        return None  # an entry of a log stays true of its day
    if corrects and says_no_more(one, new):
        return RemovePlan(file=file, location=one.location, item=one.raw)
    if not one.holds and new.holds and one.change is not Change.POSSIBLE:
        return None  # "Quit smoking (2030-01-01)" stays true of its day
    return StrikePlan(file=file, location=one.location, item=one.raw, until=None if corrects else new.day)


def _used_up(file: str, gift: Statement, standing: list[Statement], scene: Scene) -> list[Plan]:
    ideas = [one for one in standing if one.attribute is Attribute.WISH and one.is_own and was_given(one, gift)]
    if len(ideas) != 1 or not ideas[0].alone or not _may_change(file, ideas[0], scene):
        return []
    idea, note = ideas[0], scene.view.read(file)
    has_box = note and any(one.line == idea.line and one.checked is False for one in profile_of(note, scene.view).facts)
    place = {"file": file, "location": idea.location, "item": idea.raw}
    return [(TickPlan if has_box else StrikePlan).model_validate(place)]


def _may_change(file: str, one: Statement, scene: Scene) -> bool:
    """A member of the household ends only what they added."""
    turn = scene.turn
    return Permission.EDIT_OTHERS in turn.rights or scene.workspace.journal.has_added(
        turn.command.sender.name, file, item_key(plain(one.raw))
    )
