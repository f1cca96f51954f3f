"""Against a stand-in that follows Open-Meteo's API description. It is Wednesday 26 February 2031, at ten past three."""

import json
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest
from werkzeug import Response

from notes_connector.core.errors import NotesError
from pi.doctor.actions_check import check
from tests.actions.servers import free_port
from tests.actions.test_action_setup import set_up
from tests.actions.web_stand_in import serving

TOWNS = [
    {"name": "Leeds", "latitude": 53.79648, "longitude": -1.54785, "admin1": "England", "country_code": "GB"},
    {"name": "Leeds", "latitude": 33.54816, "longitude": -86.54443, "admin1": "Alabama", "country_code": "US"},
]


def hour(at):
    """Dry today, wet tomorrow afternoon, snow on Saturday, and nothing known of the last day."""
    wet, snow = at.day == 27 and 14 <= at.hour < 18, (at.month, at.day) == (3, 1)
    known = {
        "temperature_2m": -2.4 if snow else 5 + at.hour / 4,
        "precipitation_probability": 80 if wet or snow else 5,
        "weather_code": 63 if wet else 73 if snow else 3,
        "wind_speed_10m": 16.1,
        "relative_humidity_2m": 70,
    }
    return dict.fromkeys(known) if at.day == 13 else known


def forecast(query):
    hours = [datetime(2031, 2, 26) + timedelta(hours=n) for n in range(24 * int(query["forecast_days"]))]
    days = [f"{at:%F}" for at in hours[::24]]
    hourly = {name: [hour(at)[name] for at in hours] for name in query["hourly"].split(",")}
    return {
        "hourly": {"time": [f"{at:%FT%H:%M}" for at in hours], **hourly},
        "daily": {
            "time": days,
            "sunrise": [f"{day}T06:58" for day in days],
            "sunset": [f"{day}T17:39" for day in days],
        },
    }


@pytest.fixture
def service(talk):
    state = SimpleNamespace(asked=[], answer=None)

    def answer(request):
        state.asked.append(request.args.to_dict())
        found = {"results": TOWNS} if request.args.get("name") == "Leeds" else {"generationtime_ms": 0.5}
        return state.answer or Response(json.dumps(found if request.path == "/search" else forecast(request.args)))

    with serving(answer) as url:
        talk.configure(weather={"forecast_url": f"{url}/forecast", "search_url": f"{url}/search"})
        yield state


@pytest.fixture
def leeds(talk, service):
    talk.configure(weather__place="Leeds", weather__latitude=53.79648, weather__longitude=-1.54785)
    return service


def test_it_is_off_until_there_is_a_place(talk, service):
    reply = talk("Will it rain tomorrow?")
    assert (reply.status, "inmynotes setup" in reply.text, service.asked) == ("unknown", True, [])


def test_rain_is_answered_and_only_coordinates_are_sent(talk, leeds, vault):
    before = sorted(vault.rglob("*"))
    reply = talk("Will it rain tomorrow?")
    assert reply.text == (
        "Rain is likely tomorrow, from about 2 pm. "
        "Tomorrow in Leeds: overcast, with rain at times, 5 to 11°C, 80% chance of rain."
    )
    assert (reply.status, reply.verdict) == ("answered", "yes")
    assert talk("do I need an umbrella tomorrow morning in Leeds").verdict == "no"
    assert leeds.asked[0] == leeds.asked[1]
    assert (leeds.asked[0]["latitude"], leeds.asked[0]["longitude"], sorted(vault.rglob("*"))) == (
        "53.80",
        "-1.55",
        before,
    )


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("what's the weather like", "It is 9°C now. Today in Leeds: overcast, 9 to 11°C."),
        ("what's the temperature in fahrenheit", "It is 48°F now."),
        ("is it going to snow this week", "Snow is likely on Saturday 1 March.\n"),
        (
            "will it rain on Saturday",
            "No rain is expected. On Saturday 1 March in Leeds: snow, -2°C, 80% chance of snow.",
        ),
        ("what's the forecast for the weekend", "\nOn Sunday 2 March: overcast, 5 to 11°C."),
        ("how windy will it be on Friday", "wind up to 16 km/h"),
        ("what time is sunset tomorrow", "The sun sets in Leeds at 5:39 pm tomorrow."),
    ],
)
def test_other_questions(talk, leeds, question, answer):
    assert answer in talk(question).text


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("what's the weather in paris tomorrow", "only for Leeds, not for paris"),
        ("what will the weather be on 13 March", "isn't in it"),
        ("what was the weather like yesterday", "only the forecast"),
    ],
)
def test_what_the_forecast_does_not_cover_is_unknown(talk, leeds, question, reason):
    reply = talk(question)
    assert (reply.status, reason in reply.text) == ("unknown", True)


@pytest.mark.parametrize(
    "answer", [None, Response("<html>"), Response("[]"), Response('{"error": true}', 400), Response("", 429)]
)
def test_without_the_service_it_says_so_and_does_not_retry(talk, leeds, answer):
    leeds.answer = answer
    if answer is None:
        talk.configure(weather__forecast_url=f"http://127.0.0.1:{free_port()}/")
    reply = talk("will it rain tomorrow")
    assert (reply.status, reply.text.startswith("I can't get the forecast.")) == ("unknown", True)
    assert talk.pipeline.workspace.journal.entry(reply.id).reply == reply
    assert [finding.level for finding in check(talk.pipeline.workspace)][-1] == "failure"


def test_setup_takes_a_town_or_coordinates(service):
    found = set_up({"weather.place": "Leeds, Alabama"}).weather
    assert (found.place, found.latitude, found.units) == ("Leeds", 33.55, "imperial")
    assert set_up({"weather.place": "Leeds", "weather.units": "metric"}).weather.longitude == -1.55
    service.asked.clear()
    assert set_up({"weather.place": "-33.9 151.2"}).weather.latitude == -33.9
    assert ["name" in query for query in service.asked] == [False]
    with pytest.raises(NotesError, match="knows no place"):
        set_up({"weather.place": "Nowhere"})
