"""Runs each command once: the table of handlers, the checker, the executor and undo."""
