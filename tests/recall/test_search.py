"""Free questions of the whole vault."""

import pytest

from notes_connector.core.messages import Role

HOUSE = """The spare key is under the blue pot. The fuse box is in the **cellar**.

I bought a ladder last spring. It hangs on the garage wall.

Rubbish is collected on Tuesdays. The gate code is 4471.
"""


@pytest.fixture(autouse=True)
def house(write):
    write("House.md", HOUSE)


@pytest.mark.parametrize(
    ("question", "line", "text"),
    [
        ("Where is the spare key?", 1, "The spare key is under the blue pot."),
        ("wheres the fuse box", 1, "The fuse box is in the **cellar**."),
        ("What day does the trash go out?", 5, "Rubbish is collected on Tuesdays."),
        ("Where does the ladder hang?", 3, "I bought a ladder last spring. It hangs on the garage wall."),
    ],
)
def test_the_answer_is_the_one_passage(search, question, line, text):
    reply = search(question)
    assert (reply.status, reply.sources[0].line, reply.sources[0].text) == ("answered", line, text)
    assert reply.text.endswith(f"Your House note says: {text.replace('**', '')}")


@pytest.mark.parametrize("question", ["What is the alarm code?", "Where is the car key?", "Where are my skis?"])
def test_a_near_miss_is_unknown_with_the_nearest_passages(search, question):
    reply = search(question)
    assert (reply.status, reply.text) == ("unknown", "Your notes don't say.")
    assert reply.sources


@pytest.mark.parametrize("question", ['" OR NEAR( * ^ -', "?", "the", "鍵はどこ", "key " * 5000, "C++ AND c#", "\x00"])
def test_any_text_may_be_asked(search, question):
    assert search(question).status in ("answered", "unknown")


def test_a_bullet_is_cited_whole_and_as_written(write, search):
    bullet = "2024-05-02: Lent the *tall* stepladder to [[Rui|our neighbour]]. He has it until June."
    write("Log.md", f"# Log\n- Painted the fence\n- {bullet}\n")
    reply = search("Who did I lend the stepladder to?")
    assert (reply.sources[0].text, reply.sources[0].line, reply.sources[0].location) == (bullet, 3, ("Log",))
    assert "2 May 2024" in reply.text


@pytest.mark.parametrize(
    ("question", "status"),
    [("where is the drill", "unknown"), ("where's the bike", "unknown"), ("where are the drill bits", "answered")],
)
def test_a_thing_is_not_where_its_part_is(write, search, question, status):
    write("Garage.md", "- The drill bits are in the red tin\n- Bike pump hangs by the door\n")
    assert search(question).status == status


def test_a_tables_row_is_read_with_the_names_of_its_columns(write, search):
    write("Meters.md", "| Meter | Serial |\n|---|---|\n| Gas | G41 %%old: G07%% |\n| Electric | E99 |\n")
    reply = search("what's the electric meter serial")
    assert (reply.sources[0].line, "Meter: Electric, Serial: E99" in reply.text) == (4, True)
    assert search("what's the serial of the boiler").status == "unknown"
    assert "G07" not in search("what's the gas meter serial").text


def test_the_last_time_is_the_latest_line(write, search):
    write("2023-03-02.md", "- Had the car serviced\n")
    write("2023-09-04.md", "- Had the car serviced, new brakes\n")
    assert "4 September" in search("when was the car last serviced").text


def test_comments_are_never_read_out(write, search):
    write("Safe.md", "The safe is in the study. %% The safe code is 9090. Tell nobody. %% It is heavy.\n")
    assert "9090" not in search("What is the safe code?").text


def test_the_time_asked_of_picks_among_like_lines(write, search):
    places = {"01": "the zoo", "04": "a castle", "07": "the coast", "10": "a vineyard"}
    write("People/Ines.md", "".join(f"- 2023-{month}-09: Ines visited {place}.\n" for month, place in places.items()))
    assert "coast" in search("Where did Ines visit in July 2023?").sources[0].text


def test_the_person_asked_of_picks_among_like_lines(write, search):
    write("People/Ines.md", "- Drives a red Volvo\n")
    write("People/Rui.md", "- Drives a green Fiat\n")
    write("People/Olga.md", "- Grew up in Riga\n")
    assert "Fiat" in search("what car does rui drive").text
    assert search("what car does olga drive").status == "unknown"


def test_another_persons_line_does_not_answer_for_the_speaker(write, search):
    write("People/Rui.md", "- Shoe size is 44\n- Has my drill\n")
    assert search("What is my shoe size?").status == "unknown"
    assert "Rui" in search("Where is my drill?").text
    write("People/Me.md", "- Shoe size is 39\n")
    assert "39" in search("What is my shoe size?").text


def test_the_newer_line_answers(write, search):
    write("Inbox.md", "- The spare key is in the shed\n- The spare key is with Olga\n")
    assert search("Where is the spare key?").text.endswith("with Olga.")


def test_a_value_that_has_changed_is_not_given(write, search):
    lines = ("The gate code is 4411", "They changed the gate code to 9021", "The side gate code is now 1200")
    write("Inbox.md", "".join(f"- {line}\n" for line in (*lines, "I need to get the gate code changed")))
    assert search("What's the gate code?").text.endswith("says: They changed the gate code to 9021.")


def test_a_thing_that_is_gone_is_not_given_alone(write, search):
    write("People/Ola.md", "- Drives a red Polo\n- Traded the Polo for a Golf\n")
    assert search("What car does Ola drive?").text.endswith("says: Drives a red Polo; Traded the Polo for a Golf.")


def test_a_long_diary_is_searched_even_when_its_structure_answers(write, ask):
    lines = [f"- Ines spent day {number} of the week sorting out her many papers." for number in range(25)]
    lines += ["- Ines loves jazz.", "- Ines said that camping makes her feel free and close to her children."]
    write("People/Ines.md", "\n".join(lines))
    reply = ask(person="Ines", topic="like", question="What does Ines like about camping?")
    assert any("camping" in source.text for source in reply.sources)


@pytest.mark.parametrize("model", ["searcher.shared_reranker", "marks.shared_reader"])
def test_search_works_without_a_model(search, monkeypatch, model):
    monkeypatch.setattr(f"notes_connector.recall.search.{model}", lambda: None)
    assert "blue pot" in search("Where is the spare key?").text
    assert search("What is the alarm code?").status == "unknown"


def test_a_question_that_names_only_a_list_reads_it_out(write, search):
    write("Packing List.md", "- [ ] Sun hat\n- [x] Earplugs\n- [ ] Goggles\n")
    assert search("What do I still need to pack?").text == "Packing List has Sun hat and Goggles."


@pytest.mark.parametrize(
    ("words", "known"),
    [
        ("what day is the rubbish collected", True),
        ("how old is ines", True),
        ("what is the capital of peru", False),
        ("what time is it", False),
        ("open the gate", False),
        ("call ines", False),
    ],
)
def test_it_knows_which_requests_are_for_the_notes(write, pipeline, words, known):
    write("People/Ines.md", "- Grew up in Riga\n")
    assert pipeline.recall.knows(words, pipeline.workspace.view(Role.ROOM)) is known


def test_the_models_are_asked_in_the_words_of_the_note(write, search):
    write("Shed.md", "The flashlight hangs on a nail by the door.\n")
    assert search("where is the torch").text.startswith("On a nail by the door.")


def test_the_short_answer_comes_first(search):
    assert search("what's the gate code").text == "4471. Your House note says: The gate code is 4471."


@pytest.mark.parametrize("asked", ["who wrote night ferry", "Who starred in Night Ferry?"])
def test_one_role_does_not_answer_for_another(write, search, asked):
    write("Films/Night Ferry.md", "---\ndirector: Ilse Varga\n---\n")
    assert search(asked).status == "unknown"
    assert search("who directed night ferry").text.startswith("Ilse Varga.")


class TestChats:
    @pytest.fixture(autouse=True)
    def chat(self, write):
        lines = [
            "Ines: Hi Rui! I went to a pottery class yesterday. How is your new dog?",
            "Rui: Wild, Ines! I love her, but she chews everything.",
            "Ines: Oh dear! What breed is she?",
            "Rui: A beagle, I think. What about you?",
            "Ines: No pets for me, thanks.",
        ]
        write("Daily/2023-05-22.md", "".join(f"- {line}\n" for line in lines))

    def test_a_reply_answers_with_the_question_before_it(self, search):
        reply = search("What breed is Rui's dog?")
        assert reply.text.endswith("eagle. On 22 May 2023, Rui said: A beagle, I think. What about you?")
        assert (reply.sources[0].line, reply.sources[0].text) == (4, "Rui: A beagle, I think. What about you?")

    def test_what_one_speaker_did_is_not_told_of_the_other(self, search):
        assert search("When did Ines go to a pottery class?").text.startswith("On 21 May 2023.")
        reply = search("When did Rui go to a pottery class?")
        assert (reply.status, "pottery" in str(reply.sources)) == ("unknown", True)


@pytest.mark.parametrize(
    ("line", "question", "opening"),
    [
        ("The roof was mended last Friday", "When was the roof mended?", "On 19 May 2023."),
        ("The roof was mended last week", "When was the roof mended?", "In the week of 15 May 2023."),
        ("The roof was mended at the weekend", "When was the roof mended?", "On the weekend of 20 May 2023."),
        ("The roof was mended last year", "When was the roof mended?", "In 2022."),
        ("The roof was mended a few weeks ago", "When was the roof mended?", "A few weeks before 24 May 2023."),
        ("The roof was mended in 2019", "When was the roof mended?", "In 2019."),
        ("The roof was mended yesterday (2023-05-24)", "When was the roof mended?", "On 24 May 2023."),
        ("The roof was mended last month (noted 2023-05-24)", "When was the roof mended?", "In April 2023."),
        ("The roof will be mended on Friday", "When will the roof be mended?", "On 26 May 2023."),
        ("The roof was mended", "When was the roof mended?", "Your note for 24 May 2023 says"),
    ],
)
def test_when_is_counted_from_the_day_of_the_line(write, search, line, question, opening):
    write("Daily/2023-05-24.md", f"- {line}\n")
    assert search(question).text.startswith(opening)


class TestPrivacy:
    @pytest.fixture(autouse=True)
    def secrets(self, home, write):
        (home / "config.toml").write_text('private_folders = ["Diary"]\nprivate_headings = ["Secrets"]\n')
        write("Diary/May.md", "The safe code is 1111.\n")
        write("Bank.md", "---\nprivate: true\n---\nThe safe code is 2222.\n")
        write("Study.md", "#private\n\nThe safe code is 3333.\n")
        write("People/Ines.md", "## Likes\n- Jazz\n## Secrets\n### Likes\n- Bagpipes\n- The safe code is 4444\n")

    @pytest.mark.parametrize("role", [Role.OWNER, Role.ROOM, Role.SMS, Role.MEMBER])
    def test_nothing_private_is_in_a_reply(self, ask, search, role):
        assert search("What is the safe code?").status == "answered"
        replies = [
            search("What is the safe code?", role=role),
            ask("briefing", person="Ines", role=role),
            ask(person="Ines", topic="like", role=role),
            ask(person="Ines", location=["Secrets"], role=role),
            ask(file="Bank.md", role=role),
            ask("who", topic="like", item="pipes", role=role),
        ]
        shown = " ".join(f"{reply.text} {reply.sources}" for reply in replies)
        assert [secret for secret in ("1111", "2222", "3333", "4444", "Bagpipes") if secret in shown] == []

    def test_a_member_finds_only_people_and_shared_lists(self, write, search):
        write("Keys.md", "".join(f"- Spare key {number} is on hook {number}\n" for number in range(250)))
        reply = search("Where is the spare key?", role=Role.MEMBER)
        assert {source.file for source in reply.sources} == {"People/Ines.md"}

    def test_a_note_made_private_is_hidden_at_once(self, write, search):
        assert "blue pot" in search("Where is the spare key?", role=Role.ROOM).text
        write("House.md", f"#private\n\n{HOUSE}")
        assert "blue pot" not in search("Where is the spare key?", role=Role.ROOM).model_dump_json()

    def test_a_secret_does_not_outlive_its_privacy_mark(self, pipeline, write):
        view = pipeline.workspace.view(Role.ROOM)
        pipeline.workspace.vault.refresh()
        pipeline.recall.search("What is the safe code?", view)
        write("Bank.md", "The safe is gone.\n")  # and no refresh follows
        assert "2222" not in str(pipeline.recall.search("What is the safe code?", view))

    def test_what_was_told_in_private_is_not_retold(self, apply, ask):
        apply(type="memory", person="Ines", location=["Secrets"], item="Owes 5555")
        assert "5555" in ask("told").text
        assert "5555" not in ask("told", role=Role.ROOM).model_dump_json()


def test_an_open_question_in_a_note_is_no_answer(search, write):
    write("Jobs.md", "- Where is the stopcock?\n- Where is the meter? Under the stairs.\n- Paint for the shed: teal?\n")
    assert search("Where is the stopcock?").status == "unknown"
    assert "stairs" in search("Where is the meter?").text
    assert "teal" in search("What paint for the shed?").text
    assert "stopcock?" in search("What did I ask about the stopcock?").text


@pytest.mark.parametrize(("end", "day"), [("last", "14 March 2026"), ("first", "1 June 2024")])
def test_the_last_and_the_first_time_go_by_the_days_of_like_lines(write, search, end, day):
    for name in ("2025-06-01", "2026-03-14", "2024-06-01"):
        write(f"Days/{name}.md", "- Painted the porch\n")
    write("Days/2026-05-01.md", "- Haven't painted the porch yet\n- Sat on the porch\n")
    assert day in search(f"when did I {end} paint the porch").text
