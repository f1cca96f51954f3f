"""Messages, plans, rights and errors, and the few helpers for files and models."""
