"""The steps in order, with their titles. Each is the `run` of the module `<name>_step`."""

STEPS = {
    "vault": "Your vault",
    "sync": "Keeping it in step with your other devices",
    "people": "People and their template",
    "private": "What the room may not hear",
    "models": "Language models",
    "voice": "Microphone and speaker",
    "doors": "Other ways in",
    "actions": "Mail and calendar",
    "llm": "An optional LLM",
}
