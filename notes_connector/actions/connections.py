"""What every connection to a server shares: checked certificates, and failures put in the user's terms."""

import socket
import ssl
from pathlib import Path

from notes_connector.core.errors import NotesError, Unavailable

TIMEOUT_SECONDS = 20


def tls_context(ca_file: str | None) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if ca_file:
        try:
            context.load_verify_locations(Path(ca_file).expanduser())
        except OSError as error:
            raise NotesError(f"Can't read the certificates in {ca_file}.", "Correct ca_file in config.toml.") from error
    return context


def unreachable(host: str, error: BaseException) -> Unavailable:
    cause: BaseException | None = error
    while cause is not None:  # libraries wrap the error that says why
        if isinstance(cause, ssl.SSLCertVerificationError):
            remedy = "Check the host's name and this machine's clock, or name a private authority in ca_file."
            return Unavailable(f"The certificate of {host} can't be trusted: {cause.verify_message}.", remedy)
        if isinstance(cause, ssl.SSLError):
            return Unavailable(f"Can't set up TLS with {host}.", "Check the port and its security in config.toml.")
        if isinstance(cause, TimeoutError | socket.gaierror | ConnectionError):
            why = "it took too long to answer" if isinstance(cause, TimeoutError) else cause.strerror or "it hung up"
            return Unavailable(
                f"Can't reach {host}: {why}.", "Check the network, and the host and port in config.toml."
            )
        cause = cause.__cause__ or cause.__context__
    return Unavailable(f"The connection to {host} failed.", "Check the network, and the host and port in config.toml.")
