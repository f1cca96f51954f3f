"""A stand-in for the ngrok program: its start-up log and its local API. It reports what it was given in seen.json."""

import json
import os
import signal
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

CONFIG = Path(sys.argv[sys.argv.index("--config") + 1])


def log(line):
    print(f"t=2031-01-01T00:00:00+0000 {line}", flush=True)


class Api(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, {"endpoints": []})

    def do_POST(self):
        endpoint = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        partial = CONFIG.with_name("seen.partial")
        partial.write_text(json.dumps({"pid": os.getpid(), "arguments": sys.argv, "endpoint": endpoint}))
        partial.replace(CONFIG.with_name("seen.json"))
        self.answer(201, endpoint)

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


RETIRED = CONFIG.with_name("retired")
TOO_OLD = 'lvl=eror msg="failed to reconnect session" err="authentication failed: version is too old ERR_NGROK_121"'
if sys.argv[1] == "update":
    RETIRED.unlink(missing_ok=True)
    CONFIG.with_name("updated").touch()
    sys.exit()
if RETIRED.exists():
    log(TOO_OLD)
    sys.exit(1)
signal.signal(signal.SIGHUP, lambda *_: log(TOO_OLD))
if "revoked-token" in CONFIG.read_text():
    log('lvl=eror msg="failed to reconnect session" err="authentication failed: revoked-token ERR_NGROK_107"')
    sys.exit(1)
signal.signal(signal.SIGUSR1, lambda *_: log('lvl=eror msg="session closed, starting reconnect loop" err=EOF'))
signal.signal(signal.SIGUSR2, lambda *_: log('lvl=info msg="client session established"'))
server = HTTPServer(("127.0.0.1", 0), Api)
log(f'lvl=info msg="starting web service" obj=web addr=127.0.0.1:{server.server_port}')
log('lvl=info msg="client session established" obj=tunnels.session')
log('lvl=info msg="tunnel session started" obj=tunnels.session')
server.serve_forever()
