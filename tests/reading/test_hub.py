"""Encoders by name: from the cache with no network, and from a hub with a private certificate."""

import os
import shutil
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import torch
from huggingface_hub import close_session, constants
from safetensors.torch import load_file

from crosscoref.errors import CrosscorefError
from crosscoref.reading.encoders import hub
from crosscoref.research.features.transformer import TransformerEncoder

COMMIT = "a" * 40


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "hub"


def test_a_cached_model_without_safetensors_opens_offline(encoder, cache, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    folder = shutil.copytree(encoder, cache / "models--acme--old/snapshots" / COMMIT)
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    [found] = TransformerEncoder("acme/old", [1.0], COMMIT).states([[2, 9, 3]])
    [expected] = TransformerEncoder(encoder, [1.0]).states([[2, 9, 3]])
    assert np.allclose(found, expected, atol=0.01)
    with pytest.raises(CrosscorefError, match="could not load the encoder acme/absent"):
        TransformerEncoder("acme/absent", [1.0], COMMIT)


class EveryFileIsEmptyJson(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        for name, value in {"X-Repo-Commit": COMMIT, "ETag": '"1"', "Content-Length": "2"}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"{}")


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """Of a hub on loopback, which nobody trusts by default."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    path, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=hub"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", path, "-keyout", key]
    subprocess.run([*command.split(), *options], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path, key)
    with HTTPServer(("127.0.0.1", 0), EveryFileIsEmptyJson) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"https://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        close_session()
        yield path
        close_session()
        server.shutdown()


def test_the_hub_is_trusted_by_requests_ca_bundle(cache, certificate, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.delenv("REQUESTS_CA_BUNDLE", raising=False)
    with pytest.raises(CrosscorefError, match="could not load the encoder"):
        hub.model_file("acme/new", None, hub.CONFIG)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    environment = dict(os.environ)
    assert hub.model_file("acme/new", None, hub.CONFIG).read_text() == "{}"
    assert dict(os.environ) == environment
