"""The captioners. Each module here is imported, so that a new one needs only its own file."""

import importlib
import pkgutil

from fashion_demo.captions.captioners.base import CAPTIONERS

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["CAPTIONERS"]
