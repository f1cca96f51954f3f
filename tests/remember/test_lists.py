"""Lists, tasks and the notes of days, from labelled sentences to the bytes of the notes."""

from datetime import datetime

import pytest

from notes_connector.core.messages import Role, Sender

THURSDAY = datetime(2031, 3, 6, 9).astimezone()
SHOPPING = "Shopping List.md"
LIST = "- [ ] Coconut milk\n- [ ] Milk\n- [ ] 2 tins of chopped tomatoes\n- [x] Rice\n- [ ] ~~Jam~~\n- [ ] Pear drops\n"
DAL = "## Ingredients\n- 200 g lentils\n- Figs\n\n## Method\n- Boil\n"


@pytest.fixture
def tell(say_labelled):
    return lambda line, **fields: say_labelled(line, sent_at=THURSDAY, **fields)


@pytest.fixture
def notes(vault):
    return lambda: {path.relative_to(vault).as_posix(): path.read_text() for path in vault.rglob("*.md")}


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ({}, "@add add [i tea] and [i some figs] to my [n grocery list]", {SHOPPING: "- [ ] Tea\n- [ ] Figs\n"}),
        ({}, "@add put [i screws] on the [n hardware list]", {"Hardware List.md": "- [ ] Screws\n"}),
        (
            {},
            "@add @reading [o noor] recommended a book called [i The Weir]",
            {"Reading List.md": "- [ ] The Weir (recommended by Noor)\n"},
        ),
        (
            {},
            "@create make a [n packing list for Oslo]: [i gloves]",
            {"Packing List for Oslo.md": "- [ ] Gloves\n"},
        ),
        ({}, "@create make a note called [n TCP]/IP", {"TCP IP.md": "---\naliases:\n  - TCP/IP\n---\n"}),
        ({}, "@add add [i a pond] to my [n Garden] note", {"Inbox.md": "- add a pond to my Garden note\n"}),
        (
            {"Home/🛒 Groceries.md": "1. Tea\n"},
            "@add @shopping we're out of [i oil]",
            {"Home/🛒 Groceries.md": "1. Tea\n2. Oil\n"},
        ),
        (
            {SHOPPING: "* Tea\n* [x] Oil\n"},
            "@add [n shopping]: [i figs, rice]",
            {SHOPPING: "* Tea\n* [x] Oil\n* Figs\n* Rice\n"},
        ),
        ({SHOPPING: "- [x] Eggs\n"}, "@add add [i egg] to the [n list]", {SHOPPING: "- [ ] Eggs\n"}),
        ({SHOPPING: "- [ ] 6 eggs\n"}, "@add add [i eggs] to the [n list]", {SHOPPING: "- [ ] 6 eggs\n"}),
        ({SHOPPING: "- [ ] ~~Jam~~\n"}, "@add add [i jam] to the [n list]", {SHOPPING: "- [ ] ~~Jam~~\n- [ ] Jam\n"}),
        (
            {SHOPPING: "- [ ] Tea\n## Done\n- [x] Oil\n"},
            "@add add [i figs] to the [n list]",
            {SHOPPING: "- [ ] Tea\n- [ ] Figs\n## Done\n- [x] Oil\n"},
        ),
        (
            {SHOPPING: "## Dairy\n- Butter\n## Fruit\n- Pears\n"},
            "@add add [i cheese] to the [n list]",
            {SHOPPING: "## Dairy\n- Butter\n- Cheese\n## Fruit\n- Pears\n"},
        ),
        (
            {"Lists.md": "# To read\n- Emma\n# Shopping\n- [ ] Tea\n"},
            "@add @reading I want to read [i Kim]",
            {"Lists.md": "# To read\n- Emma\n- Kim\n# Shopping\n- [ ] Tea\n"},
        ),
        (
            {"Books.md": "- Emma was good\n"},
            "@add @reading I want to read [i The Weir]",
            {"Reading List.md": "- [ ] The Weir\n"},
        ),
        (
            {"Stew.md": "## Method\n1. Boil.\n"},
            "@add add to Stew: [i freezes well], too",
            {"Stew.md": "## Method\n1. Boil.\n\n## Notes\n- Freezes well, too\n"},
        ),
        (
            {"Out of Season.md": "Prose.\n"},
            "@add @shopping add to Out of [i Season]: [i it drags]",
            {"Out of Season.md": "Prose.\n\n- It drags\n"},
        ),
        (
            {"Oslo.md": "## Packing\n- [ ] Hat\n## Sights\n"},
            "@add put [i gloves] on the [n Oslo packing list]",
            {"Oslo.md": "## Packing\n- [ ] Hat\n- [ ] Gloves\n## Sights\n"},
        ),
        ({}, "@add log: [i ran 5k]", {"2031-03-06.md": "- Ran 5k\n"}),
        (
            {"Lists/DIY.md": "- [ ] Glue\n", SHOPPING: ""},
            "@add move [i glue] from the [n diy list] to the [n shopping list]",
            {"Lists/DIY.md": "", SHOPPING: "- [ ] Glue\n"},
        ),
        (
            {SHOPPING: "- [ ] Milk\n"},
            "@add swap [old milk] for [i oat milk] on the [n list]",
            {SHOPPING: "- [ ] Oat milk\n"},
        ),
        ({"Zettel.md": "- [ ] Tea\n"}, "@add add [i oil] to the [p Zettel]", {"Zettel.md": "- [ ] Tea\n- [ ] Oil\n"}),
        ({}, "@create make a note called [n Plan] B", {"Plan B.md": ""}),
        ({}, "@task I don't need to [i ring Al]", {"Inbox.md": "- I don't need to ring Al\n"}),
        (
            {"Work.md": "status:: active\n"},
            "@news @mine finished work at six",
            {"2031-03-06.md": "- Finished work at six\n"},
        ),
        (
            {"Fern.md": "last watered:: 2031-01-01\n"},
            "@news @mine watered the fern",
            {"Fern.md": "last watered:: 2031-03-06\n"},
        ),
        ({"F.md": "Letter.\n"}, "@create make a note called [n F#]", {"F sharp.md": "---\naliases:\n  - F#\n---\n"}),
        ({"C sharp.md": ""}, "@create make a note called [n C#]", {"C sharp 2.md": "---\naliases:\n  - C#\n---\n"}),
        ({}, "@add add [i oat milk] [i eggs] to the [n list]", {SHOPPING: "- [ ] Oat milk\n- [ ] Eggs\n"}),
        (
            {},
            "@add add [i figs] to the [n list] // @task and i need to [i ring the vet]",
            {SHOPPING: "- [ ] Figs\n", "Reminders.md": "- [ ] Ring the vet\n"},
        ),
        ({}, "@add @shopping we don't need [i figs]", {"Inbox.md": "- we don't need figs\n"}),
        ({"Journal.md": "Prose.\n"}, "@add add to my [daily journal]: [i rain]", {"Journal.md": "Prose.\n\n- Rain\n"}),
        ({}, "@add add to [w last Friday's] [daily note]: [i it hailed]", {"2031-02-28.md": "- It hailed\n"}),
        ({}, "@add add to [w next month's] [daily note]: [i plant peas]", {"2031-04.md": "- Plant peas\n"}),
        ({}, "@add add to my [daily weekly note]: [i ran twice]", {"2031-W10.md": "- Ran twice\n"}),
        ({}, "@add add to my [daily daily note] for [i 9 June 2030]: [i hot]", {"2030-06-09.md": "- Hot\n"}),
        (
            {},
            "@add add to [w today's] [daily note]: [i rain], // @fact @like and [p Al] loves [i it]",
            {"2031-03-06.md": "- Rain, and Al loves it\n"},
        ),
        (
            {"2031-03-06.md": "## Tasks\n- [ ] Post\n"},
            "@news @mine it hailed",
            {"2031-03-06.md": "## Tasks\n- [ ] Post\n\n## Notes\n- It hailed\n"},
        ),
        (
            {},
            "@task I must [i ask Orla about it], [i pay]",
            {"Reminders.md": "- [ ] Ask Orla about it\n- [ ] Pay\n"},
        ),
        ({}, "@task I need to [i book the sweep]", {"Reminders.md": "- [ ] Book the sweep\n"}),
        ({}, "@task I need to [i pay the rent by Friday]", {"Reminders.md": "- [ ] Pay the rent 📅 2031-03-07\n"}),
        (
            {},
            "@task I need to [i pay the rent] [w tomorrow] and [i ring Al], and [w on Monday] [i post it]",
            {"Reminders.md": "- [ ] Pay the rent 📅 2031-03-07\n- [ ] Ring Al\n- [ ] Post it 📅 2031-03-10\n"},
        ),
        ({}, "@add add [i foil], [i wax, twine] to the [n list]", {SHOPPING: "- [ ] Foil\n- [ ] Wax\n- [ ] Twine\n"}),
        ({}, "@task promised [o Al] I'd [i send the link]", {"Reminders.md": "- [ ] Promised Al I'd send the link\n"}),
        (
            {},
            "@task I must [i ring Al] [w next week]",
            {"Reminders.md": "- [ ] Ring Al next week (2031-03-10 to 2031-03-16)\n"},
        ),
        (
            {"A/Shed.md": "## Cost\n- 40\n"},
            "@task add a task to the [n shed project]: [i felt it]",
            {"A/Shed.md": "## Cost\n- 40\n\n## Tasks\n- [ ] Felt it\n"},
        ),
        (
            {"People/Al.md": "# Likes\n"},
            "@task [i ask [p Al] about it] next time I see him",
            {"People/Al.md": "# Likes\n\n# Next time\n- [ ] Ask Al about it\n"},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_adding(write, tell, notes, before, line, after):
    for file, text in before.items():
        write(file, text)
    tell(line)
    assert notes() == before | after


def test_a_pasted_list_has_an_item_a_line(write, say, notes):
    write(SHOPPING, "- [ ] Tea\n")
    say("add to my shopping list:\n- 2 limes\n* salt and pepper\n\n3. bags, the big ones")
    assert notes() == {SHOPPING: "- [ ] Tea\n- [ ] 2 limes\n- [ ] Salt and pepper\n- [ ] Bags, the big ones\n"}


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        ("@tick got the [i milk]", "[ ] Milk", "[x] Milk"),
        ("@tick got the [i tomatoes]", "[ ] 2 tins", "[x] 2 tins"),
        ("@news @mine bought milk", "[ ] Milk", "[x] Milk"),
        ("@untick untick [i the rice]", "[x] Rice", "[ ] Rice"),
        ("@forget take [i milk] off the [n list]", "- [ ] Milk\n", ""),
        ("@clear clear the [i ticked ones]", "- [x] Rice\n", ""),
        ("@clear empty my [n shopping list]", LIST, ""),
        ("@forget delete the [n shopping list]", "", ""),
        ("@tick tick off [i rice]", "", ""),
        ("@tick tick off [i pears]", "", ""),
        ("@tick tick off [i rice cakes]", "", ""),
        ("@forget take [i tomatoes] off the [n list]", "", ""),
    ],
)
def test_only_the_item_meant_changes_and_undo_restores_it(write, tell, notes, line, old, new):
    write(SHOPPING, LIST)
    tell(line)
    assert notes() == {SHOPPING: LIST.replace(old, new)}
    tell("@undo undo")
    assert notes() == {SHOPPING: LIST}


@pytest.mark.parametrize(
    "line",
    [
        "@tick got [i a puncture]",
        "@news @mine got milk on my shirt",
        "@news @mine didn't buy milk",
        "@news @mine spilled the milk",
        "@tick forgot to get the [i milk]",
        "@tick couldn't get [i milk]",
        "@tick dropped the [i milk]",
        "@news @mine I could have bought milk",
        "@set [i finished] [n the marathon]",
    ],
)
def test_news_that_settles_nothing_goes_to_the_day(write, tell, notes, line):
    write(SHOPPING, LIST)
    write("Reminders.md", "- [ ] Fix the puncture\n- [ ] Train for the marathon\n")
    before = notes()
    tell(line)
    assert notes().keys() - before.keys() == {"2031-03-06.md"}
    assert notes().items() > before.items()


def test_news_ticks_its_task_in_any_note_and_keeps_what_else_it_says(write, tell, notes):
    write("Work/Van.md", "- [ ] Book the sweep\n- [ ] Ring the garage 🔁 every week 📅 2031-03-06\n- [ ] Call Al\n")
    write("People/Al.md", "")
    tell("@news @mine booked the sweep for Tuesday")
    tell("@tick [i called the garage]")
    tell("@news @contact @mine rang [p Al]")
    assert notes()["Work/Van.md"].splitlines() == [
        "- [x] Book the sweep",
        "- [ ] Ring the garage 🔁 every week 📅 2031-03-13",
        "- [x] Ring the garage 🔁 every week 📅 2031-03-06 ✅ 2031-03-06",
        "- [x] Call Al",
    ]
    assert notes()["2031-03-06.md"] == "- Booked the sweep for Tuesday\n"
    assert "Rang" in notes()["People/Al.md"]


def test_it_asks_between_two_items_and_before_clearing_what_is_no_list(write, tell, say, notes):
    write(SHOPPING, "- [ ] Red wine\n- [ ] White wine\n")
    write("Shed.md", "Plans.\n\n- Felt the roof\n")
    assert tell("@tick tick off the [i wine]").choices == ("Red wine", "White wine")
    say("White wine")
    assert tell("@clear clear [n Shed]").choices == ("Yes", "No")
    assert notes() == {SHOPPING: "- [ ] Red wine\n- [x] White wine\n", "Shed.md": "Plans.\n\n- Felt the roof\n"}


def test_a_task_follows_the_plugins_settings(write, tell, notes):
    write(".obsidian/plugins/obsidian-tasks-plugin/data.json", '{"taskFormat": "dataview", "globalFilter": "#task"}')
    tell("@task I need to [i post it] [w tomorrow]")
    tell("@tick tick [i it] off")
    assert notes() == {"Reminders.md": "- [x] #task Post it  [due:: 2031-03-07]  [completion:: 2031-03-06]\n"}


@pytest.mark.parametrize(
    ("line", "verdict", "said", "unsaid"),
    [
        ("@ask_note what's on the [n grocery list]", None, ["Coconut milk", "Pear drops"], ["Rice", "Jam"]),
        ("@ask_note is [i milk] on the [n list]", "yes", [], ["Coconut"]),
        ("@ask_note @shopping do we need [i rice]", "no", ["ticked"], []),
        ("@ask_note is [i tomatoes] on the [n list]", None, ["chopped tomatoes"], []),
        ("@ask_note what have I bought from the [n list]", None, ["Rice"], ["Milk"]),
        ("@ask_note what's on my [n reading list]", None, ["don't have"], ["Milk"]),
        (
            "@ask_tasks what do I need to do",
            None,
            ["3 open", "Pay rent", "Felt it", "Post it"],
            ["Milk", "Scarf", "Dig"],
        ),
        ("@ask_search have I paid the rent yet", "no", ["still open"], []),
        ("@ask_tasks what's due [w today]", None, ["Pay rent"], ["Felt it", "Post it"]),
        ("@ask_tasks what's due [w next week]", None, ["Post it"], ["Pay rent"]),
        ("@ask_tasks what's left on the [n shed]", None, ["Felt it"], ["Dig", "Pay rent"]),
        ("@ask_tasks what have I done on the [n shed]", None, ["Dig"], ["Felt it"]),
    ],
)
def test_asking(write, tell, line, verdict, said, unsaid):
    write(SHOPPING, LIST)
    write("Reminders.md", "- [ ] Pay rent 📅 2031-03-01\n- [ ] Post it [due:: 2031-03-11]\n")
    write("Shed.md", "- [x] Dig\n- [ ] Felt it\n")
    write("People/Al.md", "# Gift Ideas\n- [ ] Scarf\n")
    reply = tell(line)
    assert reply.verdict == verdict
    assert [words for words in (*said, *unsaid) if words in reply.text] == said


def test_private_and_unshared_tasks_stay_out_of_reach(write, tell, notes):
    write("Private/Plans.md", "- [ ] Resign\n")
    write("Shed.md", "- [ ] Felt it\n# Private\n- [ ] Hide the key\n")
    before, member = notes(), Sender(role=Role.MEMBER, name="Kim")
    assert tell("@ask_tasks what do I need to do", sender=Sender(role=Role.SMS)).text.endswith(": Felt it (in Shed).")
    assert "Felt" not in tell("@ask_tasks what do I need to do", sender=member).text
    assert "can't find" in tell("@tick tick off [i resign]", sender=Sender(role=Role.SMS)).text
    assert "can't find" in tell("@tick tick off [i felt it]", sender=member).text
    assert notes() == before


@pytest.mark.parametrize(
    ("line", "after"),
    [
        ("@tick got everything except the [i figs]", "- [x] Tea\n- [ ] Figs\n- [x] Jam\n"),
        ("@tick tick off everything but [i tea] and [i jam]", "- [ ] Tea\n- [x] Figs\n- [ ] Jam\n"),
        ("@tick got everything but the [i kitchen sink]", "- [ ] Tea\n- [ ] Figs\n- [ ] Jam\n"),
        ("@tick got the [i tea] but they had no [i figs]", "- [x] Tea\n- [ ] Figs\n- [ ] Jam\n"),
        ("@clear clear the [n shopping list] apart from [i tea]", "- [ ] Tea\n"),
        ("@forget take everything but the [i jam] off the [n shopping list]", "- [ ] Jam\n"),
        ("@forget @shopping we don't need [i figs]", "- [ ] Tea\n- [ ] Jam\n"),
        ("@add put [i 2] [i pies] on the [n shopping list]", "- [ ] Tea\n- [ ] Figs\n- [ ] Jam\n- [ ] 2 pies\n"),
    ],
)
def test_exceptions_denials_and_numbers_are_heeded(write, tell, notes, line, after):
    write(SHOPPING, "- [ ] Tea\n- [ ] Figs\n- [ ] Jam\n")
    tell(line)
    assert notes()[SHOPPING] == after


@pytest.mark.parametrize(
    ("lines", "changed"),
    [
        (["@add @shopping we used the last of the [i oil]"], {SHOPPING: "- [ ] Tea\n- [ ] Figs\n- [ ] Oil\n"}),
        (["@add @shopping no more [i oil]"], {SHOPPING: "- [ ] Tea\n- [ ] Figs\n- [ ] Oil\n"}),
        (["@forget @shopping scrap the [i tea], we've got loads"], {SHOPPING: "- [ ] Figs\n"}),
        (["@add @shopping get [i oil] instead of [old tea]"], {SHOPPING: "- [ ] Figs\n- [ ] Oil\n"}),
        (["@tick got [i everything] except [old figs], they were sold out"], {SHOPPING: "- [x] Tea\n- [ ] Figs\n"}),
        (
            ["@task I need to [i ring Al]", "@fix_item make that [i Monday]"],
            {"Reminders.md": "- [ ] Ring Al 📅 2031-03-10\n"},
        ),
        (["@loose mowed the grass"], {"Todo.md": "> [!todo]\n> - [x] Sweep\n> - [x] Mow grass\n"}),
        (["@create new note called [n Plans] for [p Al]"], {"Plans for Al.md": ""}),
        (
            ["@add add to [w today's] [daily note]: [i tired] // @fact @like [p Al] loves [i it]"],
            {"2031-03-06.md": "- Tired Al loves it\n"},
        ),
        (["@tick packed [i everything]"], {"Packing List.md": "- [x] Socks\n"}),
        (["@more add [i oil]"], {SHOPPING: "- [ ] Tea\n- [ ] Figs\n- [ ] Oil\n"}),
        (
            ["@ask_note what's on my [n packing list]", "@more add [i a hat]"],
            {"Packing List.md": "- [ ] Socks\n- [ ] Hat\n"},
        ),
        (
            ["@add add [i beans] to the [n list]", "@fix_item make that [i 4 tins]", "@fix_item make it [i 2]"],
            {SHOPPING: "- [ ] Tea\n- [ ] Figs\n- [ ] 2 tins of beans\n"},
        ),
        (
            ["@add add the [heading ingredients] for [i dal] to the [n shopping list]"],
            {SHOPPING: "- [ ] Tea\n- [ ] Figs\n- [ ] 200 g lentils\n"},
        ),
        (["@add add [i sweep] to my [n to do list]"], {"Todo.md": "> [!todo]\n> - [ ] Sweep\n> - [ ] Mow grass\n"}),
        (
            ["@event_move move mow grass to Friday"],
            {"Todo.md": "> [!todo]\n> - [x] Sweep\n> - [ ] Mow grass 📅 2031-03-07\n"},
        ),
        (
            ["@task I need to [i ring Al]", "@event_move move that to the 9th", "@reminder_move push it to Monday"],
            {"Reminders.md": "- [ ] Ring Al 📅 2031-03-10\n"},
        ),
        (
            ["@task add a task to [n Dal]: [i shop the day after] [w Friday]"],
            {"Dal.md": f"{DAL}\n## Tasks\n- [ ] Shop the day after Friday\n"},
        ),
        (
            ["@task I need to [i bill Al a week before the end of] [w every month]"],
            {"Reminders.md": "- [ ] Bill Al 🔁 every month on the 8th last 📅 2031-03-24\n"},
        ),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_what_is_said_in_passing(write, tell, notes, lines, changed):
    write(SHOPPING, "- [ ] Tea\n- [ ] Figs\n")
    write("Packing List.md", "- [ ] Socks\n")
    write("Todo.md", "> [!todo]\n> - [x] Sweep\n> - [ ] Mow grass\n")
    write("Dal.md", DAL)
    before = notes()
    for line in lines:
        tell(line)
    assert notes() == before | changed


@pytest.mark.parametrize(
    ("line", "after"),
    [
        ("@tick tick off [i figs] and add [i eggs]", "- [ ] 6 limes\n- [x] Figs\n- [ ] Eggs\n"),
        ("@forget get rid of the [i figs] and put [i limes] on", "- [ ] 6 limes\n"),
        ("@add swap [i figs] for [old dates]", "- [ ] 6 limes\n- [ ] Dates\n"),
        ("@set change the [n figs] to [i dried figs] on the list", "- [ ] 6 limes\n- [ ] Dried figs\n"),
        ("@fix_item make it [i 12 limes] instead of [old 6]", "- [ ] Figs\n- [ ] 12 limes\n"),
        ("@add add [i tea] to the [n list] and [i socks] to the [n packing list]", "{}- [ ] Tea\n"),
        ("@add add [i tea] [i bacon ham] to the [n list]", "{}- [ ] Tea\n- [ ] Bacon\n- [ ] Ham\n"),
        ("@add add [i tea] [i lamb mince] to the [n list]", "{}- [ ] Tea\n- [ ] Lamb mince\n"),
        ("@add for the [n list], [i tea], [i jam], two leeks", "{}- [ ] Tea\n- [ ] Jam\n- [ ] Two leeks\n"),
        ("@add @shopping we're out of time on [i the bid]", "{}"),
        ("@loose Al wants to swap figs for dates", "{}"),
        ("@loose change the figs to Friday", "{}"),
    ],
)
def test_swaps_and_several_steps_in_one_breath(write, tell, notes, line, after):
    write(SHOPPING, before := "- [ ] 6 limes\n- [ ] Figs\n")
    tell(line)
    assert notes()[SHOPPING] == after.format(before)


TASKS = "## Home\n- [ ] Fix the dripping tap\n- [ ] Call Al's mum\n## Work\n- [ ] Book flights to Oslo\n"


@pytest.mark.parametrize(
    ("line", "ticked"),
    [
        ("@loose the tap's fixed", ["Fix the dripping tap"]),
        ("@news flights are booked", ["Book flights to Oslo"]),
        ("@news @mine booked the flights to Rome", []),
        ("@loose the tap is nearly fixed", []),
        ("@loose the tap isn't fixed", []),
        ("@loose the flights are cancelled", []),
        ("@news @mine called mum", []),
    ],
)
def test_a_task_is_done_in_fewer_words_or_in_the_passive(write, tell, notes, line, ticked):
    write("Todo.md", TASKS)
    tell(line)
    assert [row[6:] for row in notes()["Todo.md"].splitlines() if "[x]" in row] == ticked


def test_tasks_are_asked_about_in_the_passive_and_by_their_heading(write, tell):
    write("Todo.md", TASKS)
    assert tell("@ask_search has the tap been fixed").verdict == "no"
    assert tell("@ask_tasks what work [n tasks] do I have").text.startswith("You have 1 open task: Book flights")


@pytest.mark.parametrize(
    ("line", "added"),
    [
        ("@add add to the [daily log] [i in my ideas note dug a pond]", "Dug a pond"),
        ("@add add this to [n ideas https://example.org/a?b=c]", "https://example.org/a?b=c"),
        ("@add add [i a pond to log] in [n Ideas]", "A pond"),
        ("@loose idea: a bird camera", "A bird camera"),
    ],
)
def test_a_note_is_addressed_in_passing(write, tell, notes, line, added):
    write("Ideas.md", "## Log\n- Kite\n")
    tell(line)
    assert notes() == {"Ideas.md": f"## Log\n- Kite\n- {added}\n"}


@pytest.mark.parametrize(
    ("line", "after"),
    [
        (
            "@tick got [i everything] from [i Aldi]",
            "## Aldi\n- [x] Tea\n- [x] Figs\n## Chemist\n- [ ] Soap\n- [x] Gum\n",
        ),
        (
            "@tick tick off the [i last two] on the [n list]",
            "## Aldi\n- [ ] Tea\n- [x] Figs\n## Chemist\n- [x] Soap\n- [x] Gum\n",
        ),
        ("@forget remove the [i ticked items]", "## Aldi\n- [ ] Tea\n- [ ] Figs\n## Chemist\n- [ ] Soap\n"),
        (
            "@ask_note actually I didn't get the [i gum]",
            "## Aldi\n- [ ] Tea\n- [ ] Figs\n## Chemist\n- [ ] Soap\n- [ ] Gum\n",
        ),
        ("@add re-add [i gum]", "## Aldi\n- [ ] Tea\n- [ ] Figs\n## Chemist\n- [ ] Soap\n- [ ] Gum\n"),
        ("@ask_note why is it I didn't get the [i gum]?", "{}"),
        ("@add @shopping don't let me buy more [i gum]", "{}"),
        ("@add put [i soap size] 4 on the [n list]", "{}- [ ] Soap size 4\n"),
    ],
)
def test_a_part_of_a_list_is_meant(write, tell, notes, line, after):
    write(SHOPPING, before := "## Aldi\n- [ ] Tea\n- [ ] Figs\n## Chemist\n- [ ] Soap\n- [x] Gum\n")
    tell(line)
    assert notes()[SHOPPING] == after.format(before)


def test_a_checklist_is_reset_and_not_emptied(write, tell, notes):
    write("Packing List.md", "- [x] Tent\n- [ ] Stove\n")
    assert tell("@ask_note what haven't I packed").text == "Packing List has Stove."
    tell("@clear reset the [n packing list]")
    assert notes() == {"Packing List.md": "- [ ] Tent\n- [ ] Stove\n"}


@pytest.mark.parametrize(
    ("when", "due"),
    [
        ("this time tomorrow", "⏰ 09:00 📅 2031-03-07"),
        ("tommorow @ 5", "⏰ 17:00 📅 2031-03-07"),
        ("tonite at 8ish", "⏰ 20:00 📅 2031-03-06"),
        ("at the start of the month", "📅 2031-04-01"),
        ("on the 2nd of the month", "📅 2031-04-02"),
        ("on the last day of next quarter", "📅 2031-06-30"),
        ("the weekend before Christmas", "📅 2031-12-20"),
        ("four weeks before the end of the month", "📅 2031-04-02"),
        ("on Thanksgiving", "📅 2031-11-27"),
        ("on weeknights", "⏰ 20:00 🔁 every weekday 📅 2031-03-06"),
    ],
)
def test_a_reminder_uses_every_word_of_its_time(tell, notes, when, due):
    tell(f"@reminder_add remind me {when} to ring Al")
    assert notes() == {"Reminders.md": f"- [ ] Ring Al {due}\n"}


@pytest.mark.parametrize(
    ("line", "due"),
    [
        ("@reminder_move push the tax form back a week", "⏰ 10:00 📅 2031-03-27"),
        ("@event_move delay the tax form by two days", "⏰ 10:00 📅 2031-03-22"),
        ("@reminder_move bring the tax form forward an hour", "⏰ 09:00 📅 2031-03-20"),
        ("@reminder_move bring the tax form forward three weeks", "⏰ 10:00 📅 2031-03-20"),
        ("@reminder_move snooze the tax form for a week", "⏰ 10:00 📅 2031-03-13"),
        ("@reminder_move push the tax form to a week on Friday", "⏰ 10:00 📅 2031-03-14"),
        ("@reminder_move push the tax form back to in two days", "⏰ 10:00 📅 2031-03-08"),
    ],
)
def test_a_task_is_put_off_from_its_own_day(write, tell, notes, line, due):
    write("Todo.md", "- [ ] Send tax form ⏰ 10:00 📅 2031-03-20\n")
    tell(line)
    assert notes() == {"Todo.md": f"- [ ] Send tax form {due}\n"}


@pytest.mark.parametrize("keys", ["phone:\n  home: 555 0101\n  work: '{}'\n", "phone: 555 0101\nwork_phone: '{}'\n"])
def test_one_of_several_numbers_is_replaced(write, tell, notes, keys):
    write("People/Al.md", f"---\n{keys.format('555 0102')}---\n")
    tell("@fact @phone [p Al]'s work number is [i 555 0177]")
    assert notes() == {"People/Al.md": f"---\n{keys.format('555 0177')}---\n"}


@pytest.mark.parametrize(
    "text", ["leeks\nbrown bread\nadd those to my shopping list", "shopping\nleeks\nbrown bread\nthanks"]
)
def test_only_the_things_of_a_pasted_message_are_items(say, notes, text):
    say(text)
    assert notes() == {SHOPPING: "- [ ] Leeks\n- [ ] Brown bread\n"}


@pytest.mark.parametrize("line", ["@agenda what's on for tomorrow", "@ask_day what do I have [w on 7 March 2031]"])
def test_a_coming_day_is_read_with_its_tasks(write, tell, line):
    write("Todo.md", "- [ ] Pay the rent [due:: 2031-03-07]\n- [ ] Pay Al [due:: 2031-03-08]\n")
    assert [source.line for source in tell(line).sources] == [1]


def test_a_day_may_be_named_by_its_week_and_a_quarter_by_its_number(write, tell, notes):
    write(".obsidian/daily-notes.json", '{"format": "GGGG/[Week] WW/dddd"}')
    write("2030/Week 28/Wednesday.md", "- Picked up the puppy\n")
    assert "10 July 2030" in tell("@ask_search when did we pick up the puppy").text
    tell("@add add to the [n Q3 2031] note: [i paid Jo]")
    assert notes()["2031-Q3.md"] == "- Paid Jo\n"


def test_a_lane_of_a_board_is_named_alone(write, tell, notes):
    write(
        "Board.md",
        (board := "---\nkanban-plugin: basic\n---\n## Backlog\n{}## In Progress\n{}").format(
            "- [ ] Dig\n", "- [ ] Sow\n"
        ),
    )
    tell("@add add [i weed] to the [n backlog]")
    tell("@set move [i dig] to [i in progress]", conversation="another")
    assert notes() == {"Board.md": board.format("- [ ] Weed\n", "- [ ] Sow\n- [ ] Dig\n")}


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("@set change my [property rating] for [n Alien] from [i 7] to [i 9]", {"Films/Alien.md": "rating:: 9\n"}),
        ("@fact @age alien is an [i eight]", {"Films/Alien.md": "rating:: 8\n"}),
        ("@fact the alien has a new poster", {"Inbox.md": "- the alien has a new poster\n"}),
        ("@task @reading I need to [i read the meter]", {"Reminders.md": "- [ ] Read the meter\n"}),
    ],
)
def test_words_go_to_the_note_that_they_are_for(write, tell, notes, line, changed):
    write("Films/Alien.md", "rating:: 7\n")
    tell(line)
    assert notes() == {"Films/Alien.md": "rating:: 7\n"} | changed


def test_all_of_a_makers_works_and_their_cost_are_given(write, tell):
    write("Films/Cleo.md", "director:: [[Varda]]\nprice:: 4\n")
    write("Films/Daguerre.md", "director:: [[Varda]]\nprice:: 5\n")
    assert tell("@ask_search what has [n Varda] [property directed]").text == "2 notes fit: Cleo and Daguerre."
    assert "is 9," in tell("@ask_records how much have I spent on [c films]").text


def test_a_reminder_of_an_alarm_is_still_a_reminder(tell, notes):
    tell("@other remind me for every Monday at 9 pm to set the alarm")
    assert notes() == {"Reminders.md": "- [ ] Set the alarm ⏰ 21:00 🔁 every week on Monday 📅 2031-03-10\n"}


def test_a_task_is_asked_about_by_its_day_or_its_list(write, tell):
    write("Todo.md", "- [ ] Pay the rent 📅 2031-04-01\n- [ ] Pay Al\n")
    write("Costco.md", "- [ ] Rolls\n")
    assert tell("@ask_tasks when is [i the rent] due").text == "Pay the rent (in Todo and due Tuesday 1 April 2031)."
    assert tell("@ask_note what's on my [n to do list]").text.startswith("You have 2 open tasks")


def test_a_list_is_not_emptied_for_words_that_may_mean_a_part_of_it(write, tell, notes):
    write(SHOPPING, LIST)
    assert tell("@clear remove the last item from the [n shopping list]").choices == ("Yes", "No")
    assert tell("@clear did you clear my [n shopping list]", conversation="another").choices == ("Yes", "No")
    for number, line in enumerate(["remove a [n list]", "delete all [n lists]", "remove this from the [n list]"]):
        tell(f"@clear {line}", conversation=str(number))
    assert notes() == {SHOPPING: LIST}


def test_this_is_the_item_just_added_and_a_list_of_something_is_another_list(write, tell, notes):
    write(SHOPPING, LIST)
    tell("@add add [i figs] to the [n list]")
    tell("@clear remove this from the [n list]")
    tell("@add add [i Gloria] to my [n list] of clients")
    assert notes() == {SHOPPING: LIST, "List of Clients.md": "- [ ] Gloria\n"}


def test_what_is_still_on_the_list_was_not_bought(write, tell):
    write(SHOPPING, LIST)
    assert tell("@ask_note @shopping did I get the [i milk]").verdict == "no"
    assert tell("@ask_note @shopping how many [i pear drops] do we need").verdict is None


def test_a_board_takes_cards_in_its_own_lanes(write, tell, notes):
    board = "---\nkanban-plugin: basic\n---\n## Ideas\n- [ ] {}\n## Doing\n- [ ] Sand\n"
    write("House.md", board.format("Paint"))
    tell("@add add [i wax] to [n House]")
    tell("@add move [i paint] to [heading Doing]", conversation="another")
    assert notes() == {"House.md": board.format("Wax") + "- [ ] Paint\n"}


def test_a_follow_up_to_nothing_is_not_followed_up_in_its_turn(tell, notes):
    tell("@more and [i figs]")
    assert "wrong" not in tell("@more and [i dates]").text
    assert notes() == {"Inbox.md": "- figs\n- dates\n"}


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("@ask_records which [c books] have I [i read]", ": Kim."),
        ("@ask_note @reading what have I read", ": Kim."),
        ("@ask_note @reading what do I want to read", "has Emma."),
        ("@ask_note @watching what do I want to see in Oslo", "has The fjord."),
    ],
)
def test_a_list_is_read_out_only_for_what_it_holds(write, tell, line, ending):
    write("Reading List.md", "- [ ] Emma\n- [x] Kim\n")
    write("Watchlist.md", "- [ ] Heat\n")
    write("Oslo.md", "## To see\n- The fjord\n")
    assert tell(line).text.endswith(ending)


@pytest.mark.parametrize(("line", "left"), [("mark the fern reminder as done", 1), ("cancel the fern reminder", 0)])
def test_a_repeating_reminder_goes_on_if_it_is_done_and_not_if_it_is_cancelled(write, tell, notes, line, left):
    write("Jobs.md", "- [ ] Water the fern 🔁 every week 📅 2031-03-06\n")
    tell(f"@reminder_cancel {line}")
    assert notes()["Jobs.md"].count("- [ ] Water the fern 🔁 every week 📅 2031-03-13") == left
    assert notes()["Jobs.md"].count("[x]") == 1
