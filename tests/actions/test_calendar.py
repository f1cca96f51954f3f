from datetime import UTC, datetime

import icalendar
import pytest

from notes_connector.actions.calendar.caldav import CalDav
from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets
from notes_connector.core.errors import Unavailable
from notes_connector.core.messages import ROOM, Role, Sender
from tests.actions.conftest import LONDON
from tests.actions.servers import PASSWORD

DENTIST = "put a dentist appointment in my calendar on 3 March 2031 at 2:30 pm"
CHOIR = "add choir to my calendar every Tuesday at 7 pm"

FOREIGN = """\ufeffBEGIN:VCALENDAR
VERSION:2.0
PRODID:other
BEGIN:VEVENT
uid:odd
summary;language=fr:Déjeuner\\, plié
  en deux
DTSTART;TZID=America/New_York:20310303T080000
DURATION:PT1H
X-ODD:kept\t
END:VEVENT
BEGIN:VEVENT
UID:broken
DTSTART:never
END:VEVENT
BEGIN:VEVENT
UID:secret
SUMMARY:Therapy
CLASS:PRIVATE
DTSTART:20310304T090000
DTEND:20310304T100000
END:VEVENT
END:VCALENDAR
"""


@pytest.fixture(params=["file", "caldav"])
def stored(request, vault):
    """Each test runs on both kinds of calendar. Calling this gives the events as they are stored."""
    if request.param == "caldav":
        return request.getfixturevalue("caldav")
    file = vault / "Calendar.ics"
    return lambda: icalendar.Calendar.from_ical(file.read_bytes()).events if file.exists() else []


def test_an_event_is_written_read_back_moved_and_cancelled(talk, stored):
    reply = talk(DENTIST)
    assert reply.status == "done"
    assert "Monday 3 March 2031 from 2:30 pm to 3:30 pm" in reply.text
    [event] = stored()
    assert (event["SUMMARY"], event.start) == ("Dentist appointment", datetime(2031, 3, 3, 14, 30, tzinfo=LONDON))
    assert talk(DENTIST).status == "duplicate"
    assert "Dentist appointment from 2:30 pm" in talk("what's in my calendar on 3 March 2031?").text
    assert "nothing" in talk("what's in my calendar on 4 March 2031?").text
    assert "Friday 4 July 2036" in talk("move the dentist appointment to 4 July 2036").text
    assert stored()[0].start == datetime(2036, 7, 4, 13, 30, tzinfo=UTC)
    assert "4 July 2036" in talk.plan(type="agenda", about="dentist").text
    assert talk("cancel my dentist appointment").status == "done"
    assert stored() == []


def test_a_clash_is_warned_of_but_a_neighbour_is_not(talk, stored):
    talk(DENTIST)
    assert "clashes with “Dentist appointment”" in talk("schedule a haircut on 3 March at 3 pm").text
    assert "clash" not in talk("schedule a swim on 3 March at 1:30 pm").text


def test_a_repeat_keeps_its_hour_across_daylight_saving(talk, stored):
    talk("add choir to my calendar every Tuesday at 7 pm until 1 April")
    text = talk.plan(type="agenda", first_day="2031-03-24", last_day="2031-04-30").text
    assert text.splitlines() == [f"On Tuesday {day} 2031: Choir from 7 pm to 8 pm." for day in ("25 March", "1 April")]


def test_another_zone_s_event_follows_that_zone_s_clock(talk, stored):
    reply = talk("schedule a call every Monday at 9 am New York time")
    assert "Monday 3 March 2031 at 2 pm here" in reply.text
    assert "from 1 pm" in talk("what's in my calendar on 10 March").text


def test_one_repeat_moves_or_goes_alone_and_a_series_moves_with_its_exceptions(talk, stored):
    def march():
        text = talk.plan(type="agenda", first_day="2031-03-01", last_day="2031-03-28").text
        return [(line.split()[2], line.split()[7]) for line in text.splitlines()]

    talk(CHOIR)
    assert "other repeats stay" in talk("cancel choir on 11 March").text
    talk.plan(type="event_move", title="choir", day="2031-03-18", to_day="2031-03-20", to_time="18:00")
    assert march() == [("4", "7"), ("20", "6"), ("25", "7")]
    talk.plan(type="event_move", title="choir", series=True, to_day="2031-03-05", to_time="20:00")
    assert march() == [("5", "8"), ("20", "6"), ("26", "8")]
    talk.plan(type="event_cancel", title="choir", series=True)
    assert stored() == []


def test_several_days_all_day(talk, stored):
    talk("add holiday to my calendar from 3 to 5 June")
    assert "Holiday all day" in talk("what's in my calendar on 5 June").text
    assert "nothing" in talk("what's in my calendar on 6 June").text


def test_guests_are_invited_and_told_only_after_a_yes(talk, stored, mail):
    asked = talk("schedule lunch with Yuki on Friday at one and invite her")
    assert "Invite yuki@example.org to “Lunch with Yuki” on Friday 28 February 2031 at 1 pm" in asked.text
    assert (stored(), mail.smtp.received) == ([], [])
    talk("yes")
    talk("invite Tom to the lunch on Friday")
    talk("yes")
    [event] = stored()
    assert sorted(event["ATTENDEE"]) == ["mailto:tom@example.com", "mailto:yuki@example.org"]
    assert event["ORGANIZER"] == f"mailto:{mail.address}"
    assert talk("move lunch with Yuki to 2 pm").status == "question"
    assert stored()[0].start.hour == 13
    talk("yes")
    assert "tom@example.com" in talk("cancel lunch with Yuki").text
    talk("yes")
    parts = [(sorted(to), message.get_body(["calendar"])) for to, message in mail.smtp.received]
    sent = [(len(to), icalendar.Calendar.from_ical(part.get_content())) for to, part in parts]
    assert [(count, one["METHOD"], one.events[0]["SEQUENCE"], one.events[0].start.hour) for count, one in sent] == [
        (1, "REQUEST", 0, 13),
        (1, "REQUEST", 1, 13),
        (2, "REQUEST", 2, 14),
        (2, "CANCEL", 3, 14),
    ]
    assert {one.events[0]["UID"] for _, one in sent} == {event["UID"]}


def test_lunch_with_someone_invites_nobody(talk, stored):
    assert talk("lunch with Yuki on Friday at one").status == "done"
    assert "ATTENDEE" not in stored()[0]


def test_without_mail_it_says_that_no_invitation_went(talk, caldav):
    talk("invite Tom to dinner on Friday at eight")
    assert "Nothing was sent" in talk("yes").text
    assert (caldav()[0]["ATTENDEE"], caldav()[0].start.hour) == ("mailto:tom@example.com", 20)


def test_a_plan_cannot_hide_an_event_s_guests_from_the_confirmation(talk, caldav):
    talk("invite Tom to dinner on Friday at eight")
    talk("yes")
    reply = talk.plan(type="event_cancel", day="2031-02-28", events=[f"{caldav()[0]['UID']}/"])
    assert reply.status == "error"
    assert len(caldav()) == 1


def test_a_dry_run_changes_no_calendar(talk, stored):
    talk(DENTIST, dry_run=True)
    assert stored() == []


def test_it_asks_which_event_and_before_clearing_a_day(talk, stored):
    for text in (
        "dentist on 3 March at 9",
        "dentist on 10 March at 9",
        "haircut on 3 March at 4",
        "yoga on 3 March at 6",
    ):
        talk(f"schedule {text}")
    assert len(talk("cancel the dentist").choices) == 2
    assert "10 March" in talk("the second one").text
    assert talk("cancel my piano lesson").status == "unknown"
    assert "“Dentist”" not in talk("clear my calendar on 3 March after 3 pm").text
    talk("no")
    assert "“Dentist”" in talk("clear my calendar on 3 March").text
    assert len(stored()) == 3
    talk("yes please")
    assert stored() == []


def test_an_impossible_or_missing_date_is_asked_for_and_the_rest_is_kept(talk, vault):
    assert "There is no 31 April" in talk("put a haircut in my calendar on 31 April at 3 pm").text
    assert not (vault / "Calendar.ics").exists()
    assert "“Haircut” to your calendar on Wednesday 30 April 2031 from 3 pm" in talk("30 April").text
    assert talk("put a swim in my calendar").status == "question"
    assert "Friday 28 February" in talk("friday at ten").text
    assert "clocks go forward" in talk("put a flight in my calendar on 30 March at 1:30 am").text


def test_a_change_of_subject_is_no_answer(talk):
    talk("put a swim in my calendar")
    assert "to Reminders" in talk("remind me on friday to buy stamps").text


def test_other_events_keep_their_bytes(talk, write):
    file = write("Calendar.ics", FOREIGN)
    assert "Déjeuner, plié en deux from 1 pm to 2 pm" in talk("what's in my calendar on 3 March").text
    talk(DENTIST)
    talk("move the dentist to 4 pm")
    assert file.read_bytes().decode().startswith(FOREIGN.removesuffix("END:VCALENDAR\n"))
    assert b"\r" not in file.read_bytes()
    talk("undo")
    talk("undo")
    assert file.read_bytes().decode() == FOREIGN


def test_a_file_that_is_no_calendar_is_left_alone(talk, write):
    file = write("Calendar.ics", "BEGIN:VCALENDAR\nhalf synced")
    assert "isn't a whole calendar" in talk(DENTIST).text
    assert file.read_text() == "BEGIN:VCALENDAR\nhalf synced"


def test_a_title_stays_text(talk, stored):
    title = "a;b,c\r\nEND:VEVENT\r\nATTENDEE:mailto:x@example.com"
    talk.plan(type="event_add", title=title, day="2031-03-03")
    [event] = stored()
    assert (event["SUMMARY"], "ATTENDEE" in event) == (" ".join(title.split()), False)


def test_private_events_and_members(talk, write):
    write("Calendar.ics", FOREIGN)
    assert "Therapy" in talk("what's in my calendar on 4 March").text
    assert "Private event from 9 am" in talk("what's in my calendar on 4 March", sender=ROOM).text
    assert talk("cancel therapy on 4 March", sender=ROOM).status == "unknown"
    for text in ("what's in my calendar on 3 March", "cancel my meeting on 3 March", DENTIST):
        reply = talk(text, sender=Sender(role=Role.MEMBER, name="Yuki"))
        assert reply.status == "error"
        assert "Déjeuner" not in reply.model_dump_json()


def test_a_wrong_caldav_password_keeps_the_request(talk, caldav):
    secrets = Secrets(Home.find())
    secrets.set("caldav_password", "wrong")
    failed = talk(DENTIST)
    assert "refused the calendar password" in failed.text
    secrets.set("caldav_password", PASSWORD)
    assert talk.pipeline.run(failed.id).status == "done"
    assert len(caldav()) == 1


def test_caldav_checks_the_certificate(talk, caldav):
    talk.configure(calendar__ca_file=None)
    assert "certificate" in talk(DENTIST).text


def test_a_question_about_an_event_goes_to_the_notes_if_the_calendar_lacks_it(talk, write):
    write("Car.md", "- The car service is booked for 9 June\n")
    talk(DENTIST)
    assert "3 March 2031" in talk("when is my next dentist appointment").text
    assert talk("when is my car service").sources[0].file == "Car.md"


@pytest.mark.parametrize(
    ("plan", "hours"),
    [
        ({"type": "event_cancel", "title": "next event"}, [16]),
        ({"type": "event_move", "title": "swim", "by_minutes": 60}, [10, 16]),
    ],
)
def test_a_change_whose_answer_was_lost_is_not_made_twice(talk, caldav, monkeypatch, plan, hours):
    talk("schedule a swim on 3 March at 9 am")
    talk("schedule a haircut on 3 March at 4 pm")
    apply = CalDav.apply

    def cut_off(*arguments):
        apply(*arguments)
        raise Unavailable("The line went dead.")

    with monkeypatch.context() as patch:
        patch.setattr(CalDav, "apply", cut_off)
        failed = talk.plan(**plan)
    assert talk.pipeline.run(failed.id).status == "done"
    assert sorted(event.start.hour for event in caldav()) == hours


def test_a_calendar_in_a_private_folder_is_closed_to_the_room(talk):
    talk.configure(private_folders=["Private"], calendar__file="Private/Calendar.ics")
    assert talk(DENTIST).status == "done"
    assert "isn't open" in talk("what's in my calendar on 3 March", sender=ROOM).text


def test_undoing_an_early_event_spares_the_later_ones(talk, vault):
    first = talk(DENTIST)
    talk("schedule a haircut on 4 March at 4 pm")
    assert talk.plan(type="undo", command=first.id).status == "undone"
    [event] = icalendar.Calendar.from_ical((vault / "Calendar.ics").read_bytes()).events
    assert (event["SUMMARY"], event.start.hour) == ("Haircut", 16)


def test_an_event_added_in_confidence_shows_only_its_time_to_the_room(talk, stored):
    added = talk("put counselling in my calendar on 3 March at 4 pm #private", sender=ROOM)
    assert (added.status, "ounselling" in added.model_dump_json(), stored()[0]["CLASS"]) == ("done", False, "PRIVATE")
    assert "Private event" in talk("what's in my calendar on 3 March", sender=ROOM).text


def test_an_event_waits_in_the_inbox_for_its_day_and_for_the_yes(talk, vault, stored):
    talk("schedule lunch with Yuki and invite her")
    talk("on Friday at one")
    assert "lunch with Yuki" in (vault / "Inbox.md").read_text()
    talk("yes")
    assert ("lunch" in (vault / "Inbox.md").read_text(), len(stored())) == (False, 1)


def test_two_days_joined_by_and_are_not_one_long_event(talk, vault):
    assert "one event at a time" in talk("schedule physio on Monday and Thursday at 6 pm").text
    assert "Monday 3 March 2031 from 6 pm to 7 pm" in talk("Monday").text


def test_an_edited_message_leaves_one_event(stored, talk):
    talk(DENTIST, repeat_key="1")
    talk(DENTIST.replace("3 March", "4 March"), repeat_key="1/edit", replaces="1")
    assert [event.start.day for event in stored()] == [4]
