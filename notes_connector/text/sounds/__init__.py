"""Matches names by how they sound, since a recogniser seldom spells them as the vault does."""
