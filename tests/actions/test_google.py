import re

import pytest

from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets

CHOIR = {
    "id": "choir_20310304T190000Z",
    "recurringEventId": "choir",
    "summary": "Choir",
    "start": {"dateTime": "2031-03-04T14:00:00-05:00", "timeZone": "Europe/London"},
    "end": {"dateTime": "2031-03-04T15:00:00-05:00", "timeZone": "Europe/London"},
}
FAIR = {"id": "fair", "summary": "Fair", "start": {"date": "2031-03-04"}, "end": {"date": "2031-03-05"}}


@pytest.fixture(autouse=True)
def signed_in(talk, google):
    secrets = Secrets(Home.find())
    secrets.set("google_client_secret", "secret")
    secrets.set("google_refresh_token", "refresh")
    talk.configure(calendar__google_client_id="client")
    google.masters["choir"] = CHOIR | {"id": "choir", "recurrence": ["RRULE:FREQ=WEEKLY;BYDAY=TU"]}


def test_every_page_is_read_on_the_owner_s_clock(talk, google):
    google.items = [FAIR, CHOIR]
    assert talk("what's in my calendar on 4 March").text.endswith("Fair all day and Choir from 7 pm to 8 pm.")


def test_an_invitation_goes_through_google_after_a_yes(talk, google):
    talk("schedule choir every Tuesday at 7 pm until 1 April and invite Tom")
    assert not google.changes
    talk("yes")
    [(method, _, updates, event)] = google.changes
    assert (method, updates, event["attendees"]) == ("POST", "all", [{"email": "tom@example.com"}])
    assert (event["start"]["dateTime"], event["start"]["timeZone"]) == ("2031-03-04T19:00:00+00:00", "Europe/London")
    assert event["recurrence"] == ["RRULE:FREQ=WEEKLY;BYDAY=TU;UNTIL=20310401T225959Z"]
    assert re.fullmatch("[a-v0-9]{5,1024}", event["id"])


def test_a_retry_makes_no_twin(talk, google):
    google.fail_once = True
    failed = talk("schedule a haircut on Friday at four")
    assert "kept the request" in failed.text
    assert talk.pipeline.run(failed.id).status == "done"
    assert len(google.changes) == 1


def test_one_repeat_or_the_series_is_changed(talk, google):
    google.items = [CHOIR]
    talk.plan(type="event_move", title="choir", day="2031-03-04", to_time="20:00")
    talk.plan(type="event_move", title="choir", series=True, to_day="2031-03-05")
    talk.plan(type="event_cancel", title="choir", day="2031-03-04")
    talk.plan(type="event_cancel", title="choir", series=True)
    assert [change[:3] for change in google.changes] == [
        ("PATCH", CHOIR["id"], "none"),
        ("PATCH", "choir", "none"),
        ("DELETE", CHOIR["id"], "none"),
        ("DELETE", "choir", "none"),
    ]
    assert google.changes[0][3]["start"]["dateTime"] == "2031-03-04T20:00:00+00:00"
    assert google.changes[1][3]["recurrence"] == ["RRULE:FREQ=WEEKLY;BYDAY=WE"]


def test_a_new_guest_joins_the_others(talk, google):
    google.items, google.masters["choir"]["attendees"] = (
        [CHOIR],
        [{"email": "a@example.com", "responseStatus": "accepted"}],
    )
    talk("invite Tom to choir on 4 March")
    talk("yes")
    assert google.changes[0][3] == {"attendees": [*google.masters["choir"]["attendees"], {"email": "tom@example.com"}]}


def test_a_revoked_token_says_to_sign_in_again(talk):
    Secrets(Home.find()).set("google_refresh_token", "revoked")
    text = talk("what's in my calendar tomorrow").text
    assert "invalid_grant" in text
    assert "inmynotes setup" in text


def test_a_declined_event_is_neither_listed_nor_a_clash(talk, google):
    others = [{"email": "a@example.com", "responseStatus": "declined"}]
    google.items = [
        FAIR | {"attendees": others},
        CHOIR | {"attendees": [{"email": "me@example.net", "self": True, "responseStatus": "declined"}]},
    ]
    assert talk.plan(type="agenda", first_day="2031-03-04").text.endswith(": Fair all day.")
    assert "clash" not in talk.plan(type="event_add", title="Swim", day="2031-03-04", at="19:00").text
