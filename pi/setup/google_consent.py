"""Takes Google's redirect on a loopback port, or pasted from a browser on another machine."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from notes_connector.api import Client, SignIn
from pi.setup.guide import Guide


def consent(client: Client, guide: Guide) -> str:
    """The refresh token."""
    redirects: list[str] = []

    class Redirected(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if ours := sign_in.is_answer(self.path):
                redirects.append(self.path)
            self.send_response(200 if ours else 404)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            self.wfile.write(b"Go back to the terminal and press Enter." if ours else b"")

        def log_message(self, format: str, *args: object) -> None:
            """The address holds the code."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Redirected) as server:
        sign_in = SignIn(client, server.server_port)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            guide.say(f"Open this in a browser and allow access:\n\n{sign_in.url}\n")
            guide.say("In a browser on another machine the last page won't load. Copy its address and paste it here.")
            pasted = guide.ask("calendar.google_redirect", "Paste the address, or press Enter if the page loaded", "")
        finally:
            server.shutdown()
    return sign_in.refresh_token(pasted or "".join(redirects[-1:]))
