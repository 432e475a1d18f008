"""The executors and their feeding, on work that needs no model."""

import multiprocessing
import operator
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from types import SimpleNamespace

import psutil
import pytest
import torch

from crosscoref import environment, hardware
from crosscoref.errors import CrosscorefError
from crosscoref.resolve import executors, workers
from crosscoref.resolve.model import Model
from crosscoref.resolve.workers import Workers

GB = 10**9
# It has no main guard, and keeps both workers busy, with more work than a pipe holds behind them.
SCRIPT = """
from functools import partial
from operator import call
from crosscoref.resolve import executors

executors.usable_cores = lambda: 2
work = "import os, time; os.write(1, f'{os.getpid()}{os.linesep}'.encode()); time.sleep(600)"

try:
    with executors.process_pool(2) as pool:
        [*pool.map(call, [partial(exec, work, {"ballast": bytes(10**6)})] * 6)]
except KeyboardInterrupt:
    print("stopped")
"""


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("ending", ["Ctrl-C", "kill"])
def test_no_worker_outlives_a_script(tmp_path, ending):
    (tmp_path / "script.py").write_text(SCRIPT)
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as script:
        busy = {int(script.stdout.readline()) for _ in range(2)}
        children = psutil.Process(script.pid).children(recursive=True)
        assert busy <= {child.pid for child in children}
        if ending == "Ctrl-C":
            os.killpg(script.pid, signal.SIGINT)  # a terminal sends it to the whole group
        else:
            script.kill()
        printed = script.communicate(timeout=120)  # every child holds these pipes until it ends
    assert ending == "kill" or printed == ("stopped\n", "")
    deadline = time.monotonic() + 60
    while not all(map(has_ended, children)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_worker_that_dies_is_reported():
    with (
        pytest.raises(CrosscorefError, match=r"worker process died.*--workers 1"),
        executors.process_pool(2) as pool,
    ):
        [*pool.map(os._exit, [9])]


def test_a_pool_shares_the_cores_and_leaves_the_callers_environment_alone(monkeypatch):
    monkeypatch.setattr(executors, "cpu_count", lambda: 6)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 64)  # the host's
    before = dict(os.environ)
    with executors.process_pool(2) as pool:
        assert [*pool.map(os.getenv, ["OMP_NUM_THREADS"])] == ["3"]
        assert dict(os.environ) == before


def test_a_model_that_a_worker_cannot_open_is_named():
    model = Model("fast")
    model.fingerprint = "changed since"
    with (
        pytest.raises(CrosscorefError, match="this worker's copy of the model"),
        executors.process_pool(2) as pool,
    ):
        [*pool.map(repr, [model])]


def test_one_process_keeps_to_the_containers_cores_for_as_long_as_it_works(monkeypatch):
    monkeypatch.setattr(executors, "cpu_count", lambda: 1)
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        with executors.open_workers(1, None, 10**9):
            assert torch.get_num_threads() == 1
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(before)


@pytest.mark.parametrize(
    ("machine", "characters", "expected"),
    [
        ({}, 10**8, 8),
        ({}, 200_000, 3),
        ({}, 100_000, 1),
        ({}, 0, 1),
        ({"memory": 8 * GB}, 10**8, 3),
        ({"memory": GB}, 10**8, 1),
        ({"device": "cuda"}, 10**8, 1),
        ({"daemon": True}, 10**8, 1),
    ],
)
def test_the_default_number_of_workers(monkeypatch, machine, characters, expected):
    machine = SimpleNamespace(**{"memory": 64 * GB, "device": "cpu", "daemon": False} | machine)
    monkeypatch.setattr(executors, "usable_cores", lambda: 8)
    monkeypatch.setattr(executors, "free_memory", lambda: machine.memory)
    monkeypatch.setattr(hardware, "device", lambda: torch.device(machine.device))
    monkeypatch.setattr(multiprocessing, "current_process", lambda: machine)
    assert executors.default_count(characters) == expected


@pytest.mark.parametrize(
    ("listing", "limits", "expected"),
    [
        (None, {}, 60),
        ("0::/", {"memory.max": "max"}, 60),
        ("0::/", {"memory.max": 4 * GB}, 3),
        ("0::/job/step", {"job/memory.max": 8 * GB, "job/step/memory.max": "max"}, 7),
        ("4:memory:/docker/abc\n0::/", {"memory/memory.limit_in_bytes": 2 * GB}, 1),
    ],
)
def test_free_memory_is_the_containers(tmp_path, monkeypatch, listing, limits, expected):
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, content in (files | ({"proc/self/cgroup": listing} if listing else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=60 * GB))
    monkeypatch.setattr(psutil.Process, "memory_info", lambda self: SimpleNamespace(rss=GB))
    assert environment.free_memory(tmp_path) == expected * GB


def test_map_keeps_the_order_and_reads_little_ahead(monkeypatch):
    monkeypatch.setattr(workers, "BATCH_BYTES", 100)
    numbers = count()
    with ThreadPoolExecutor(3) as threads:
        results = Workers(threads, lambda: 3).map(operator.neg, numbers)
        assert [*islice(results, 1000)] == [-number for number in range(1000)]
    assert next(numbers) < 1300
