"""The errors whose messages are written for the person using the product."""


class FashionDemoError(Exception):
    """Something that the user can put right; the message says what."""


class InputError(FashionDemoError, ValueError):
    """Bad input, with a message fit to show a stylist."""


class StoreError(FashionDemoError):
    """The database or its mirror cannot be read or written."""


class ModelError(FashionDemoError):
    """A model that cannot be found, downloaded or used as it is."""
