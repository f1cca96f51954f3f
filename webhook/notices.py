"""Which notices of the outbox are for the two doors with a screen."""

from collections.abc import Callable

from notes_connector.api import Outbox
from notes_connector.core.messages import Notice

SCREEN_DOORS = ("telegram", "page")
_ANSWER_ONLY_DOORS = ("webhook", "sms")  # their caller has hung up by the time a late reply is ready


def claim_notice(outbox: Outbox, door: str, accepts: Callable[[Notice], bool]) -> Notice | None:
    claims = (outbox.claim(addressed, accepts) for addressed in (door, *_ANSWER_ONLY_DOORS))
    return next((notice for notice in claims if notice), None)


def is_for_door(notice: Notice, door: str) -> bool:
    return not notice.doors or not {door, *_ANSWER_ONLY_DOORS}.isdisjoint(notice.doors)
