"""Find which mentions, across many documents, refer to the same event or entity.

`Resolver` reads articles and returns a `Result`, which holds their `Cluster`s and `Development`s.
`chronicle` finds only the developments, in less time. A `Collection` is a file that takes more
articles day by day. Only the names that this module exports are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crosscoref.chronology.types import Development as Development
    from crosscoref.collection.collection import Collection as Collection
    from crosscoref.documents.clusters import Cluster as Cluster
    from crosscoref.documents.types import Document as Document
    from crosscoref.documents.types import Mention as Mention
    from crosscoref.errors import CrosscorefError as CrosscorefError
    from crosscoref.resolve.chronicle import chronicle as chronicle
    from crosscoref.resolve.resolver import Resolver as Resolver
    from crosscoref.resolve.result import Result as Result

_MODULES = {
    "Cluster": "documents.clusters",
    "Collection": "collection.collection",
    "CrosscorefError": "errors",
    "Development": "chronology.types",
    "Document": "documents.types",
    "Mention": "documents.types",
    "Resolver": "resolve.resolver",
    "Result": "resolve.result",
    "chronicle": "resolve.chronicle",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts without PyTorch.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"crosscoref.{_MODULES[name]}"), name)
