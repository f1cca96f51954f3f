"""Edits to the videos in the vault. The original never changes: each result is rendered from it and the steps."""
