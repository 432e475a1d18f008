"""Find which mentions, across many documents, refer to the same event or entity."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crosscoref.corpus.clusters import Cluster
    from crosscoref.corpus.types import Document, Mention
    from crosscoref.errors import CrosscorefError
    from crosscoref.resolve.resolver import Resolver
    from crosscoref.resolve.result import Result

__all__ = ["Cluster", "CrosscorefError", "Document", "Mention", "Resolver", "Result"]
_MODULES = {
    "Cluster": "corpus.clusters",
    "CrosscorefError": "errors",
    "Document": "corpus.types",
    "Mention": "corpus.types",
    "Resolver": "resolve.resolver",
    "Result": "resolve.result",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts without PyTorch.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"crosscoref.{_MODULES[name]}"), name)
