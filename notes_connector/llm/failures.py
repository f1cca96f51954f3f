"""The ways in which asking an LLM comes to nothing."""

from notes_connector.core.errors import NotesError


class LlmFailure(NotesError):
    """The server gave no usable answer. Its cause never quotes the server, which could echo a key or a note."""


class LlmTimeout(LlmFailure):
    def __init__(self) -> None:
        super().__init__("The LLM didn't answer in time.", "Choose a quicker model, or raise llm.timeout.")


class BadAnswer(LlmFailure):
    def __init__(self) -> None:
        super().__init__("The LLM's answer wasn't the JSON that I asked for.", "A larger model may do better.")


class Ungrounded(Exception):
    """A well-formed answer that the user's words or notes don't bear out. The offline reading stands."""
