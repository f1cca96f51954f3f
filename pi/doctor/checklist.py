"""The parts in the order that they are checked. Each is the `check` of the module `<name>_check`."""

PARTS = ("system", "vault", "journal", "sync", "conflicts", "models", "voice", "doors", "actions", "llm", "service")
