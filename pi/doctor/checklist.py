"""The parts in the order that they are checked. Each is the `check` of the module `<name>_check`."""

PARTS = ("system", "vault", "journal", "sync", "conflicts", "models", "voice", "doors", "actions", "llm", "service")

# The page's Status has the service's own word on these. Checking them again would load every model a second time.
ONLY_AT_THE_TERMINAL = ("models", "voice", "service")
