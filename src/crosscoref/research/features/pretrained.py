"""Loads any Hugging Face model through the library `transformers`, from the cache if possible."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from crosscoref.reading.encoders.hub import CONFIG, cached_folder, trusting_bundle, unloadable

T = TypeVar("T")


def pretrained(
    load: Callable[..., T],
    name: str,
    revision: str | None = None,
    needs: str = CONFIG,
    **options: Any,
) -> T:
    """Calls `load` on the cached folder if that has the file `needs`, and else on the name."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # Given a name, the hub's client may go online even for local files, so it gets the folder.
    if folder := cached_folder(name, revision, needs):
        with suppress(OSError, ValueError):
            return load(str(folder), **options)
    transformers.logging.enable_progress_bar()
    try:
        with trusting_bundle():
            return load(name, revision=revision, **options)
    except (OSError, ValueError) as error:
        raise unloadable(name, error) from None


def load_tokenizer(name: str, revision: str | None = None) -> Any:
    from transformers import AutoTokenizer

    def load(name: str, **options: Any) -> Any:
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise OSError("its vocabulary is missing")  # as when only the config is cached
        return tokenizer

    return pretrained(load, name, revision=revision)


def cached_revision(name: str, revision: str | None = None) -> str | None:
    """The commit of a model that has been loaded by name."""
    folder = cached_folder(name, revision)
    return folder.name if folder else revision
