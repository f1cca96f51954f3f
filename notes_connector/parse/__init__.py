"""Turns text into typed clauses. It knows names, and nothing else of the vault."""
