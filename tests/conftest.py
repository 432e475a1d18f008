import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

from crosscoref import Resolver

from helpers import NEWS, Pipeline, make_encoder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# The default precision depends on the processor, and tests compare clusters exactly.
os.environ["CROSSCOREF_PRECISION"] = "float32"


def pytest_collection_modifyitems(items):
    """The long files first, so that two workers finish together."""
    long = "test_dvc", "test_variants", "test_resolve", "test_stored_formats", "test_device"
    items.sort(key=lambda item: (*long, item.path.stem).index(item.path.stem))


@pytest.fixture(scope="session")
def mirror():
    folder = Path(os.environ.get("CROSSCOREF_MIRROR", "no-mirror"))
    if not (folder / "ecbplus").is_dir():
        pytest.skip("needs ECB+ in CROSSCOREF_MIRROR")
    return folder


@pytest.fixture(scope="session")
def beside_mirror(mirror):
    def find(name):
        if not (mirror.parent / name).is_dir():
            pytest.skip(f"needs {name} beside the mirror")
        return mirror.parent / name

    return find


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def pipeline(tmp_path_factory):
    return Pipeline(tmp_path_factory.mktemp("pipeline"))


@pytest.fixture(scope="session")
def fast():
    return Resolver.load("fast")


@pytest.fixture(scope="session")
def accurate():
    return Resolver.load("accurate")


@pytest.fixture(scope="session", params=["fast", "accurate"])
def shipped(request):
    """Each shipped model in turn, since they run on different systems."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def news(fast):
    return fast.resolve([{"id": name, "text": text} for name, text in NEWS.items()])


@pytest.fixture
def server():
    """Serves `server.files` on loopback. The first `server.cut` replies stop half-way, and
    the first `server.busy` say to come back in seven seconds."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            http.requests += 1
            body = http.files.get(self.path[1:])
            if body is None:
                self.send_error(404)
                return
            self.send_response(429 if http.requests <= http.busy else 200)
            self.send_header("Retry-After", "7")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if http.requests <= http.cut else body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.files, http.cut, http.busy, http.requests = {}, 0, 0, 0
        http.url = f"http://127.0.0.1:{http.server_port}"
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield http
        http.shutdown()
