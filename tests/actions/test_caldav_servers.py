"""Against a stand-in for Nextcloud: 405 at its root, and scheduling for known organisers."""

from types import SimpleNamespace

import icalendar
import pytest
from werkzeug import Response
from werkzeug.utils import redirect

from notes_connector.config.home import Home
from notes_connector.config.secrets import Secrets
from notes_connector.core.errors import NotesError
from tests.actions.test_action_setup import set_up
from tests.actions.web_stand_in import serving

DAV = "/remote.php/dav/"
PRINCIPAL, HOME, CALENDAR = f"{DAV}principals/ada/", f"{DAV}calendars/ada/", f"{DAV}calendars/ada/personal/"


def multistatus(found):
    rows = "".join(
        f"<d:response><d:href>{href}</d:href><d:propstat><d:prop>{props}</d:prop></d:propstat></d:response>"
        for href, props in found.items()
    )
    return Response(
        f'<d:multistatus xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">{rows}</d:multistatus>', 207
    )


def nextcloud(state):
    def answer(request):
        state.logins.append(request.authorization)
        if request.path in state.moved:
            return redirect(*state.moved[request.path])
        if not request.path.startswith(DAV):
            return Response(status=405)
        if request.method == "OPTIONS":
            return Response(headers={"DAV": "1, 3, calendar-access, calendar-auto-schedule"})
        if request.method == "PUT":
            state.events[request.path] = request.get_data(as_text=True)
            return Response(status=201)
        if request.method == "REPORT":
            return multistatus({at: f"<c:calendar-data>{text}</c:calendar-data>" for at, text in state.events.items()})
        if request.path == HOME and request.headers["Depth"] == "1":
            return multistatus({CALENDAR: "<d:resourcetype><c:calendar/></d:resourcetype>"})
        addresses = "".join(f"<d:href>{one}</d:href>" for one in [PRINCIPAL, *state.addresses])
        props = f"<d:current-user-principal><d:href>{PRINCIPAL}</d:href></d:current-user-principal>"
        if request.path == PRINCIPAL:
            props += f"<c:calendar-home-set><d:href>{state.home}</d:href></c:calendar-home-set>"
            props += f"<c:calendar-user-address-set>{addresses}</c:calendar-user-address-set>"
        return multistatus({request.path: props})

    return answer


@pytest.fixture
def servers(talk):
    Secrets(Home.find()).set("caldav_password", "secret")
    one, other = (
        SimpleNamespace(logins=[], events={}, addresses=[], home=HOME, moved={"/.well-known/caldav": (DAV, 301)})
        for _ in range(2)
    )
    with serving(nextcloud(one)) as one.url, serving(nextcloud(other)) as other.url:
        yield one, other


@pytest.fixture
def server(talk, servers):
    talk.configure(calendar={"caldav_url": servers[0].url + CALENDAR, "caldav_user": "ada"})
    return servers[0]


def found_from(url, **more):
    answers = {"calendar.kind": "caldav", "calendar.caldav_url": url, "calendar.caldav_user": "ada"}
    return set_up(answers | {f"calendar.{key}": value for key, value in more.items()}).calendar.caldav_url


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_the_well_known_address_leads_to_the_calendar(servers, status):
    servers[0].moved["/.well-known/caldav"] = (DAV, status)
    assert found_from(servers[0].url) == servers[0].url + CALENDAR


@pytest.mark.parametrize("by", ["redirect", "property"])
def test_the_password_goes_to_another_host_only_after_a_yes(servers, by):
    one, other = servers
    if by == "redirect":
        one.moved["/.well-known/caldav"] = (other.url + DAV, 301)
    else:
        one.home = other.url + HOME
    with pytest.raises(NotesError, match="didn't send your password"):
        found_from(one.url)
    assert other.logins == []
    assert found_from(one.url, follow="yes") == other.url + CALENDAR


def test_a_calendar_that_has_moved_to_another_host_is_not_followed(talk, server, servers):
    server.moved[CALENDAR] = (servers[1].url + CALENDAR, 308)
    assert "didn't send your password" in talk.plan(type="agenda").text
    assert servers[1].logins == []


def test_redirects_in_a_circle_end(talk, server):
    server.moved[CALENDAR] = (CALENDAR, 307)
    assert "HTTP 307" in talk.plan(type="agenda").text


def invite(talk, server):
    talk.plan(type="event_add", title="Lunch", day="2031-03-04", at="13:00", guests=["Tom"])
    reply = talk("yes")
    [text] = server.events.values()
    return reply.text, icalendar.Calendar.from_ical(text).events[0].get("ORGANIZER")


def test_the_organiser_is_one_that_the_server_invites_for(talk, server, mail):
    server.addresses = ["mailto:ada@cloud.example"]
    text, organiser = invite(talk, server)
    assert (organiser, "server tells tom@example.com" in text) == ("mailto:ada@cloud.example", True)
    assert "tell tom@example.com?" in talk.plan(type="event_move", title="lunch", to_time="14:00").text
    assert ("server tells" in talk("yes").text, mail.smtp.received) == (True, [])


def test_we_mail_the_guests_if_the_server_knows_no_address(talk, server, mail):
    text, organiser = invite(talk, server)
    assert (organiser, len(mail.smtp.received)) == (f"mailto:{mail.address}", 1)
    assert text.endswith("I mailed tom@example.com.")


def test_with_no_address_at_all_nobody_is_said_to_be_told(talk, server):
    assert "Nothing was sent" in invite(talk, server)[0]


def test_a_declined_event_is_not_listed(talk, server):
    server.addresses = ["mailto:ada@cloud.example"]
    for answer in ("DECLINED", "ACCEPTED"):
        server.events[f"{CALENDAR}{answer}.ics"] = (
            f"BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:{answer}\nSUMMARY:{answer.title()}\nDTSTART;VALUE=DATE:20310304\n"
            f"ATTENDEE;PARTSTAT={answer}:mailto:ada@cloud.example\nEND:VEVENT\nEND:VCALENDAR\n"
        )
    assert talk.plan(type="agenda", first_day="2031-03-04").text.endswith(": Accepted all day.")
