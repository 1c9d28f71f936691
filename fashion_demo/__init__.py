"""Score outfits, fill in their blanks and caption dresses, with the attention behind each answer."""

from fashion_demo.errors import InputError, ModelError
lazy from fashion_demo.stylist import Stylist  # importing torch takes seconds, which --help should not wait for

__all__ = ["InputError", "ModelError", "Stylist"]
