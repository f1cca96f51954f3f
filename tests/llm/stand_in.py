"""A loopback server with the documented rules of OpenAI and the servers like it. It answers from a script."""

import json
import select
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RETIRED = {"gpt-3.5-turbo", "dall-e-3", "gpt-image-1"}
KEY = "sk-stand-in"


class Rejected(Exception):
    def __init__(self, status, message, code=None):
        self.status, self.body = status, {"error": {"message": message, "type": "invalid_request_error", "code": code}}


def said(content, finish_reason="stop", refusal=None):
    """A whole chat completion."""
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return {"object": "chat.completion", "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def require_strict(schema):
    """Structured outputs: every object is closed, with all of its fields required."""
    if unsupported := schema.keys() - {
        "type",
        "properties",
        "required",
        "additionalProperties",
        "items",
        "anyOf",
        "maxItems",
        "enum",
    }:
        raise Rejected(400, f"Invalid schema for response_format: {unsupported} is not permitted.")
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False or set(schema["required"]) != set(schema["properties"])
    ):
        raise Rejected(400, "Invalid schema for response_format: every key must be required.")
    for inner in (
        *schema.get("properties", {}).values(),
        *schema.get("anyOf", ()),
        *filter(None, [schema.get("items")]),
    ):
        require_strict(inner)


def openai_rules(body):
    if "max_tokens" in body:
        raise Rejected(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if "temperature" in body or body.get("reasoning_effort") == "minimal":
        raise Rejected(400, "Unsupported value.")
    require_strict(body["response_format"]["json_schema"]["schema"])


def reasoning_rules(body):
    if body.get("reasoning_effort") == "none":
        raise Rejected(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
    openai_rules(body)


def json_mode_rules(body):
    for unknown in body.keys() & {"reasoning_effort", "store"}:
        raise Rejected(400, f"Unrecognized request argument supplied: {unknown}")
    if body["response_format"]["type"] != "json_object":
        raise Rejected(400, "Invalid parameter: 'response_format' of type 'json_schema' is not supported.")
    if "json" not in json.dumps(body["messages"]).lower():
        raise Rejected(400, "'messages' must contain the word 'json' in some form.")


def ollama_rules(body):
    """It takes both formats, and ignores what it doesn't know."""


def bare_rules(body):
    if "response_format" in body:
        raise Rejected(422, "response_format: extra fields not permitted")


class StandIn(ThreadingHTTPServer):
    """Each entry of `script` is a reply's body, a Rejected, or a function of the request's handler."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.rules = openai_rules
        self.key = KEY
        self.script = deque()
        self.accepted = []
        self.keys_seen = set()
        self.shutdown_date = None
        self.has_models = True
        self.closing = threading.Event()

    def plans(self, *plans):
        self.answers({"plans": list(plans)})

    def answers(self, content):
        self.script.append(said(json.dumps(content)))

    @property
    def sent(self):
        """All that it was told, apart from the prompts."""
        return [body["messages"][-1]["content"] if "messages" in body else json.dumps(body) for body in self.accepted]

    def handle_error(self, request, client_address):
        """A client that gave up has closed its socket."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        model = {"id": "small", "object": "model", "shutdown_date": self.server.shutdown_date}
        listed = [model] if self.server.has_models else None  # as Ollama has it
        self.send(200, {"object": "list", "data": listed} if self.path.endswith("/models") else model)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            self.check(body)
            self.server.accepted.append(body)
            reply = self.server.script.popleft() if self.server.script else Rejected(500, "The script is over.")
            if isinstance(reply, Rejected):
                raise reply
        except Rejected as rejected:
            self.send(rejected.status, rejected.body)
        else:
            reply(self) if callable(reply) else self.send(200, reply)

    def check(self, body):
        self.server.keys_seen.add(key := self.headers["Authorization"].removeprefix("Bearer "))
        if self.server.key not in (None, key):
            raise Rejected(401, f"Incorrect API key provided: {key}", "invalid_api_key")
        if not self.server.has_models:
            raise Rejected(404, f"model '{body['model']}' not found")
        if body["model"] in RETIRED:
            raise Rejected(404, f"The model `{body['model']}` has been deprecated.", "model_not_found")
        if self.path == "/v1/chat/completions":
            self.server.rules(body)
        elif self.path == "/v1/images/generations" and "response_format" in body:
            raise Rejected(400, "Unknown parameter: 'response_format'.")

    def send(self, status, body, content_type="application/json"):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After", "120")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


def hang(handler):
    handler.server.closing.wait(60)


def drip(handler):
    """A byte at a time for ever, which never trips a read time-out."""
    handler.send_response(200)
    handler.send_header("Content-Length", "100000")
    handler.end_headers()
    while not handler.server.closing.wait(0.05):
        handler.wfile.write(b" ")


class SlowLoad:
    """Ollama's load of a model, which is aborted if its client hangs up. It lasts until `may_end` is set."""

    def __init__(self):
        self.may_end, self.loaded = threading.Event(), threading.Event()

    def __call__(self, handler):
        while not select.select([handler.connection], [], [], 0.05)[0] and not handler.server.closing.is_set():
            if self.may_end.is_set():
                self.loaded.set()
                handler.send(200, said("{}"))
                return
