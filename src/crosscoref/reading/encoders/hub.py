"""Models from Hugging Face, or from a folder. What is in the local cache needs no network."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from huggingface_hub import close_session, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import LocalEntryNotFoundError, RemoteEntryNotFoundError

from crosscoref.errors import CrosscorefError, first_line

T = TypeVar("T")
CONFIG = "config.json"


def model_file(name: str, revision: str | None, file: str) -> Path | None:
    """None if the model has no such file, or if offline its cached copy has none."""
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    try:
        if cached := try_to_load_from_cache(name, file, revision=revision):
            return Path(cached) if isinstance(cached, str) else None  # it is known to be absent
        with _trusting_bundle():
            return Path(hf_hub_download(name, file, revision=revision))
    except RemoteEntryNotFoundError:
        return None
    except LocalEntryNotFoundError as error:
        if _cached(name, revision):
            return None  # it may have come in another form, such as pytorch_model.bin
        raise unloadable(name, error) from None
    except Exception as error:  # a download that breaks off raises its HTTP client's own
        raise unloadable(name, error) from None


@contextmanager
def _trusting_bundle() -> Iterator[None]:
    """Lends REQUESTS_CA_BUNDLE to the hub's client, which reads only OpenSSL's variables."""
    bundle = os.environ.get("REQUESTS_CA_BUNDLE")
    if not bundle:
        yield
        return
    variable = "SSL_CERT_DIR" if Path(bundle).is_dir() else "SSL_CERT_FILE"
    before = os.environ.get(variable)
    os.environ[variable] = bundle
    close_session()  # the variable is read when a session is made
    try:
        yield
    finally:
        if before is None:
            del os.environ[variable]
        else:
            os.environ[variable] = before


def unloadable(name: str, error: Exception) -> CrosscorefError:
    return CrosscorefError(f"could not load the encoder {name}: {first_line(error)}")


def pretrained(
    load: Callable[..., T],
    name: str,
    revision: str | None = None,
    needs: str = CONFIG,
    **options: Any,
) -> T:
    """Through transformers: from the local cache, if that has the file `needs`."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # By folder: given a name, the hub's client may go online even for local files only.
    if folder := _cached(name, revision, needs):
        with suppress(OSError, ValueError):
            return load(str(folder), **options)
    transformers.logging.enable_progress_bar()
    try:
        with _trusting_bundle():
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
    folder = _cached(name, revision)
    return folder.name if folder else revision


def _cached(name: str, revision: str | None, file: str = CONFIG) -> Path | None:
    if not Path(name).is_dir():
        with suppress(ValueError):  # not a name that the hub could have
            if isinstance(path := try_to_load_from_cache(name, file, revision=revision), str):
                return Path(path).parent
    return None
