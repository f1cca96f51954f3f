"""What each kind of clause leaves in the notes, given its parse."""

from datetime import date, timedelta

import pytest

TODAY = date.today()
YESTERDAY = TODAY - timedelta(1)


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("@fact @like [p Greta] has a soft spot for [i plums]", ["Greta: Likes > Food: Plums"]),
        ("@fact @dislike [p Greta] isn't keen on [i techno]", ["Greta: Dislikes > Music: Techno"]),
        (
            "@fact @like [h I think] [p Greta] likes [i rum] [q but only dark]",
            ["Greta: Likes > Food: Rum, but only dark (I think)"],
        ),
        (
            "@fact @like [p Greta] likes [i pears] // @fact @dislike but not [i apples]",
            ["Greta: Likes > Food: Pears", "Greta: Dislikes > Food: Apples"],
        ),
        ("@fact @like [lead um so] [p Greta] likes [x tea, no,] [i cider] [lead lol]", ["Greta: Likes > Food: Cider"]),
        ("@fact [p Bartek] is [x mending the gate, no,] the fence", ["Bartek: Important Details: Mending the fence"]),
        (
            "@fact @like [p Greta] likes [x figs, I mean] [p Zelda] does",
            [f"{who}: Important Details: Greta likes figs, I mean Zelda does" for who in ("Greta", "Zelda")],
        ),
        (
            "@fact @dislike [p Greta] likes [i figs], [p Zelda] doesn't",
            [f"{who}: Important Details: Greta likes figs, Zelda doesn't" for who in ("Greta", "Zelda")],
        ),
        (
            "@fact @like [p Greta] likes [i figs] // @fact @dislike but [p Zelda] doesn't",
            ["Greta: Likes > Food: Figs", "Zelda: Important Details: Greta likes figs, Zelda doesn't"],
        ),
        ("@fact [lead er] [p Greta] is a nurse in the ER", ["Greta: Important Details: Is a nurse in the ER"]),
        ("@fact [p Greta] knits with um 8 [lead mm] needles", ["Greta: Important Details: Knits with 8 mm needles"]),
        ("@fact @relation my [i aunt]'s name is [p Ros]", ["Ros: Relationship: My aunt"]),
        (
            "@fact @dislike [p Greta] doesn't like [i queues] but she never says anything",
            ["Greta: Dislikes: Doesn't like queues but she never says anything"],
        ),
        (
            "@fact @like [p Greta] likes [i chess] // @fact but [p she] is bad at it",
            ["Greta: Likes: Likes chess but she is bad at it"],
        ),
        (
            "@fact @possible [p Bartek] plans to retire // @fact and buy a boat",
            [f"Bartek: Important Details: Plans to retire and buy a boat ({TODAY})"],
        ),
        (
            "@fact @like [p Greta] likes [i plums cherries] and [i fish and chips and cider]",
            [f"Greta: Likes > Food: {thing}" for thing in ("Plums", "Cherries", "Fish and chips", "Cider")],
        ),
        (
            "@fact @like @starts [p Greta] [h used to] hate [i plums] but now she loves them",
            ["Greta: Likes > Food: Plums"],
        ),
        ("@fact @job [p zebs] [r mum] is [i a vet]", ["Zeb: Important Details: Mum is a vet"]),
        ("@fact @wish get [p Greta] [i a kite]", ["Greta: Gift Ideas: Kite"]),
        ("@fact @allergy [p Bartek]'s allergic to [i wasps]", ["Bartek: Important Details: Allergic to wasps"]),
        ("@fact [keep remember that] [p Bartek]'s van is green", ["Bartek: Important Details: Van is green"]),
        (
            "@fact don't lend [p Bartek] books, he loses them",
            ["Bartek: Important Details: Don't lend Bartek books, he loses them"],
        ),
        ("@news [p Bartek] ate a curry", [f"Bartek: Important Details: Ate a curry ({TODAY})"]),
        ("@news [p Bartek] fell over [w yesterday]", [f"Bartek: Important Details: Fell over yesterday ({YESTERDAY})"]),
        ("@news [p Bartek] is away [w next month]", [f"Bartek: Important Details: Away next month (noted {TODAY})"]),
        (
            "@news @contact @mine rang [p Bartek] [w yesterday]",
            [f"Bartek: Memorable Conversations: {YESTERDAY}: Rang Bartek"],
        ),
        (
            "@news @gave I gave [p Bartek] [i a kite] for Easter",
            [f"Bartek: Gifts: I gave Bartek a kite for Easter ({TODAY})"],
        ),
        ("@news @lent [p Bartek] owes me [i 40]", [f"Bartek: Money and loans: Owes me 40 ({TODAY})"]),
        ("@fact @like [p Greta]'s [r uncle] likes [i reggae]", ["Greta: Important Details: Uncle likes reggae"]),
        (
            "@fact @like [p Greta] loves [i steak] // @fact @job and [p her] [r uncle] is [i a vet]",
            ["Greta: Likes > Food: Steak", "Greta: Important Details: Her uncle is a vet"],
        ),
        (
            "@fact @job [p Greta]'s [r uncle] is [i a vet] // @fact @like and loves [i steak]",
            ["Greta: Important Details: Uncle is a vet and loves steak"],
        ),
        ("@fact @like [p Perpetua]'s [r husband] likes [i plums]", ["Bartek: Likes > Food: Plums"]),
        ("@fact @diet [p I]'m [i vegetarian]", ["Me: Important Details: Vegetarian"]),
        ("@fact [p my niece] can juggle", ["Me: Important Details: My niece can juggle"]),
        ("@news @mine woke at six, // @news @mine went for a swim", [f"{TODAY}: : Woke at six, went for a swim"]),
        ("@fact @relation my [i dentist] is [p Dr Okoro]", ["Dr Okoro: Relationship: My dentist"]),
        ("@fact [p Garden] needs rain", ["Inbox: : Garden needs rain"]),
        ("@fact @like [p Pothos] likes [i shade]", ["Inbox: : Pothos likes shade"]),
        ("@fact @like [p moss.org] likes [i cookies]", ["Inbox: : moss.org likes cookies"]),
        ("@fact @address [p Greta]'s address is [i wrong]", ["Greta: Important Details: Address is wrong"]),
        (
            "@fact @phone [p Greta]'s passport number is [i 5550199]",
            ["Greta: Important Details: Passport number is 5550199"],
        ),
        (
            "@fact @health [keep remember] [private privately] [keep that] [p Greta] has [i gout]",
            ["Greta: Private: Has gout"],
        ),
        ("@fact @health [p Zed] has [i gout], [private keep this between us]", ["Inbox: Private: Zed has gout"]),
    ],
)
def test_a_clause_is_filed(household, say_labelled, line, changes):
    say_labelled(line)
    assert household() == [f"+ {change}" for change in changes]


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("@fact @dislike [p Bartek] is upset about [i the price of trains]", "upset about the price of trains"),
        ("@fact @wish [p Bartek] had [i a lentil stew] for dinner", "had a lentil stew for dinner"),
        ("@fact @dislike [p Bartek] thinks [i baklava] is delicious", "thinks baklava is delicious"),
        ("@fact @dislike [p Bartek] doesn't hate [i okra]", "doesn't hate okra"),
        ("@fact @like [p Bartek] doesn't like [i okra]", "doesn't like okra"),
        ("@fact @like [p Bartek] likes [i jazz] but I don't believe him", "but I don't believe him"),
        ("@fact @dislike [p Bartek] is allergic to [i kiwi]", "allergic to kiwi"),
        ("@fact [lead on Tuesdays] [p Bartek] swims", "on Tuesdays"),
        ("@fact [p Bartek] [x sold his boat and] bought a van", "sold his boat and bought a van"),
        ("@fact @like [p Bartek] likes [i ska] and [p whittling]", "whittling"),
        ("@add add [i rice] to the [n shopping list] before Friday's party", "before Friday's party"),
    ],
)
def test_a_wrong_parse_costs_no_word(household, say_labelled, line, kept):
    say_labelled(line)
    assert kept.lower() in " ".join(household()).lower()


@pytest.mark.parametrize(
    ("line", "side"),
    [
        ("@fact @like [p Bartek] doesn't like [i okra]", "Likes"),
        ("@fact @like [p Bartek] hates [i okra]", "Likes"),
        ("@fact @dislike [p Bartek] loves [i okra]", "Dislikes"),
        ("@fact @dislike [p Bartek] doesn't hate [i okra]", "Dislikes"),
        ("@fact @dislike [p Bartek] is allergic to [i kiwi]", "Dislikes"),
    ],
)
def test_a_verb_that_says_otherwise_keeps_a_clause_off_that_side(household, say_labelled, line, side):
    say_labelled(line)
    (change,) = household()
    assert f": {side}" not in change


def test_a_given_name_of_two_words_and_a_surname_stay_in_the_name(household, say_labelled, write, vault):
    write("People/Anna Lena Vogt.md", "# Likes\n")
    say_labelled("@fact @like [p Anna] Lena loves [i quince]")
    assert "Quince" in (vault / "People/Anna Lena Vogt.md").read_text()
    reply = say_labelled("@fact [p Bartek] Wrona plays the tuba")
    assert reply.choices == ("Bartek", "New: Bartek Wrona")


def test_a_first_name_fits_its_own_note_and_a_namesake(household, say_labelled, write):
    write("People/Bartek Wrona.md", "# Likes\n")
    assert say_labelled("@fact @like [p Bartek] likes [i plums]").choices == ("Bartek", "Bartek Wrona")
    assert household() == ["+ Inbox: : Bartek likes plums"]


@pytest.mark.parametrize("words", ["'s other number is", "'s number is also", "'s landline is"])
def test_a_second_number_joins_the_first(household, say_labelled, vault, words):
    say_labelled(f"@fact @phone [p Greta]{words} [i 555-0177]")
    note = (vault / "People/Greta.md").read_text()
    assert "555-0100" in note
    assert "555-0177" in note


def test_figures_follow_the_order_that_the_note_proves(say_labelled, write):
    note = write("People/Ines.md", "---\nbirthday: 12/25/1990\n---\n")
    say_labelled("@fact @birthday [p Ines]'s birthday is [i the third of April]")
    assert "04/03/1990" in note.read_text()


def test_the_order_of_figures_is_asked_for_once(say_labelled, say, write):
    ines, ola = (write(f"People/{name}.md", "# Likes\n") for name in ("Ines", "Ola"))
    assert say_labelled("@fact @birthday [p Ines]'s birthday is [i 03/04/1990]").choices == ("3 April", "4 March")
    say("4 March")
    say_labelled("@fact @birthday [p Ola]'s birthday is [i 05/06/1991]")
    assert "1990-03-04" in ines.read_text()
    assert "1991-05-06" in ola.read_text()


def test_a_config_of_the_first_release_means_day_first(home, write, request):
    (home / "config.toml").write_text("version = 1\n")
    note = write("People/Ines.md", "# Likes\n")
    request.getfixturevalue("say_labelled")("@fact @birthday [p Ines]'s birthday is [i 03/04/1990]")
    assert "1990-04-03" in note.read_text()
