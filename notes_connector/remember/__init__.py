"""Turns clauses into edits."""
