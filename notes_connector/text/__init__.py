"""Tokens, numbers, dates, sounds and every word list."""
