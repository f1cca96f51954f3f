"""Google's OAuth for a desktop client: consent in a browser, a redirect to loopback, then a refresh token."""

import base64
import hashlib
import secrets
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from notes_connector.actions.https import call
from notes_connector.core.errors import NotesError, Unavailable

CONSENT_URL = "https://accounts.google.com/o/oauth2/v2/auth"
TOKEN_URL = "https://oauth2.googleapis.com/token"
SCOPE = "https://www.googleapis.com/auth/calendar.events"
CLIENT_SECRET = "google_client_secret"
REFRESH_TOKEN = "google_refresh_token"
SIGN_IN = "Run `inmynotes setup --only actions` to sign in to Google."


@dataclass(frozen=True)
class Client:
    id: str
    secret: str = field(repr=False)

    def access_token(self, refresh_token: str) -> str:
        return str(self.tokens(grant_type="refresh_token", refresh_token=refresh_token)["access_token"])

    def tokens(self, **grant: str) -> dict[str, Any]:
        response = call("POST", TOKEN_URL, data={"client_id": self.id, "client_secret": self.secret, **grant})
        try:
            answer: dict[str, Any] = response.json()
        except ValueError:
            answer = {}
        if "access_token" not in answer:
            raise Unavailable(f"Google refused the sign-in ({answer.get('error', response.status_code)}).", SIGN_IN)
        return answer


class SignIn:
    def __init__(self, client: Client, port: int) -> None:
        self._client = client
        self._redirect = f"http://127.0.0.1:{port}/"
        self._state = secrets.token_urlsafe(16)
        self._verifier = secrets.token_urlsafe(48)

    @property
    def url(self) -> str:
        challenge = base64.urlsafe_b64encode(hashlib.sha256(self._verifier.encode()).digest()).rstrip(b"=")
        query = {
            "client_id": self._client.id,
            "redirect_uri": self._redirect,
            "response_type": "code",
            "scope": SCOPE,
            "access_type": "offline",
            "prompt": "consent",
            "state": self._state,
            "code_challenge": challenge.decode(),
            "code_challenge_method": "S256",
        }
        return f"{CONSENT_URL}?{urlencode(query)}"

    def is_answer(self, redirected: str) -> bool:
        return parse_qs(urlsplit(redirected).query).get("state") == [self._state]

    def refresh_token(self, redirected: str) -> str:
        """`redirected` is the address that Google sent the browser to."""
        query = parse_qs(urlsplit(redirected).query)
        if not self.is_answer(redirected):
            raise NotesError("That address isn't the answer to this sign-in.", SIGN_IN)
        if "code" not in query:
            raise NotesError("Access to the calendar wasn't granted.", SIGN_IN)
        grant = {"code": query["code"][0], "code_verifier": self._verifier, "redirect_uri": self._redirect}
        if not (token := self._client.tokens(grant_type="authorization_code", **grant).get("refresh_token")):
            raise NotesError("Google gave no lasting token.", SIGN_IN)
        return str(token)
