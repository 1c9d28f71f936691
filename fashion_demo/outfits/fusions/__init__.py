"""The fusions. Each module here is imported, so that a new one needs only its own file."""

import importlib
import pkgutil

from fashion_demo.outfits.fusions.base import FUSIONS

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

PAPER_FUSIONS = ("common-space", "dot-product", "stacked", "co-attention")

__all__ = ["FUSIONS", "PAPER_FUSIONS"]
