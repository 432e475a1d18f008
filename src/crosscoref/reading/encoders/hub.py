"""Finds a model's files on Hugging Face or in a folder. Cached files need no network."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from huggingface_hub import close_session, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import LocalEntryNotFoundError, RemoteEntryNotFoundError

from crosscoref.errors import CrosscorefError, first_line

CONFIG = "config.json"


def model_file(name: str, revision: str | None, file: str) -> Path | None:
    """Finds or downloads a model's file. None if the model, or offline its cache, lacks it."""
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    try:
        if cached := try_to_load_from_cache(name, file, revision=revision):
            return Path(cached) if isinstance(cached, str) else None  # it is known to be absent
        with trusting_bundle():
            return Path(hf_hub_download(name, file, revision=revision))
    except RemoteEntryNotFoundError:
        return None
    except LocalEntryNotFoundError as error:
        if cached_folder(name, revision):
            return None  # it may have come in another form, such as pytorch_model.bin
        raise unloadable(name, error) from None
    except Exception as error:  # a download that breaks off raises its HTTP client's own
        raise unloadable(name, error) from None


@contextmanager
def trusting_bundle() -> Iterator[None]:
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


def cached_folder(name: str, revision: str | None, file: str = CONFIG) -> Path | None:
    """The model's folder in Hugging Face's cache, if `file` is there."""
    if not Path(name).is_dir():
        with suppress(ValueError):  # not a name that the hub could have
            if isinstance(path := try_to_load_from_cache(name, file, revision=revision), str):
                return Path(path).parent
    return None
