"""Catches device mix-ups without a GPU, by making CPU tensors follow a GPU's rules."""

import pytest
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from crosscoref import Resolver, hardware
from crosscoref.environment import reporting_full_memory
from crosscoref.errors import CrosscorefError
from crosscoref.resolve.model import Model

from helpers import BRIEF, Pipeline, small

FAR = torch.device("cpu", 1)


def is_far(value):
    return getattr(value, "far", False)


class TwoDevices(TorchFunctionMode):
    """Tensors moved to FAR may not meet others, or NumPy, until they are moved back."""

    moves = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        name = (
            getattr(getattr(function, "__self__", None), "__name__", "") + "." + function.__name__
        )
        name = name.removeprefix("torch.").removeprefix(".")
        leaves = tree_leaves((args, kwargs))
        tensors = [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]
        devices = [leaf for leaf in leaves if isinstance(leaf, torch.device)]
        far = any(map(is_far, tensors))
        if name == "device.__get__" and far:
            return FAR
        if name in ("numpy", "__array__") and far:
            raise RuntimeError("a tensor on the device was read by NumPy")
        if name in ("__getitem__", "__setitem__"):
            assert is_far(args[0]) or not far, "a CPU tensor was indexed from the device"
            tensors = [t for t in (args[0], *args[2:]) if isinstance(t, torch.Tensor)]
        crosses = name in ("copy_", "to", "data.__set__") or "compatible" in name
        if far and not crosses and any(t.ndim and not is_far(t) for t in tensors):
            raise RuntimeError(f"{name} got tensors on two devices")
        result = function(*args, **kwargs)
        if name == "data.__set__":
            args[0].far = is_far(args[1])
        if name == "copy_":
            return result
        if devices or name == "cpu":
            far = FAR in devices
            self.moves += far
            if tensors and result is tensors[0] and far != is_far(result):
                result = result.view_as(result)
        for leaf in tree_leaves(list(result) if isinstance(result, tuple) else result):
            if isinstance(leaf, torch.Tensor):
                leaf.far = far
        return result


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    """Its own, so that no stage comes from the cache of a run on one device."""
    return Pipeline(tmp_path_factory.mktemp("devices"))


def test_the_check_can_fail():
    with TwoDevices():
        layer = torch.nn.Linear(2, 2).to(FAR)
        with pytest.raises(RuntimeError, match="two devices"):
            layer(torch.ones(2))
        with pytest.raises(RuntimeError, match="NumPy"):
            layer(torch.ones(2, device=FAR)).detach().numpy()


@pytest.mark.parametrize(
    "variant",
    "paraphrase autoencoder cattan-predicted fast-predicted news cross-encoder best".split(),
)
def test_training_and_clustering_keep_tensors_on_one_device(
    pipeline, encoder, variant, monkeypatch
):
    values = small(variant, encoder, **BRIEF)
    values |= {"barhom.epochs": 1, "cattan.epochs": 1, "cattan.mention_epochs": 1}
    values |= {
        "cross_encoder.frozen": 0.5,
        "cross_encoder.sentences": True,
        "cross_encoder.fade": 0.5,
    }
    pipeline.run(values, "embed_document")
    monkeypatch.setattr(hardware, "device", lambda: FAR)
    with TwoDevices() as mode:
        pipeline.run(values, "cluster")
    assert mode.moves


def test_the_device_can_be_chosen(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.delenv("CROSSCOREF_DEVICE", raising=False)
    assert hardware.device().type == "cuda"
    monkeypatch.setenv("CROSSCOREF_DEVICE", "cpu")
    assert hardware.device().type == "cpu"
    monkeypatch.setenv("CROSSCOREF_DEVICE", "tpu")
    with pytest.raises(CrosscorefError, match="choose from"):
        hardware.device()


@pytest.mark.parametrize(
    ("card", "device", "dtype"),
    [
        ((6, 1), "cpu", torch.float32),
        ((7, 5), "cuda", torch.float32),
        ((8, 6), "cuda", torch.bfloat16),
    ],
)
def test_an_old_card_gets_what_it_can_run(monkeypatch, card, device, dtype):
    monkeypatch.delenv("CROSSCOREF_DEVICE", raising=False)
    monkeypatch.setenv("CROSSCOREF_PRECISION", "auto")
    monkeypatch.setattr(hardware, "_can_run", hardware._can_run.__wrapped__)
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90a", "compute_120"])
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda on: card)
    assert (hardware.device().type, hardware.precision(torch.device("cuda"))) == (device, dtype)


def test_mps_is_used_only_if_asked_for(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.delenv("CROSSCOREF_DEVICE", raising=False)
    assert hardware.device().type == "cpu"
    monkeypatch.setenv("CROSSCOREF_DEVICE", "mps")
    assert hardware.device().type == "mps"


@pytest.mark.parametrize(
    ("level", "features", "by_default", "if_forced"),
    [
        ("DEFAULT", [], False, False),
        ("AVX2", [], True, True),
        ("AVX512", [], False, False),
        ("AVX512", ["avx512_vnni"], True, True),
        ("AVX512", ["avx512_vnni", "avx512_bf16"], False, True),
    ],
)
def test_int8_is_used_only_where_it_is_quick(
    monkeypatch, caplog, level, features, by_default, if_forced
):
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: level)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(features, True))
    for name, expected in (("auto", by_default), ("int8", if_forced), ("float32", False)):
        monkeypatch.setenv("CROSSCOREF_PRECISION", name)
        assert hardware.prefers_int8(torch.device("cpu")) == expected
    assert ("using float32" in caplog.text) != if_forced


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 MiB."),
        RuntimeError("CUDA error: out of memory"),
        RuntimeError("MPS backend out of memory (MPS allocated: 9.00 GB)"),
    ],
)
def test_a_full_gpu_is_not_a_damaged_model(monkeypatch, error):
    def fail(*arguments, **options):
        raise error

    monkeypatch.setattr(torch.nn.Module, "to", fail)
    with pytest.raises(CrosscorefError, match=r"^the GPU is out of memory"):
        _ = Model("fast").system
    with pytest.raises(CrosscorefError, match=r"^the GPU is out of memory"):
        Resolver.load("fast").resolve(["Acme bought Bolt."])


def test_full_memory_is_named_as_such():
    with pytest.raises(CrosscorefError, match="machine is out of memory"), reporting_full_memory():
        torch.empty(2**60, dtype=torch.uint8)


def test_float32_turns_off_tf32(monkeypatch):
    monkeypatch.setenv("CROSSCOREF_PRECISION", "float32")
    torch.backends.cudnn.allow_tf32 = True
    hardware.device()
    assert not torch.backends.cudnn.allow_tf32
