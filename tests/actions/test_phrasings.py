"""Sentence and intent in, plan out."""

import pytest

from notes_connector.actions import catalogue
from notes_connector.actions.open_request import Missing
from notes_connector.actions.phrasings import without_courtesies
from notes_connector.actions.reminders.finder import TaskFinder
from notes_connector.actions.request import Request
from notes_connector.core.messages import Command, Role
from notes_connector.parse.labels import Intent
from notes_connector.vault.turn import Turn


@pytest.fixture
def read(talk, monkeypatch):
    monkeypatch.setenv("INMYNOTES_MAIL_PASSWORD", "unused")
    talk.configure(mail={"address": "me@example.net", "imap_host": "127.0.0.1", "smtp_host": "127.0.0.1"})
    workspace = talk.pipeline.workspace

    def read_one(text, plan_type):
        turn = Turn(Command(text=text, sent_at=talk.now), workspace.rights(Role.TRUSTED), workspace.view(Role.TRUSTED))
        text = without_courtesies(text)
        kind = Intent.MAIL_WRITE if plan_type in ("mail_send", "mail_draft") else Intent(plan_type)
        try:
            plan = catalogue.read(kind, Request(workspace, turn, TaskFinder(workspace), text)).to_json()
        except Missing as missing:
            return f"{kind} needs {missing.need}"
        shown = (f"{name}={','.join(value) if isinstance(value, list) else value}" for name, value in plan.items())
        return " | ".join(shown).removeprefix("type=").replace("2031-", "").replace(":00 ", " ").removesuffix(":00")

    return read_one


def table(text):
    lines = [line.strip() for line in text.strip().splitlines()]
    return dict(zip(lines[::2], lines[1::2], strict=True))


MAIL = """
email Tom that the train is late
    mail_send | to=Tom | body=The train is late.
Hey Google, in my notes, draft an email to Tom saying the train is late
    mail_draft | to=Tom | body=The train is late.
could you send tom and yuki an email saying i'll be there at six
    mail_send | to=tom,yuki | body=I'll be there at six.
email tom running ten minutes late
    mail_send | to=tom | body=Running ten minutes late.
Email Tom: "Cancel the meeting. Sorry!"
    mail_send | to=Tom | body=Cancel the meeting. Sorry!
send an email to sam at example dot com with the subject keys saying they are with me
    mail_send | to=sam at example dot com | subject=Keys | body=They are with me.
write an email to my sister and cc Tom to let her know we landed
    mail_send | to=my sister | cc=Tom | body=We landed.
email Yuki asking if she is free on Friday
    mail_send | to=Yuki | body=Are you free on Friday?
email Tom and ask him to bring the ladder
    mail_send | to=Tom | body=Please bring the ladder.
reply to Tom's last email saying that works for me
    mail_send | to=Tom | body=That works for me. | reply=True
reply saying thank you
    mail_send | body=Thank you. | reply=True
draft a reply to Yuki that I can come
    mail_draft | to=Yuki | body=I can come. | reply=True
email Tom about the lease
    mail_write needs body
send an email
    mail_write needs to
have I had mail from Tesla this week?
    mail_search | sender=Tesla | first_day=02-24 | last_day=03-02
did Tom email me about the lease yesterday
    mail_search | sender=Tom | about=lease | first_day=02-25
any unread emails from the bank
    mail_search | sender=bank | unread=True
read Yuki's last email
    mail_search | sender=Yuki | read_out=True
search my inbox for boarding pass
    mail_search | about=boarding pass
check my email
    mail_search
"""

CALENDAR = """
put a dentist appointment in my calendar on 3 March 2031 at 2:30 pm
    event_add | title=Dentist appointment | day=03-03 | at=14:30
lunch with yuki on friday at one
    event_add | title=Lunch with Yuki | day=02-28 | at=13:00
schedule choir every other tuesday from seven to nine pm at Holt
    event_add | title=Choir | day=03-04 | at=19:00 | minutes=120 | repeat=FREQ=WEEKLY;INTERVAL=2;BYDAY=TU | place=Holt
add holiday in Crete to my calendar from 3 to 10 June
    event_add | title=Holiday in Crete | day=06-03 | last_day=06-10
set up a 30 minute call with Tom tomorrow at 9 am New York time and invite him
    event_add | title=Call with Tom | guests=Tom | day=02-27 | at=09:00 | minutes=30 | zone=America/New_York
I have a haircut the day after tomorrow at half past two
    event_add | title=Haircut | day=02-28 | at=14:30
book club tomorrow at seven
    event_add | title=Book club | day=02-27 | at=19:00
Sunday roast on 9 March at one
    event_add | title=Sunday roast | day=03-09 | at=13:00
put Mark's party in my calendar on Saturday at eight
    event_add | title=Mark's party | day=03-01 | at=20:00
put a haircut in my calendar
    event_add needs when
put a haircut in my calendar on 31 April
    event_add needs when
what's in my calendar on 3 March 2031?
    agenda | first_day=03-03
what have I got on next week
    agenda | first_day=03-03 | last_day=03-09
am I free tomorrow afternoon
    agenda | first_day=02-27 | from_time=12:00 | to_time=18:00
when is the next dentist appointment in my calendar
    agenda | about=dentist
move my dentist appointment to Friday at four
    event_move | title=dentist appointment | to_day=02-28 | to_time=16:00
move tomorrow's trip to Bath from 2 to 4
    event_move | title=trip to Bath | day=02-27 | at=14:00 | to_time=16:00
push the standup back by half an hour
    event_move | title=standup | by_minutes=30
bring lunch with Yuki forward an hour
    event_move | title=lunch with Yuki | by_minutes=-60
reschedule the dentist
    event_move needs when
cancel my dentist appointment on Monday
    event_cancel | title=dentist appointment | day=03-03
take choir off my calendar for good
    event_cancel | title=choir | series=True | every=True
clear my calendar tomorrow
    event_cancel | day=02-27 | every=True
invite Tom and Yuki to the barbecue on Saturday
    event_invite | title=barbecue | guests=Tom,Yuki | day=03-01
"""

REMINDERS = """
Remind me on 5 March 2031 to renew the passport
    reminder_add | task=Renew the passport | day=03-05
remind me to call mum tomorrow at five
    reminder_add | task=Call mum | day=02-27 | at=17:00
in twenty minutes remind me to boil the eggs for six minutes
    reminder_add | task=Boil the eggs for six minutes | day=02-26 | at=15:30
remind me every monday evening to put the bins out
    reminder_add | task=Put the bins out | day=03-03 | at=18:00 | repeat=FREQ=WEEKLY;BYDAY=MO
set a reminder for friday to email Tom that the rent is paid
    reminder_add | task=Email Tom that the rent is paid | day=02-28
don't let me forget to cancel the gym next week
    reminder_add | task=Cancel the gym | day=03-03
set a reminder for fifteen minutes to check the oven
    reminder_add | task=Check the oven | day=02-26 | at=15:25
remind me tomorrow to send the weekly report
    reminder_add | task=Send the weekly report | day=02-27
remind me to buy stamps
    reminder_add needs when
remind me yesterday to buy stamps
    reminder_add needs when
remind me tomorrow at nine
    reminder_add | task=Reminder | day=02-27 | at=09:00
snooze
    reminder_move | day=02-26 | at=15:20
snooze that for an hour
    reminder_move | day=02-26 | at=16:10
remind me again tomorrow morning
    reminder_move | day=02-27 | at=09:00
move the passport reminder to Friday
    reminder_move | task=passport | day=02-28
cancel the reminder about the passport
    reminder_cancel | task=passport
stop reminding me to put the bins out
    reminder_cancel | task=put the bins out
what reminders do I have tomorrow
    reminder_list | first_day=02-27
"""


@pytest.mark.parametrize("cases", [MAIL, CALENDAR, REMINDERS], ids=["mail", "calendar", "reminders"])
def test_requests_become_plans(read, cases):
    assert {said: read(said, plan.split()[0]) for said, plan in table(cases).items()} == table(cases)
