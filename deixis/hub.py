"""Fetching pretrained models."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from deixis.errors import MissingModelError


@contextmanager
def fetching(name: str) -> Iterator[None]:
    """Say how to get the model `name` when loading it fails."""
    try:
        yield
    except Exception as error:  # each hub client has its own errors, with no common base
        cause = str(error).strip().split("\n")[0]
        raise MissingModelError(
            f"Cannot load the pretrained model {name!r}: {cause}\n"
            f"Check the name. Without a network, run `hf download {name}` on a machine that has "
            "one, and copy its Hugging Face cache here."
        ) from error


def load_pretrained(class_name: str, name: str) -> Any:
    """A transformers model or tokenizer. The hub is asked only for what its cache lacks: left to
    itself, transformers asks every time, and a tokenizer then fails with no network."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    def load(cached_only: bool) -> Any:
        kind = getattr(transformers, class_name)
        loaded = kind.from_pretrained(name, local_files_only=cached_only)
        # With its files missing, a tokenizer still loads, and reads every word as unknown.
        if hasattr(loaded, "all_special_ids") and len(loaded) <= len(loaded.all_special_ids) + 1:
            raise OSError("its tokenizer has no vocabulary")
        return loaded

    with fetching(name):
        with suppress(OSError, ValueError):
            return load(cached_only=True)
        return load(cached_only=False)
