"""A stand-in for Telegram's Bot API. It keeps offsets as Telegram does, serves files, and can be made to fail."""

import json
import threading
import time
from collections import defaultdict
from contextlib import suppress
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, unquote

from tests.doors.harness import until

BOT_TOKEN = "4242:a-bot-token-for-tests"
OWNER_ID, MEMBER_ID, STRANGER_ID = 1001, 1002, 6666
CONFLICT = (409, {"description": "Conflict: terminated by other getUpdates request"})
FLOOD = (429, {"description": "Too Many Requests: retry after 1", "parameters": {"retry_after": 1}})
DOWN = (502, {"description": "Bad Gateway"})


class BotApi:
    def __init__(self):
        self.unconfirmed = []
        self.sent = []
        self.calls = []
        self.files = {}
        self.failures = defaultdict(list)  # by method, or "file": the answers to give first; None lets one through
        self.lost_answers = defaultdict(list)  # likewise, but the call takes effect
        self.on_confirm = lambda: None
        self._changed = threading.Condition()
        self._ids = count(500)
        self._read = 0
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def message(self, text=None, *, account=OWNER_ID, **fields):
        """Somebody writes to the bot."""
        message = {
            "message_id": next(self._ids),
            "date": int(time.time()),
            "chat": {"id": account, "type": "private"},
            "from": _user(account),
            **({"text": text} if text else {}),
            **fields,
        }
        self.push(message=message)
        return message

    def edit(self, message, text):
        self.push(edited_message=message | {"text": text, "edit_date": int(time.time())})

    def tap(self, sent, label, *, account=OWNER_ID):
        (data,) = [button["callback_data"] for button in buttons(sent) if button["text"] == label]
        shown = {"message_id": sent["message_id"], "date": sent["date"], "chat": {"id": account, "type": "private"}}
        query = {"id": str(next(self._ids)), "from": _user(account), "chat_instance": "1", "data": data}
        self.push(callback_query=query | {"message": shown})

    def file(self, content, **fields):
        name = f"file{next(self._ids)}"
        self.files[name] = content
        return {"file_id": name, "file_unique_id": name, **fields}

    def push(self, **update):
        with self._changed:
            self.unconfirmed.append({"update_id": next(self._ids), **update})
            self._changed.notify_all()

    def next_sent(self):
        until(lambda: len(self.sent) > self._read)
        self._read += 1
        return self.sent[self._read - 1]

    def ask(self, text=None, **fields):
        self.message(text, **fields)
        return self.next_sent()

    def answer(self, path, fields):
        *prefix, method = path.split("/")
        kind = "file" if prefix[1] == "file" else method
        self.calls.append(kind)
        if prefix[-1] != f"bot{BOT_TOKEN}":
            return 401, {"description": "Unauthorized"}
        if self.failures[kind] and (failure := self.failures[kind].pop(0)):
            return failure
        if kind == "file":
            return 200, self.files[method]
        if method == "sendMessage" and len(fields["text"].encode("utf-16-le")) > 2 * 4096:
            return 400, {"description": "Bad Request: message is too long"}
        result = getattr(self, f"_{method}", lambda _: True)(fields)
        return self.lost_answers[kind].pop(0) if self.lost_answers[kind] else (200, {"result": result})

    def _getMe(self, _):
        return {"id": 4242, "is_bot": True, "first_name": "Notes", "username": "notes_test_bot"}

    def _getUpdates(self, fields):
        with self._changed:
            remaining = [update for update in self.unconfirmed if update["update_id"] >= int(fields.get("offset", 0))]
            if remaining != self.unconfirmed:
                self.on_confirm()
            self.unconfirmed = remaining
            self._changed.wait_for(lambda: self.unconfirmed, 0.5)
            return list(self.unconfirmed)

    def _getFile(self, fields):
        return {"file_id": fields["file_id"], "file_unique_id": fields["file_id"], "file_path": fields["file_id"]}

    def _sendVideo(self, fields):
        return self._sendMessage(fields | {"text": ""})

    def _sendMessage(self, fields):
        chat = {"id": int(fields["chat_id"]), "type": "private"}
        markup = {"reply_markup": json.loads(fields["reply_markup"])} if "reply_markup" in fields else {}
        self.sent.append(fields | markup | {"message_id": next(self._ids), "date": int(time.time()), "chat": chat})
        return {name: self.sent[-1][name] for name in ("message_id", "date", "chat", "text")}


def buttons(sent):
    return [button for row in sent.get("reply_markup", {}).get("inline_keyboard", []) for button in row]


def _user(account):
    return {"id": account, "is_bot": False, "first_name": f"User {account}"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if (kind := self.headers.get("Content-Type", "")).startswith("multipart/"):
            parts = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + sent).get_payload()
            fields = {
                one.get_param("name", header="content-disposition"): one.get_payload(decode=True) for one in parts
            }
        else:
            fields = dict(parse_qsl(sent.decode()))
        status, body = self.server.api.answer(unquote(self.path), fields)
        content = body if isinstance(body, bytes) else json.dumps({"ok": status == 200} | body).encode()
        with suppress(OSError):  # a poll that was cancelled
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST

    def log_message(self, *_):
        pass
