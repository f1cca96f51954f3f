"""A stand-in for Google's token and Calendar endpoints, written from their documented requests and replies."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit


class Google(BaseHTTPRequestHandler):
    """Lists `server.items` one to a page, and notes each change in `server.changes`."""

    def answer(self):
        address, server = urlsplit(self.path), self.server
        query, body = dict(parse_qsl(address.query)), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if address.path == "/token":
            return self.token(dict(parse_qsl(body.decode())))
        if self.headers["Authorization"] != "Bearer access":
            return 401, {"error": {"code": 401, "message": "Invalid Credentials"}}
        event = address.path.removeprefix("/calendars/primary/events").lstrip("/")
        if self.command == "GET" and event:
            return 200, server.masters[event]
        if self.command == "GET":
            page = int(query.get("pageToken", 0))
            more = {"nextPageToken": str(page + 1)} if page + 1 < len(server.items) else {}
            return 200, {"kind": "calendar#events", "items": server.items[page : page + 1]} | more
        sent = json.loads(body or "{}")
        if self.command == "POST" and any(sent["id"] == earlier.get("id") for *_, earlier in server.changes):
            return 409, {"error": {"code": 409, "message": "The requested identifier already exists."}}
        server.changes.append((self.command, event, query["sendUpdates"], sent))
        if server.fail_once:
            server.fail_once = False
            return 503, {"error": {"code": 503, "message": "Backend Error"}}
        return (204, None) if self.command == "DELETE" else (200, sent)

    def token(self, form):
        self.server.grants.append(form)
        if form["client_secret"] != "secret" or form.get("refresh_token", form.get("code")) not in ("refresh", "code"):
            return 400, {"error": "invalid_grant", "error_description": "Token has been expired or revoked."}
        lasting = {"refresh_token": "refresh"} if "code" in form else {}
        return 200, {"access_token": "access", "expires_in": 3599, "token_type": "Bearer"} | lasting

    def respond(self):
        status, answer = self.answer()
        content = json.dumps(answer).encode() if answer else b""
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def log_message(self, *_):
        pass


@contextmanager
def stand_in(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Google) as server:
        server.items, server.masters, server.changes, server.grants, server.fail_once = [], {}, [], [], False
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr("notes_connector.actions.calendar.google.API_URL", url)
        monkeypatch.setattr("notes_connector.actions.calendar.google_login.TOKEN_URL", f"{url}/token")
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()
