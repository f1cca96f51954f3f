"""Web search through OpenAI's Responses API. What a page says is only ever shown."""

import json
from typing import Any
from urllib.parse import urlsplit

import openai

from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Reply, Source, Status
from notes_connector.core.regexes import regex
from notes_connector.llm.exchange import Exchange
from notes_connector.llm.failures import LlmFailure
from notes_connector.markdown.inline import one_line, plain

SEARCH_SECONDS = 30
MOST_SOURCES = 5
MOST_SEARCHES = 3
LONGEST_ANSWER = 1500
_INLINE_CITATION = regex(r" ?\(\[[^\[\]]*\]\([^()]*\)\)")
_NO_SEARCH = ("This LLM can't search the web.", "That takes an OpenAI model with the web search tool.")


def search_web(query: str, exchange: Exchange, time_zone: str) -> Reply:
    settings = exchange.settings
    message = json.dumps({"query": query, "place": settings.place or time_zone}, ensure_ascii=False)

    def request(client: openai.OpenAI) -> Reply:
        try:
            response = client.responses.create(
                model=settings.model,
                instructions=exchange.prompts["web_search"],
                input=message,
                tools=[{"type": "web_search"}],
                max_tool_calls=MOST_SEARCHES,
                store=False,
            )
        except (openai.NotFoundError, openai.BadRequestError):
            raise LlmFailure(*_NO_SEARCH) from None
        return _reply(response.output)

    return exchange.call(message, request, SEARCH_SECONDS)


def _reply(output: list[Any]) -> Reply:
    if not any(item.type == "web_search_call" for item in output):
        raise LlmFailure(*_NO_SEARCH)  # a local server ignores the tool, and answers from memory
    parts = [part for item in output if item.type == "message" for part in item.content if part.type == "output_text"]
    text = plain(_INLINE_CITATION.sub("", " ".join(part.text for part in parts)))[:LONGEST_ANSWER]
    if not text:
        raise LlmFailure("The web search came back with nothing.", "Try other words.")
    cited = (note for part in parts for note in part.annotations or () if note.type == "url_citation")
    titles = {note.url: note.title for note in cited if note.url.startswith(("https://", "http://"))}
    sources = tuple(Source(file="", line=0, text=one_line(title), url=url) for url, title in titles.items())
    sites = dict.fromkeys(
        (urlsplit(source.url).hostname or "").removeprefix("www.") for source in sources[:MOST_SOURCES]
    )
    credit = f"From {listed(list(sites))}." if sites else "From a web search that named no page."
    return Reply(status=Status.ANSWERED, text=f"{text} {credit}", sources=sources[:MOST_SOURCES])
