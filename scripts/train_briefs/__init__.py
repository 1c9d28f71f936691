"""Trains the model that reads briefs."""
