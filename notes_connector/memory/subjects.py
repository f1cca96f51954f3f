"""Gives each clause of a message its own subject, and joins on any clause whose subject is in doubt."""

from collections.abc import Sequence
from dataclasses import replace

from notes_connector.core.regexes import regex
from notes_connector.memory.conversation import last_thing, recalled
from notes_connector.memory.dealings import is_yet_to_meet
from notes_connector.memory.family import gender_of
from notes_connector.memory.hearsay import about_the_one_told_of, told_of
from notes_connector.memory.kinship import relatives_of
from notes_connector.memory.lapses import pet_names
from notes_connector.memory.lost_names import has_lost_its_name
from notes_connector.memory.resolver import Found, is_pronoun, is_speaker, last_spoken_of
from notes_connector.memory.scene import Scene
from notes_connector.memory.sight import Sight
from notes_connector.memory.ties import role_at
from notes_connector.parse.clauses import Clause, Span
from notes_connector.parse.excuses import idle_spans, says_nothing, words_between
from notes_connector.parse.guards import DEALINGS, TASTES
from notes_connector.parse.labels import WHO, Act, Attribute, Change, Intent, Role
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import is_common, words_of

_OF_PEOPLE = (Intent.FACT, Intent.NEWS)
_OWNED = (Attribute.BIRTHDAY, Attribute.PHONE, Attribute.EMAIL, Attribute.ADDRESS)
_IN_LAW = regex(r"(?i)[ -](?:in[ -])?laws?\b")
_NAME_AND_VERB = regex(r"\W*((?:[^\W\d_][\w-]* ){0,2}?[^\W\d_][\w-]*) (?:\w+ly )?(?:\w+(?:s|ed)|\w+n['’]?t) ")
_NEXT_WORD = regex(r" ([^\W\d_][\w-]*)")
_DEPENDENT = regex(
    r"(?i)(?:but |and )?(?:who|which|only|unless|except|because|cause|so|when|if|especially|it|that)(?:s\b|\b)"
)
_POINTS_BACK = regex(r"(?i)\b(?:it|them|has|have|does|do|is|did)\W*$")
_AND_I = regex(r"(?i)(?:\band|&) (?:I|me)\b|\b(?:me|I) (?:and|&) ")
_ME_AND = regex(r"(?i)^me(?= and )|(?<= and )I(?= \w+ed\b| live| have moved)")
_PUT_DOWN = regex(r"(?i)\w+ (?:had to be|was|has been) put (?:down|to sleep)\b")
_INTRODUCTION = regex(r"(?i)\b(?:my|our) ([\w'’ -]+) is (?:called |named )?$")
_CARRIED_OVER = (Role.QUALIFIER, Role.LEAD, Role.KEEP, Role.PRIVATE, Role.RETRACTED)


def with_subjects(clauses: Sequence[Clause], scene: Scene) -> tuple[Clause, ...]:
    done: list[Clause] = []
    for clause in clauses:
        before = done[-1] if done else None
        clause = _without_possessives(_with_whole_roles(_with_the_opening_name(clause, scene)), scene)
        clause = _with_whole_names(_as_hearsay(clause, scene), scene)
        if before and _belongs_to(clause, before, scene):
            done[-1] = _joined(before, clause)
        elif before and _only_names(before, clause):
            whole = replace(clause, start=before.start).with_spans(*before.spans, without=clause.people)
            done[-1] = _settled(whole.with_spans(without=before.all(Role.ITEM)), done[:-1], scene)
        elif before and before.act is Act.SMALL_TALK and clause.act is Act.STATE and not says_nothing(before.text):
            done[-1] = _settled(replace(clause, start=before.start), done[:-1], scene)
        else:
            done.append(_settled(clause, done, scene))
    return tuple(_with_things_named(clause, done[:at], scene) for at, clause in enumerate(done))


def others_in(clause: Clause) -> list[Span]:
    """Its subjects, less the speaker."""
    return [span for span in clause.people if not is_speaker(span.mention)]


def _with_the_opening_name(clause: Clause, scene: Scene) -> Clause:
    """The parser may miss a rare name, or one that was heard as other words: "a beer a". The vault knows it."""
    if clause.intent not in _OF_PEOPLE or clause.people:
        return clause
    start = max((span.end for span in idle_spans(clause) if span.start == clause.start), default=clause.start)
    opening = _NAME_AND_VERB.match(clause.message, start, clause.end)
    if not opening or is_speaker(opening[1]) or not scene.find(opening[1]).person:
        return clause
    within = [span for span in clause.spans if start <= span.start < opening.end(1)]
    return clause.with_spans(Span(Role.PERSON, *opening.span(1), opening[1]), without=within)


def _with_whole_roles(clause: Clause) -> Clause:
    """ "My brother in law" is not my brother."""
    for span in clause.all(Role.PERSON, Role.RELATIVE, Role.ITEM):
        if in_law := _IN_LAW.match(clause.message, span.end, clause.end):
            whole = replace(span, end=in_law.end(), text=span.text + in_law[0])
            within = [one for one in clause.spans if one is span or span.end <= one.start < whole.end]
            clause = clause.with_spans(whole, without=within)
    return clause


def _as_hearsay(clause: Clause, scene: Scene) -> Clause:
    """What is told of someone with no note stays, in so many words, with the one who told it."""
    if not (found := told_of(clause)):
        return clause
    telling, named = found
    if not scene.find(named.text).candidates:
        return replace(clause, attribute=Attribute.NONE).with_spans(replace(named, role=Role.OTHER), without=[named])
    is_cut_short = clause.attribute in (*TASTES, Attribute.WISH)  # the bullet is the bare thing, with any hedge
    return about_the_one_told_of(clause).with_spans(*[telling] * is_cut_short)


def _with_whole_names(clause: Clause, scene: Scene) -> Clause:
    """A name takes in the words after it that a known person's name has too, and a surname typed with a capital."""
    for span in clause.people:
        whole = span
        while (more := _NEXT_WORD.match(clause.message, whole.end, clause.end)) and not is_pronoun(span.text):
            said = words_of(clause.message[span.start : more.end()])
            is_known = any(words_of(one.name)[: len(said)] == said for one in scene.view.people_named(said[0]))
            is_free = not any(one.start <= more.start(1) < one.end for one in clause.spans)
            is_surname = (
                is_free and more[1].istitle() and more[1] not in ("I", span.text) and not scene.turn.command.spoken
            )
            if not (
                is_known
                or (is_surname and span.text.istitle() and not clause.text.istitle() and not is_speaker(span.text))
            ):
                break
            whole = replace(span, end=more.end(), text=clause.message[span.start : more.end()])
        if whole is not span:
            within = [one for one in clause.all(Role.PERSON, Role.OTHER) if span.start <= one.start < whole.end]
            clause = clause.with_spans(whole, without=within)
    return clause


def _belongs_to(clause: Clause, before: Clause, scene: Scene) -> bool:
    """Whether a clause is safest filed in one piece with the statement before it."""
    if before.act is not Act.STATE or clause.act is Act.ASK:
        return False
    if clause.act is not Act.STATE:
        return clause.intent in (Intent.SMALL_TALK, Intent.MORE, Intent.SAME_FOR, Intent.FIX_ITEM) and not clause.items
    if before.intent is Intent.TASK or clause.intent is Intent.TASK:
        return False
    named = [span for span in clause.people if not is_pronoun(span.text)]
    is_own_news = [
        one.intent is Intent.NEWS and not others_in(one) and one.attribute not in DEALINGS for one in (before, clause)
    ]
    if not clause.people and _DEPENDENT.match(clause.text) and clause.attribute not in TASTES:
        return True
    if _leans_on(clause, before):
        return True
    if all(is_own_news) or (clause.intent is Intent.LOOSE and clause.attribute is Attribute.NONE and not named):
        return True
    if named or (clause.mine and clause.intent is Intent.NEWS):
        return False
    if before.intent is Intent.LOOSE or is_own_news[0]:
        return not clause.mine
    gender = _gender(clause)
    if before.all(Role.RELATIVE) and not clause.all(Role.RELATIVE):
        return gender is None or _relatives_gender(before) in (None, gender)
    return gender is not None and len(_fitting(others_in(before), gender, scene)) > 1


def _only_names(before: Clause, clause: Clause) -> bool:
    """In "about Rafael. He dances", the first part only says who "he" is."""
    rest = words_between(before, before.start, before.end, without=before.people)
    is_of_them = clause.intent in _OF_PEOPLE and all(is_pronoun(span.text) for span in clause.people)
    return before.act is Act.STATE and bool(others_in(before)) and is_of_them and not words_of(rest)


def _leans_on(clause: Clause, before: Clause) -> bool:
    """Alone, the end of "plans to move and buy a boat" or "likes chess but is bad at it" would mislead."""
    is_plain, is_bare = clause.attribute is Attribute.NONE, not (clause.people or clause.mine)
    if clause.attribute not in (*TASTES, *DEALINGS, Attribute.ALLERGY) and _POINTS_BACK.search(clause.text):
        is_the_speakers = bool(clause.people) and not others_in(clause)
        is_pronouns = all(is_pronoun(span.text) for span in others_in(clause))
        return is_pronouns and not (is_the_speakers and others_in(before))
    if before.change is Change.POSSIBLE:
        return is_bare and (is_plain or clause.change is Change.POSSIBLE)
    return is_bare and is_plain and (before.attribute, before.intent) == (Attribute.NONE, clause.intent)


def _joined(before: Clause, clause: Clause) -> Clause:
    is_empty = says_nothing(clause.text)
    spans = [Span(Role.LEAD, clause.start, clause.end, clause.text)] if is_empty else clause.all(*_CARRIED_OVER)
    return replace(before, end=clause.end).with_spans(*spans)


def _gender(clause: Clause) -> str | None:
    return next(filter(None, (lexicon("people.pronouns").label(words_of(span.text)) for span in clause.people)), None)


def _relatives_gender(clause: Clause) -> str | None:
    found = role_at(words_of(clause.first(Role.RELATIVE) or ""))
    return found[0].gender if found else None


def _fitting(spans: Sequence[Span], gender: str, scene: Scene) -> list[Span]:
    people = [(span, scene.view.person_at(span.means[0]) if span.means else None) for span in spans]
    return [span for span, person in people if not person or gender_of(person, scene.view) in (None, gender)]


def _settled(clause: Clause, earlier: Sequence[Clause], scene: Scene) -> Clause:
    """With no subject, and so a question, where a name may have been mis-heard."""
    clause = _with_files(clause, earlier, scene)
    goes_on = bool(earlier and earlier[-1].people) and not any(span.text for span in clause.people)
    is_the_speakers = clause.intent in _OF_PEOPLE and not others_in(clause) and not goes_on
    if scene.turn.command.spoken and is_the_speakers and has_lost_its_name(clause):
        return clause.with_spans(Span(Role.PERSON, clause.start, clause.start, ""), without=clause.people)
    return clause


def _with_files(clause: Clause, earlier: Sequence[Clause], scene: Scene) -> Clause:
    """With each subject's file, where that is beyond doubt."""
    before = next(filter(None, map(others_in, reversed(earlier))), [])
    clause = _about_a_pets_keeper(clause, scene)
    if clause.attribute is Attribute.CONTACT and clause.act is Act.STATE and is_yet_to_meet(clause.text):
        clause = replace(clause, attribute=Attribute.NONE, change=Change.POSSIBLE)
    if clause.attribute is Attribute.RELATION and clause.act is Act.STATE and not others_in(clause):
        clause = _about_the_one_named(clause)
    if clause.attribute is Attribute.PARTNER and clause.act is Act.STATE and not others_in(clause):
        clause = _about_the_speakers_partner(clause)
    if clause.attribute in (*DEALINGS, Attribute.RELATION) and others_in(clause) and clause.act is Act.STATE:
        clause = clause.with_spans(without=set(clause.people) - set(others_in(clause)))
    is_of_nobody = not clause.people or (clause.attribute in DEALINGS and not others_in(clause))
    if is_of_nobody and (clause.intent in _OF_PEOPLE or (before and clause.act is Act.ASK and not clause.people)):
        return clause.with_spans(*_unsaid(clause, earlier, scene), without=clause.people)
    if clause.attribute is Attribute.HOME and others_in(clause) == list(clause.people):
        clause = _with_the_speaker(clause)
    spans = [one for span in clause.people for one in _pinned(span, before, scene)]
    clause = clause.with_spans(*spans, without=clause.people)
    if clause.act is Act.STATE and others_in(clause) != list(clause.people):
        clause = _beside_the_speaker(clause)
    return _with_the_relative(clause, earlier, scene) if clause.intent in _OF_PEOPLE else clause


def _about_a_pets_keeper(clause: Clause, scene: Scene) -> Clause:
    """ "Biscuit died" goes in the note that has "a spaniel called Biscuit"."""
    is_put_down = clause.act is not Act.ASK and _PUT_DOWN.match(clause.text)
    if not is_put_down and not (clause.attribute in (Attribute.PET, Attribute.DEATH) and clause.intent in _OF_PEOPLE):
        return clause
    name = next(iter(words_of(clause.text)), "")
    if not name or is_speaker(name) or is_pronoun(name) or scene.view.people_named(name):
        return clause
    found = Sight.of(scene.turn, scene.workspace.journal).everyone_with(name, (Attribute.PET,))
    keepers = [one for one in found if any(name in pet_names(said) for said in one.statements)]
    if len(keepers) != 1:
        return clause
    keeper = Span(Role.PERSON, clause.start, clause.start, "", stands_for=keepers[0].name, means=(keepers[0].file,))
    if is_put_down:
        when = tuple(clause.all(Role.WHEN))
        clause = Clause(clause.message, clause.start, clause.end, Intent.FACT, Attribute.PET, Change.ENDS, when)
    change = Change.ENDS if clause.attribute is Attribute.DEATH and clause.change is Change.HOLDS else clause.change
    return replace(clause, attribute=Attribute.PET, change=change).with_spans(keeper, without=clause.people)


def _about_the_one_named(clause: Clause) -> Clause:
    """ "My boss is Karen" goes in Karen's note."""
    named = clause.all(Role.OTHER)
    introduced = len(named) == 1 and _INTRODUCTION.search(clause.message, clause.start, named[0].start)
    if not introduced or introduced[1] == "name":
        return clause
    return clause.with_spans(replace(named[0], role=Role.PERSON), without=clause.all(*WHO))


def _about_the_speakers_partner(clause: Clause) -> Clause:
    """ "I broke up with Pia" goes in Pia's note."""
    named = clause.all(Role.OTHER)
    if len(named) != 1 or clause.all(Role.RELATIVE) or not is_speaker(clause.text.split()[0]):
        return clause
    return clause.with_spans(replace(named[0], role=Role.PERSON), without=clause.all(*WHO))


def _with_the_speaker(clause: Clause) -> Clause:
    """ "Me and Sam moved" is the speaker's move too."""
    found = _ME_AND.search(clause.message, clause.start, clause.end) if clause.act is Act.STATE else None
    return clause.with_spans(Span(Role.PERSON, *found.span(), found[0], stands_for="I")) if found else clause


def _beside_the_speaker(clause: Clause) -> Clause:
    """In the speaker's own statement, a stranger or a pronoun is a second subject only if "and" joins them."""
    others = others_in(clause)
    is_shared = bool(_AND_I.search(clause.text))
    if passing := [span for span in others if not (is_shared or (span.means and not is_pronoun(span.text)))]:
        return clause.with_spans(*(replace(span, role=Role.OTHER) for span in passing), without=passing)
    # What the speaker shares with someone, tastes and homes aside, is that person's news.
    return (
        clause
        if clause.attribute in (*TASTES, Attribute.HOME) or not others
        else clause.with_spans(without=set(clause.people) - set(others))
    )


def _pinned(span: Span, before: Sequence[Span], scene: Scene) -> list[Span]:
    if before and is_pronoun(span.text):
        gender = lexicon("people.pronouns").label(words_of(span.text))
        if meant := _fitting(before, gender, scene)[-1:] if gender else before:
            return [replace(span, stands_for=one.mention, means=one.means, confidence=one.confidence) for one in meant]
    return [span if span.means else replace(span, means=_files(scene.find(span.mention)))]


def _without_possessives(clause: Clause, scene: Scene) -> Clause:
    """Speech has no apostrophes, so the stranger in "sams mum" is Sam."""
    for span in clause.people:
        is_owner = any(one.start == span.end + 1 for one in clause.all(Role.RELATIVE)) or clause.attribute in _OWNED
        is_possessive = is_owner and span.text.endswith("s") and not is_common(words_of(span.text)[-1])
        if is_possessive and clause.message[span.end : span.end + 1] == " " and scene.find(span.text).new_name:
            clause = clause.with_spans(replace(span, stands_for=span.text[:-1]), without=[span])
    return clause


def _files(found: Found) -> tuple[str, ...]:
    return tuple(person.file for person in found.candidates) if found.sure else ()


def _unsaid(clause: Clause, earlier: Sequence[Clause], scene: Scene) -> list[Span]:
    empty = Span(Role.PERSON, clause.start, clause.start, "")
    speaker = [replace(empty, stands_for="I", means=_files(scene.find("I")))]
    is_dealing = clause.attribute in DEALINGS
    is_own = clause.mine and not is_dealing
    if (
        earlier
        and earlier[-1].people
        and not (is_own and (clause.intent is Intent.NEWS or earlier[-1].attribute in DEALINGS))
    ):
        subjects = earlier[-1].people
        return [replace(empty, stands_for=one.mention, means=one.means, confidence=one.confidence) for one in subjects]
    last = last_spoken_of(scene.turn, plural=True)
    opening = [word for word in words_of(clause.text) if word not in word_set("speech.hesitations")][:3]
    goes_on = bool({"also", "and", "plus"} & set(opening[:2]))
    is_of_another = clause.intent is Intent.FACT and not is_own and (goes_on or _opens_with_a_verb(clause))
    if is_of_another or (
        last.candidates and is_dealing and (clause.change is Change.ENDS or goes_on or "we" in opening)
    ):
        return [replace(empty, means=_files(last))]
    is_in_doubt = clause.intent is Intent.FACT and not is_own and (last.candidates or _names_someone(clause, scene))
    return [empty] if is_in_doubt else speaker


def _names_someone(clause: Clause, scene: Scene) -> bool:
    return any(scene.view.people_named(word) for word in clause.text.split() if not is_speaker(word))


def _opens_with_a_verb(clause: Clause) -> bool:
    """In the third person: "likes figs", "doesn't drive"."""
    start = max(
        (span.end for span in idle_spans(clause) if says_nothing(clause.message[clause.start : span.start])),
        default=clause.start,
    )
    first = next((word for word in words_of(clause.message[start : clause.end]) if not word.endswith("ly")), "")
    return first in ("doesnt", "isnt", "hasnt") or (first.endswith("s") and not first.endswith(("ss", "ys")))


def _with_the_relative(clause: Clause, earlier: Sequence[Clause], scene: Scene) -> Clause:
    """A relative who has a note is the subject. After news of one who has none, "he" may still be that relative."""
    relatives, people = clause.all(Role.RELATIVE), clause.people
    if len(people) != 1 or len(people[0].means) != 1 or not (person := scene.view.person_at(people[0].means[0])):
        return clause
    (span,) = people
    if not relatives:
        last = recalled(scene.turn)[-1:] if not earlier and (gender := _gender(clause)) else ()
        if last and last[0].all(Role.RELATIVE) and _relatives_gender(last[0]) == gender:
            relative = last[0].all(Role.RELATIVE)[0]
            is_either = gender_of(person, scene.view) == gender or words_of(span.text)[0] in ("his", "her")
            whole = replace(clause, attribute=Attribute.NONE)
            unsaid = replace(span, start=clause.start, end=clause.start, text="", stands_for=person.name)
            return (
                whole.with_spans(without=people) if is_either else clause.reworded(span.start, span.end, [relative])
            ).with_spans(unsaid)
        return clause
    role = role_at(words_of(relatives[0].text))
    found = relatives_of(person, role[0], scene.view) if role and relatives[0].start >= span.end else []
    name = next((one for one in clause.all(Role.OTHER) if one.start == relatives[0].end + 1), None)
    is_ended = clause.change is Change.ENDS or clause.attribute in (Attribute.RELATION, Attribute.PARTNER)
    if len(found) != 1 or is_ended or (name and found[0] not in scene.view.people_named(name.text)):
        return clause
    end = (name or relatives[0]).end
    whole_span = Span(Role.PERSON, span.start, end, clause.message[span.start : end], means=(found[0].file,))
    return clause.with_spans(whole_span, without=[span, relatives[0], *filter(None, [name])])


def _with_things_named(clause: Clause, earlier: Sequence[Clause], scene: Scene) -> Clause:
    """ "Yuki likes it too" is about the last thing spoken of."""
    items = clause.all(Role.ITEM)
    is_pointer = len(items) == 1 and lexicon("wording.stand_ins").label(words_of(items[0].text))
    if not is_pointer or clause.attribute not in (*TASTES, Attribute.ALLERGY):
        return clause
    thing = earlier[-1].items[-1] if earlier and earlier[-1].items else last_thing(scene.turn)
    if not thing or lexicon("wording.stand_ins").label(words_of(thing)):
        return replace(clause, attribute=Attribute.NONE) if clause.act is Act.STATE else clause
    return clause.reworded(items[0].start, items[0].end, [Span(Role.ITEM, 0, len(thing), thing)])
