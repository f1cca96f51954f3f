"""The addresses to give to a phone."""

import fcntl
import socket
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from notes_connector.config.door_settings import DoorSettings
from notes_connector.config.home import Home

EVERY_INTERFACE = ("0.0.0.0", "::")

_PORTS = "ports"
_GET_INTERFACE_ADDRESS = 0x8915  # SIOCGIFADDR
_WIRED_OR_WIRELESS = ("en", "eth", "wl")


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or host.startswith("127.")


@contextmanager
def announcing(home: Home, port: int) -> Iterator[None]:
    """Lets other processes find the port that `serve` has. It is a lock, so a killed daemon leaves no stale word."""
    with ExitStack() as held:
        with suppress(OSError):  # a full disk must not close the door
            (home.data / _PORTS).mkdir(parents=True, exist_ok=True)
            fcntl.flock(held.enter_context((home.data / _PORTS / str(port)).open("a")), fcntl.LOCK_SH)
        yield


def as_running(home: Home, settings: DoorSettings) -> DoorSettings:
    """The settings with the port that `serve` has now, if it was given another."""
    ports = []
    for path in (home.data / _PORTS).glob("[1-9]*"):
        with path.open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                ports.append(int(path.name))
    if not ports or settings.webhook.port in ports:
        return settings
    return settings.model_copy(update={"webhook": settings.webhook.model_copy(update={"port": min(ports)})})


def page_url(settings: DoorSettings) -> str:
    """A name in `page.hosts` in front of a loopback listener must be a proxy's, such as Tailscale's, with TLS."""
    host, names = settings.webhook.host, settings.page.hosts
    if names and is_loopback(host):
        return f"https://{names[0]}"
    return http_url(names[0] if names else lan_address() if host in EVERY_INTERFACE else host, settings.webhook.port)


def webhook_url(settings: DoorSettings) -> str:
    return settings.ngrok.url or page_url(settings)


def lan_address() -> str:
    with socket.socket(type=socket.SOCK_DGRAM) as handle:
        for _, interface in socket.if_nameindex():
            if interface.startswith(_WIRED_OR_WIRELESS):
                with suppress(OSError):  # it has no address
                    answer = fcntl.ioctl(handle, _GET_INTERFACE_ADDRESS, struct.pack("256s", interface.encode()))
                    return socket.inet_ntoa(answer[20:24])
    return f"{socket.gethostname()}.local"
