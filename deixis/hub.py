"""Fetching pretrained models."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from deixis.errors import InputError


@contextmanager
def fetching(name: str) -> Iterator[None]:
    """Say how to get the model `name` when loading it fails."""
    try:
        yield
    except Exception as error:  # each hub client has its own errors, with no common base
        cause = str(error).strip().split("\n")[0]
        raise InputError(
            f"Cannot load the pretrained model {name!r}: {cause}\n"
            f"Check the name. Without a network, run `hf download {name}` on a machine that has "
            "one, and copy its Hugging Face cache here."
        ) from error


def load_pretrained(class_name: str, name: str, **options: Any) -> Any:
    """A transformers model or tokenizer, loaded with no bars and no notes on unused weights."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with fetching(name):
        return getattr(transformers, class_name).from_pretrained(name, **options)
