"""Trains the models in models/."""
