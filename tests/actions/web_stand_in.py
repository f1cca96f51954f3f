"""Serves one function on loopback, in place of a remote web service."""

import threading
from contextlib import contextmanager

from werkzeug import Request
from werkzeug.serving import WSGIRequestHandler, make_server


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def serving(answer):
    """`answer` takes a Request and gives a Response. Yields the server's address."""
    server = make_server("127.0.0.1", 0, Request.application(answer), request_handler=Quiet)
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        thread.join()
