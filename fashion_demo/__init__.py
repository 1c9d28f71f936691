"""Score outfits, fill in their blanks and caption dresses, with the attention behind each answer."""

from typing import TYPE_CHECKING

from fashion_demo.errors import InputError, ModelError

if TYPE_CHECKING:
    from fashion_demo.stylist import Stylist

__all__ = ["InputError", "ModelError", "Stylist"]


def __getattr__(name: str) -> object:
    # Importing torch takes seconds, which `fashion-demo --help` should not wait for.
    if name == "Stylist":
        from fashion_demo.stylist import Stylist

        return Stylist
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
