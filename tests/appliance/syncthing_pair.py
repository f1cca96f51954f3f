"""A real Syncthing that can reach nothing but loopback: its whole config is written before it first runs."""

import os
import subprocess
from contextlib import contextmanager, suppress

from notes_connector.core.errors import Unavailable
from pi.upkeep.sync.syncthing import Syncthing
from tests.appliance.helpers import free_port, wait_for

CONFIG = """<configuration version="36">
  <gui enabled="true" tls="{tls}"><address>127.0.0.1:{gui}</address><apikey>test-key</apikey></gui>
  <options>
    <listenAddress>{address}</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <announceLANAddresses>false</announceLANAddresses>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
    <urAccepted>-1</urAccepted>
    <crashReportingEnabled>false</crashReportingEnabled>
    <startBrowser>false</startBrowser>
    <reconnectionIntervalS>5</reconnectionIntervalS>
    <minHomeDiskFree unit="%">0</minHomeDiskFree>
  </options>
  <defaults><folder fsWatcherEnabled="false"><minDiskFree unit="%">0</minDiskFree></folder></defaults>
</configuration>
"""


@contextmanager
def running_syncthing(home, *, tls=False):
    address = f"tcp://127.0.0.1:{free_port()}"
    home.mkdir()
    (home / "config.xml").write_text(CONFIG.format(gui=free_port(), address=address, tls=str(tls).lower()))
    command = ["syncthing", "serve", f"--home={home}", "--no-browser", "--no-restart", "--no-upgrade"]
    environment = os.environ | {"HOME": str(home), "STMONITORED": "1", "STNODEFAULTFOLDER": "1"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        instance = Syncthing(str(home))
        instance.address, instance.process = address, process

        def answers():
            with suppress(Unavailable):
                return instance.own_id()

        try:
            wait_for(answers)
            yield instance
        finally:
            process.kill()
