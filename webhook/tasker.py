"""A task that Tasker can import: listen, send the words to the webhook, and speak the reply."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from notes_connector.config.home import Home
from notes_connector.core.files import write_private

TASK_NAME = "In My Notes"

_GET_VOICE, _HTTP_REQUEST, _SAY = 903, 339, 559
_POST = 1


def task_file(home: Home) -> Path:
    return home.data / "In_My_Notes.tsk.xml"  # Tasker goes by this ending


def write_task(home: Home, base_url: str, token: str) -> Path:
    """The file holds the token, so only this user can read it."""
    headers = [
        f"Authorization:Bearer {token}",
        "Content-Type:text/plain; charset=utf-8",
        "Accept:text/plain",
        "Idempotency-Key:%TIMEMS",
    ]
    root = Element("TaskerData", sr="", dvi="1", tv="6.3.13")
    task = SubElement(root, "Task", sr="task1")
    SubElement(task, "id").text = "1"
    SubElement(task, "nme").text = TASK_NAME
    # Title, free-form language model, language, one result, time-out.
    _add_action(task, _GET_VOICE, TASK_NAME, 0, "", 1, 30, 0)
    # Outputs, method, URL, headers, query, body, file to send, file to save, time-out, and four switches.
    _add_action(
        task,
        _HTTP_REQUEST,
        None,
        _POST,
        f"{base_url}/command",
        "\n".join(headers),
        "",
        "%VOICE",
        "",
        "",
        30,
        0,
        0,
        0,
        0,
    )
    # Text, voice, media stream, pitch, speed, and three switches.
    _add_action(task, _SAY, "%http_data", "default:default", 3, 5, 5, 1, 0, 0)
    indent(root)
    write_private(task_file(home), tostring(root, "unicode").encode())
    return task_file(home)


def _add_action(task: Element, code: int, *arguments: str | int | None) -> None:
    action = SubElement(task, "Action", sr=f"act{len(task.findall('Action'))}", ve="7")
    SubElement(action, "code").text = str(code)
    # Tasker's own exports sort the arguments by name, so that arg10 comes before arg2.
    for name, value in sorted((f"arg{number}", value) for number, value in enumerate(arguments)):
        if value is None:
            SubElement(SubElement(action, "Bundle", sr=name), "Vals", sr="val")
        elif isinstance(value, int):
            SubElement(action, "Int", sr=name, val=str(value))
        else:
            SubElement(action, "Str", sr=name, ve="3").text = value
