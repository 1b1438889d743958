"""Writing long lists of names compactly."""


def listed(text: str) -> tuple[str, ...]:
    """The names between commas."""
    return tuple(" ".join(name.split()) for name in text.split(","))
