"""Turns the frames of a sentence about people into errands, and groups them by whom they concern."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from notes_connector.core.plans import Topic
from notes_connector.core.proposal_forms import joined, to_inbox
from notes_connector.core.proposals import Proposal
from notes_connector.memory.conversation import last_thing
from notes_connector.memory.kinship import role_at
from notes_connector.memory.resolver import Found, is_pronoun, last_spoken_of
from notes_connector.memory.scene import Scene
from notes_connector.memory.sections import SIDES, read_heading
from notes_connector.parse.meaning import Frame, Intent, Mention
from notes_connector.remember.errands import Errand
from notes_connector.remember.items import (
    conversation_of,
    statement_of,
    thing_of,
    tidy,
    with_remarks,
    without_smell,
)
from notes_connector.remember.links import links_in
from notes_connector.remember.property_values import property_in, standard_key
from notes_connector.remember.subjects import for_found
from notes_connector.text.lexicon import lexicon, word_set
from notes_connector.text.words import Spans, words_of

_VERBS = {Topic.LIKE: "likes", Topic.DISLIKE: "dislikes", Topic.GIFT: "wants"}


def plan_facts(frames: Sequence[Frame], scene: Scene) -> Proposal:
    groups: dict[Found, tuple[str, list[Errand]]] = {}
    loose = []
    for frame, mention, found in with_people(with_things_named(frames, scene), scene):
        is_of_somebody = found.candidates or found.new_name or found.hidden or _is_somebody(mention.words)
        if not is_of_somebody or not (frame.item or frame.intent is Intent.FORGET):
            loose.append(to_inbox(scene.said))
        else:
            groups.setdefault(found, (mention.words, []))[1].append(errand_of(frame, mention, found, scene))
    planned = [for_found(errands, found, said, scene) for found, (said, errands) in groups.items()]
    proposal = joined([*planned, *loose])
    # If the person is corrected next, these words are what that sound should be learned for.
    heard = next((said for found, (said, _) in groups.items() if found.person), None)
    return replace(proposal, context=proposal.context | {"heard_as": heard}) if scene.turn.command.spoken else proposal


def with_things_named(frames: Sequence[Frame], scene: Scene) -> Iterator[Frame]:
    """ "Yuki likes it too" is about the last thing spoken of; with none, the frame has no item."""
    last = last_thing(scene.turn)
    for frame in frames:
        words = words_of(frame.item) if frame.item else words_of(scene.said)[-1:]
        is_unnamed = frame.topic in _VERBS and lexicon("wording.stand_ins").label(words)
        if frame.topic in _VERBS:
            last = last if is_unnamed else frame.item
            yield replace(frame, item=last)
        elif last and frame.item and frame is not frames[0] and words[-2:] in (("to", "them"), ("to", "it")):
            yield replace(frame, item=f"{Spans(frame.item).text_of(0, len(words) - 1)} {last}")
        else:
            yield frame


def with_people(frames: Iterable[Frame], scene: Scene) -> Iterator[tuple[Frame, Mention, Found]]:
    """Each frame once for each person in it. A pronoun means someone named earlier in the sentence, if anyone is."""
    earlier: list[tuple[Mention, Found]] = []
    for frame in frames:
        here: list[tuple[Mention, Found]] = []
        for mention in frame.people or (Mention(""),):
            if earlier and (is_pronoun(mention.words) or not mention.words):
                several = len(earlier) > 1 and lexicon("people.pronouns").label(words_of(mention.words))
                meant = (
                    [(mention, Found(tuple(p for _, one in earlier for p in one.candidates)))] if several else earlier
                )
                here += [(replace(one, relative=mention.relative or one.relative), found) for one, found in meant]
            else:
                here.append(_resolved(mention, scene))
        others = [pair for pair in here if words_of(pair[0].words)[:1] not in (("i",), ("me",), ("we",))]
        if frame.topic in (Topic.CONVERSATION, Topic.RELATIONSHIP):
            here = others or here  # a talk with Tom belongs in Tom's note alone
        earlier = others or earlier
        yield from ((frame, mention, found) for mention, found in here)


def _resolved(mention: Mention, scene: Scene) -> tuple[Mention, Found]:
    found = scene.find(mention.words) if mention.words else last_spoken_of(scene.turn, plural=True)
    if found.new_name and not found.is_speaker and mention.confidence < scene.thresholds.new_person:
        found = replace(found, sure=False)
    return mention, found


def _is_somebody(said: str) -> bool:
    """Whether it is worth asking who: "she" and "my dentist" are somebody, "the printer" is not."""
    words = words_of(said)
    return is_pronoun(said) or (bool(words) and words[0] in word_set("people.possessives") and bool(role_at(words, 1)))


def errand_of(frame: Frame, mention: Mention, found: Found, scene: Scene) -> Errand:
    item = frame.item or ""
    if frame.intent is Intent.FORGET:
        said = statement_of(frame, mention.words, mention.relative) if frame.topic not in _VERBS else thing_of(item)
        return Errand(action="forget", topic=frame.topic, item=said, property=frame.property, heading=frame.heading)
    if frame.intent is Intent.PROPERTY and frame.property:
        if not mention.relative and _is_meant_as_property(frame.property, found, scene):
            return Errand(property=frame.property, item=tidy(item))
        name = "nickname" if frame.property == "aliases" else frame.property
        start, end = scene.said.find(name), scene.said.rfind(item) + len(item)
        clause = scene.said[start:end] if 0 <= start < end - len(item) else f"{name} is {item}"
        whose = f"{mention.relative}'s " * bool(mention.relative)
        frame, mention = replace(frame, topic=Topic.DETAIL, item=whose + clause), Mention(mention.words)
    if frame.topic in _VERBS and mention.relative:
        frame = replace(frame, topic=Topic.DETAIL, item=f"{_VERBS[frame.topic]} {item}")
    if frame.topic in _VERBS:
        return thing_errand(frame, scene)
    if frame.topic is Topic.CONVERSATION:
        text = conversation_of(frame, scene.day_of(frame.when), scene.today)
    else:
        text = statement_of(frame, mention.words, mention.relative)
    errand = Errand(topic=frame.topic or Topic.DETAIL, item=text, links=links_in(text, scene.view))
    return _as_held_property(text, found, scene) or errand


def thing_errand(frame: Frame, scene: Scene) -> Errand:
    thing, context = thing_of(frame.item or ""), frame.category or ""
    heading = frame.heading
    if heading and read_heading(heading).category and frame.topic in SIDES:
        context, heading = heading, None
    if frame.topic in SIDES and (smelled := without_smell(thing)):
        thing, context = smelled, "smell"
    elif (opener := lexicon("wording.kinds").at(words_of(thing))) and (rest := Spans(thing).after(opener.end)):
        cue = Spans(thing).text_of(0, opener.end)
        # "The book Emma" says what Emma is, but "The Book Thief" and "the book thief" are titles.
        if cue[1:].islower() and (opener.label == "sense" or rest[0].isupper()):
            thing, context = thing_of(rest), cue.lower()
    return Errand(
        topic=frame.topic,
        item=with_remarks(thing, frame),
        thing=thing,
        context=context,
        heading=heading,
        changed=frame.changed,
        hedged=bool(frame.hedge),
        side_in_doubt=frame.topic in SIDES and frame.topic_confidence < scene.thresholds.side,
    )


def _is_meant_as_property(name: str, found: Found, scene: Scene) -> bool:
    """ "Tom's shoe size is 9" is a detail, unless his note has that property or it was asked for with "set"."""
    if standard_key(name) or not word_set("properties.setters").isdisjoint(words_of(scene.said)):
        return True
    return found.person is not None and property_in(scene.subject(found.person), name) is not None


def _as_held_property(statement: str, found: Found, scene: Scene) -> Errand | None:
    spans = Spans(statement)
    if "is" not in spans.words[1:4] or found.person is None or "not" in spans.words:
        return None
    verb = spans.words.index("is")
    held = property_in(scene.subject(found.person), spans.text_of(0, verb))
    value = spans.after(verb + 1).removeprefix("now ").removesuffix(" now")
    return Errand(property=held.name, item=value) if held and value and not standard_key(held.name) else None
