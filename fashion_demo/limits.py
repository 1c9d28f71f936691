"""Every limit on what users bring. Each is well above real use; past it the refusal is quick and clear."""

from fashion_demo.errors import InputError

MAX_MEGABYTES = 100  # a file
MAX_MEGAPIXELS = 120
MAX_PIECES = 20  # an outfit
MAX_CANDIDATES = 200
MAX_DESCRIPTION = 100_000  # characters
MAX_NOTE = 2000  # characters of what is stored: a note, a comment, a description
MAX_NAME = 200
MAX_FILES = 1000  # an upload
MAX_STORED_PIECES = 10_000  # a visitor
MAX_STORED_MEGABYTES = 3000
MAX_LOOKS = 500
MAX_CLIENTS = 200
MAX_LOOKBOOKS = 500
MAX_VOTES = 20_000
MAX_GUEST_MEGABYTES = 10_000  # all visitors without a login together, since anyone can start a new visit
MAX_GUEST_ROWS = 200_000  # of each kind: pieces, looks, votes and so on
MAX_WAITING_MEGABYTES = 4000  # of uploads and downloads in transit, from all visitors together
MAX_QUEUE = 64  # slow jobs waiting, from all visitors together


def checked_text(text: object, limit: int, what: str) -> str | None:
    """The text without space around it, or None if there is none."""
    if not isinstance(text, str | None):
        raise InputError(f"A {what} must be text, not {text!r}.")
    if text and len(text) > limit:
        raise InputError(f"The {what} is longer than {limit:,} characters.")
    # Databases and tokenizers refuse NUL and half a surrogate pair, which pasted text can hold.
    return (text or "").replace("\0", "").encode(errors="replace").decode().strip() or None


def checked_name(name: object, what: str) -> str:
    if (text := checked_text(name, MAX_NAME, "name")) is None:
        raise InputError(f"A {what} needs a name.")
    return text
