import os
import subprocess
import sys
from pathlib import Path

import pytest

# Stops at the import, so that nothing is reported even when this test fails.
SWITCH_AT_IMPORT = """
import os, sys

def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)

sys.addaudithook(watch)
import {module}
import onnxruntime
"""


@pytest.mark.parametrize(
    "module", ["notes_connector.core.encoder", "notes_connector.recall.search.reranker", "pi.speech.voices"]
)
def test_onnxruntime_is_told_not_to_report_before_it_loads(module):
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    command = [sys.executable, "-c", SWITCH_AT_IMPORT.format(module=module)]
    done = subprocess.run(
        command, cwd=Path(__file__).parents[2], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout == "1\n"
