"""What the environment decides about results."""

import os


def float32_only() -> bool:
    """`DEIXIS_FLOAT32=1` runs the pretrained networks as published: slower, and exact."""
    return os.environ.get("DEIXIS_FLOAT32") == "1"


def precision_key() -> tuple[str, ...]:
    """To be added to the key of anything cached that a pretrained network computed."""
    return ("float32",) if float32_only() else ()
