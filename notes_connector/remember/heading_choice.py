"""Chooses the heading for an item among those that the note already has."""

from collections.abc import Callable, Sequence

from notes_connector.core.encoder import shared_encoder
from notes_connector.core.plans import Topic
from notes_connector.markdown.headings import is_private_heading
from notes_connector.memory.profile import Part, Profile
from notes_connector.memory.sections import SIDES, read_heading
from notes_connector.parse.labels import Attribute, Category
from notes_connector.text.lexicon import lexicon
from notes_connector.text.words import capitalised, singular, words_of

Location = tuple[str, ...]
Template = Callable[[], Profile]  # read only if a heading must be made

FITS = 0.42  # how like a narrow heading and its bullets an item must be to go there without a word in common
BULLETS_COMPARED = 6
NEW_HEADINGS = {
    Topic.LIKE: "Likes",
    Topic.DISLIKE: "Dislikes",
    Topic.DETAIL: "Important Details",
    Topic.RELATIONSHIP: "Relationship",
    Topic.CONVERSATION: "Memorable Conversations",
    Topic.GIFT: "Gift Ideas",
}
_BROADER_ASPECTS = {"allergy": ("diet", "health"), "diet": ("health",), "study": ("work",)}


def place(profile: Profile, template: Template, topic: Topic, item: str, category: Category | None = None) -> Location:
    """An existing section if one suits; else the path of a new one, named as in the template."""
    if part := _existing(profile, topic, item, category):
        return part.section.path
    in_template = _existing(template(), topic, item, category)
    if len(profile.parts) == 1 and in_template:
        return in_template.section.path
    general = _existing(template(), topic, item, None)
    path = general.section.path if general and general.purpose.topic is topic else (NEW_HEADINGS[topic],)
    if topic in SIDES:
        holders = [part for part in profile.parts if part.purpose.both_sides or _holds_sides(part, profile)]
        fitting = [part for part in holders if category in part.purpose.categories] or [
            part for part in holders if part.purpose.both_sides and not part.purpose.categories
        ]
        if fitting:
            return (*fitting[0].section.path, path[-1])
    # A path may skip levels, so a bare "Likes" would find "Music > Likes".
    has_parent = len(path) > 1 and profile.outline.find(path[:-1])
    return path if has_parent or profile.outline.find(path[-1:]) else path[-1:]


def has_section_for(profile: Profile, topic: Topic, category: Category | None) -> bool:
    """With no category, whether the topic has a section that takes things of any kind."""
    parts = _parts_for(profile, topic)
    return any(category in part.purpose.categories if category else not part.purpose.categories for part in parts)


def named_section(profile: Profile, heading: str, topic: Topic | None = None) -> Location | None:
    """The section that the speaker calls by this heading, within the topic if one is given."""
    said = _key(heading)
    parts = [part for part in profile.parts[1:] if _key(part.section.path[-1]) == said]
    if topic:
        parts = [part for part in parts if part.purpose.topic is topic] or [
            part for part in parts if part.purpose.topic not in SIDES or read_heading(heading).topic
        ]
    return parts[0].section.path if parts else None


def place_named(profile: Profile, template: Template, heading: str, topic: Topic | None, item: str) -> Location:
    """Where "under Presents" means: that heading, else one that means the same, else a new one."""
    if found := named_section(profile, heading, topic):
        return found
    meant = read_heading(heading)
    category = next(iter(meant.categories), None)
    topic = meant.topic or topic
    if topic and not meant.aspects and (has_section_for(profile, topic, category) if category else meant.topic):
        return place(profile, template, topic, item, category)
    if topic in SIDES and not meant.topic and (general := _general(profile, topic)):
        return (*general[0].section.path, capitalised(heading))
    return (capitalised(heading),)


def _key(heading: str) -> tuple[str, ...]:
    return tuple(singular(word) for word in words_of(heading) if word.isalnum() and word not in ("the", "his", "her"))


def _holds_sides(part: Part, profile: Profile) -> bool:
    """Whether this is a heading such as "Food" over "Favourites" and "Avoids"."""
    inner = [other.purpose for other in profile.parts if other.section.path[:-1] == part.section.path]
    return part.purpose.guessed and any(one.topic in SIDES and not one.guessed for one in inner)


def _parts_for(profile: Profile, topic: Topic) -> list[Part]:
    parts = [part for part in profile.parts if part.purpose.topic is topic and _is_open(part)]
    return [part for part in parts if not _holds_sides(part, profile)]


def _is_open(part: Part) -> bool:
    """A fact that strayed under `Private` would be hidden from the speaker who asks for it."""
    return not part.purpose.closed and not any(map(is_private_heading, part.section.path))


def _general(profile: Profile, topic: Topic) -> list[Part]:
    """The outermost sections of a topic that take things of any kind."""
    parts = [part for part in _parts_for(profile, topic) if not part.purpose.categories and not part.purpose.aspects]
    paths = {part.section.path for part in parts}
    outermost = [part for part in parts if part.section.path[:-1] not in paths]
    if topic is Topic.DETAIL:  # "Personality" is of details, but is no place for every detail
        return [part for part in outermost if not part.purpose.guessed]
    return [part for part in outermost if not part.purpose.guessed] or outermost


def _existing(profile: Profile, topic: Topic, item: str, category: Category | None) -> Part | None:
    parts, general = _parts_for(profile, topic), _general(profile, topic)
    if suited := [part for part in parts if category in part.purpose.categories]:
        return _closest([part for part in suited if not part.purpose.guessed] or suited, item)
    if topic is Topic.DETAIL and (suited := _by_aspect(parts, item)):
        return _closest(suited, item)
    narrow = [part for part in parts if part not in general and not part.purpose.categories]
    if topic in (Topic.LIKE, Topic.DETAIL):
        narrow += [part for part in profile.parts[1:] if part.purpose.topic is None and part.purpose.guessed]
    narrow = [part for part in narrow if "allergy" not in part.purpose.aspects and _is_open(part)]
    if narrow and topic is not Topic.CONVERSATION and _likeness(best := _closest(narrow, item), item) >= FITS:
        return best
    if general:
        return _closest(general, item)
    if topic is Topic.RELATIONSHIP and (details := _general(profile, Topic.DETAIL)):
        return None if details[0].section.path[-1] == NEW_HEADINGS[Topic.DETAIL] else details[0]
    return _closest(parts, item) if parts and topic not in (*SIDES, Topic.DETAIL) else None


def _by_aspect(parts: Sequence[Part], item: str) -> list[Part]:
    signs = lexicon("headings.aspect_signs").labels(item)
    for aspect in (*signs, *(broader for sign in signs for broader in _BROADER_ASPECTS.get(sign, ()))):
        if suited := [part for part in parts if aspect in part.purpose.aspects]:
            return suited
    return []


def _closest(parts: Sequence[Part], item: str) -> Part:
    return parts[0] if len(parts) == 1 else max(parts, key=lambda part: _likeness(part, item))


def _likeness(part: Part, item: str) -> float:
    """To the heading and to the nearest of its latest bullets; the better of the two counts double."""
    encoder = shared_encoder()
    texts = [part.section.path[-1], *(bullet.text for bullet in part.section.bullets[-BULLETS_COMPARED:])]
    heading, *bullets = (encoder.vectors(texts) @ encoder.vector(item.lower())).tolist()
    low, high = sorted((heading, max(bullets, default=heading)))
    return float(low + 2 * high) / 3


def ledger_section(profile: Profile, heading: str) -> Location:
    """The section of gifts or of loans: that heading, unless the note uses it for gift ideas."""
    found = next((part for part in profile.parts[1:] if _key(part.section.path[-1]) == _key(heading)), None)
    if found and found.section.path in (one.location for one in profile.statements if one.attribute is Attribute.WISH):
        return (f"{heading} given and received",)
    return found.section.path if found else (heading,)
