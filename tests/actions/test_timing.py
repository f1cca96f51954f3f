"""A request for a reminder in, its tasks out. It is Wednesday 26 February 2031, at ten past three."""

import pytest

from notes_connector.core.messages import Command, Role
from notes_connector.parse.labels import Intent
from notes_connector.text.when.repeats import spell_rule
from notes_connector.vault.turn import Turn

DAYS = """
on the last day of next week to pay the sitter: Pay the sitter, 03-09
on the second day of next month to read the meter: Read the meter, 03-02
on the last working day of May to send the timesheet: Send the timesheet, 05-30
in the second week of April to sow beans: Sow beans, 04-08
to ring the garage today fortnight: Ring the garage, 03-12
two weeks before Christmas to post the cards: Post the cards, 12-11
the Friday before Easter to buy eggs: Buy eggs, 04-11
on Tuesday in two weeks to ring Jo: Ring Jo, 03-11
in 2 weeks and 3 days to ring Jo: Ring Jo, 03-15
on 8/27 to ring Jo: Ring Jo, 08-27
tomorrow, Thursday, to ring Jo: Ring Jo, 02-27
to send the form before the 24th: Send the form before the 24th, 03-23
to post it today before 6 pm: Post it before 6 pm, 02-26 17:00
after work to buy bread: Buy bread, 02-26 17:30
"""
SEVERAL = """
to take the drops at 9, 1 and 5 tomorrow: Take the drops, 02-27 09:00, 02-27 13:00, 02-27 17:00
every morning and evening to feed the fish: Feed the fish, 02-26 18:00 every day, 02-27 09:00 every day
Monday at 9 and Friday at 10 to ring Jo: Ring Jo, 02-28 10:00, 03-03 09:00
on Monday and Friday at 9 and 5 to ring Jo: Ring Jo, 02-28 09:00, 02-28 17:00, 03-03 09:00, 03-03 17:00
on the 3rd and 17th of April to check: Check, 04-03, 04-17
"""
REPEATS = """
three days before the end of each month to pay rent: Pay rent, 03-28 every month on the 4th last
two days before the 1st of every month to pay rent: Pay rent, 02-27 every month on the 2nd last
on the 1st and 15th of every month to check: Check, 03-01 every month on the 1st and 15th
every day at 7 except weekends to run: Run, 02-26 19:00 every weekday
every day for the next five days to rest: Rest, 02-26 every day until March 2, 2031
every day at 6 to walk for twenty minutes: Walk for twenty minutes, 02-26 18:00 every day
once a month to change the filter: Change the filter, 03-26 every month
"""
WITHIN_A_DAY = """
every 4 hours from 8 am to 2 pm to drink: Drink, 02-27 08:00 every day, 02-27 12:00 every day
every 12 hours to take it: Take it, 02-26 15:10 every day, 02-27 03:10 every day
every 20 minutes for an hour to stir: Stir, 02-26 15:30, 02-26 15:50, 02-26 16:10
hourly until 6 pm to stretch: Stretch, 02-26 16:10, 02-26 17:10
every five hours tomorrow to look: Look, 02-27 07:00, 02-27 12:00, 02-27 17:00, 02-27 22:00
at 7a and 3p tomorrow to look: Look, 02-27 07:00, 02-27 15:00
in 90 seconds to drain it: Drain it, 02-26 15:12
every 5 minutes to look: I can set 24 at once at most. When shall I remind you?
"""
WORDS_OF_THE_TASK = """
on Thursday that the vet is Friday at 2 pm: The vet is Friday at 2 pm, 02-27
tomorrow that the bus runs every hour from six: The bus runs every hour from six, 02-27
tomorrow to book the 5 pm train: Book the 5 pm train, 02-27
to book a table for 8 pm at 5 pm: Book a table for 8 pm, 02-26 17:00
that Friday is payday: Friday is payday, 02-28
about my 4 pm check-up: My 4 pm check-up, 02-26 16:00
about Mother's day on Sunday: Mother's day, 03-02
when I get home tomorrow to feed the fish: Feed the fish when I get home, 02-27
to call room 5 tomorrow: Call room 5, 02-27
"""
ASKED = """
every day except bank holidays to clock in: I didn't follow “except bank holidays”. When shall I remind you?
every first and third Monday to bill: I didn't follow “every first and third”. When shall I remind you?
on Monday or Tuesday to ring Jo: That could be Monday 3 March 2031 or Tuesday 4 March 2031. When shall I remind you?
twice a week to run: On which days shall I remind you?
the day before every Friday to buy fish: I can't count back from a repeat. On which days shall I remind you?
"""


@pytest.fixture
def read(talk):
    workspace = talk.pipeline.workspace

    def read_one(text):
        turn = Turn(Command(text=text, sent_at=talk.now), workspace.rights(Role.TRUSTED), workspace.view(Role.TRUSTED))
        proposal = talk.pipeline.actions.propose(Intent.REMINDER_ADD, text, turn)
        if proposal.question:
            return proposal.question.text
        [plan] = proposal.plans
        parts = (
            [f"{one.day:%m-%d}", one.at and f"{one.at:%H:%M}", one.repeat and spell_rule(one.repeat)]
            for one in (plan, *plan.also)
        )
        return ", ".join([plan.task, *(" ".join(filter(None, one)) for one in parts)])

    return read_one


@pytest.mark.parametrize("table", [DAYS, SEVERAL, REPEATS, WITHIN_A_DAY, WORDS_OF_THE_TASK, ASKED], ids=range(6))
def test_every_word_of_time_is_used_or_asked_about(read, table):
    expected = dict(line.split(": ") for line in table.strip().splitlines())
    assert {words: read(f"remind me {words}") for words in expected} == expected


def test_the_words_that_ask_are_no_part_of_the_task(read):
    assert read("set up a weekly reminder for me to swim on Fridays") == "Swim, 02-28 every week on Friday"
    assert (
        read("make a weekly reminder that the bins go out on Mondays") == "The bins go out, 03-03 every week on Monday"
    )
    assert read("I need a 7 am reminder to stretch") == "Stretch, 02-27 07:00"
    assert read("Paint is on sale; remind me to stock up on Saturday") == "Paint is on sale; stock up, 03-01"
    assert read("set a reminder for 30 minutes") == "Reminder, 02-26 15:40"
