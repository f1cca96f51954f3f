"""Imports an address book: its cards, and the notes that they belong in."""
