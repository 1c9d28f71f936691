"""Adapting the models to a pilot's feedback.

Each part (the trait reader, the judge, and each captioner) is fitted again from the original model, on three quarters
of all the feedback so far. It replaces the part in use only if it does better on the rest and keeps its own skill.
"""
