"""A GPU for machines without one: tensors claim to be on `cuda`, hold real values, and obey CUDA's rules.

Tensors on torch's `meta` device and its fake tensors have no values, so no search can run on them.
This finds a tensor in the wrong place. It says nothing of CUDA's kernels, precision or speed.
"""

import pytest
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

CUDA = torch.device("cuda", 0)
CLAIMS = {"device": CUDA, "is_cuda": True, "is_cpu": False}
MAY_MIX = {"copy_", "__set__", "_has_compatible_shallow_copy_type", "view_as", "expand_as"}
INDEXING = {"__getitem__", "__setitem__"}


def on_gpu(x):
    """The claim is its storage's, and so views and parameters share it."""
    return getattr(x.untyped_storage(), "claims_gpu", False)


def tensors_in(value):
    return [leaf for leaf in tree_leaves(value) if isinstance(leaf, Tensor)]


def placed(result, gpu):
    for x in tensors_in(result):
        x.untyped_storage().claims_gpu = gpu
    return result


class MockGPU(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.ran = set()  # the names of the functions that have run on it

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, dict(kwargs or {})
        if name == "__get__" and on_gpu(args[0]) and function.__self__.__name__ in CLAIMS:
            return CLAIMS[function.__self__.__name__]
        if name in ("to", "cpu", "cuda"):
            return self._move(name, *args, **kwargs)
        if name == "pin_memory":
            assert not on_gpu(args[0]), "only a tensor on the CPU can be pinned"
            return args[0]
        if name in ("numpy", "__array__") and on_gpu(args[0]):
            raise TypeError("can't convert a cuda tensor to numpy")
        if kwargs.get("device") is not None:
            gpu = torch.device(kwargs["device"]).type == "cuda"
            kwargs["device"] = "cpu" if gpu else kwargs["device"]
        else:
            gpu = self._place(name, args, kwargs)
        result = function(*args, **kwargs)
        if gpu:
            self.ran.add(name)
            given = {id(x) for x in tensors_in((args, kwargs))}  # what is changed in place stays where it is
            placed([x for x in tensors_in(result) if id(x) not in given], True)
        return result

    def _move(self, name, x, *args, **kwargs):
        like = args[0] if args and isinstance(args[0], Tensor) else None
        device, dtype, *_ = torch._C._nn._parse_to(*args, **{k: v for k, v in kwargs.items() if k != "copy"})
        where = name if name != "to" else device and device.type
        gpu = on_gpu(like) if like is not None else where == "cuda" if where else on_gpu(x)
        return placed(x.to(dtype or x.dtype, copy=gpu != on_gpu(x) or kwargs.get("copy", False)), gpu)

    def _place(self, name, args, kwargs):
        """Whether the result is on the GPU. Numbers and indices may come from the CPU; nothing else may."""
        tensors = tensors_in((args, kwargs))
        if name == "lstm" and isinstance(args[1], Tensor):  # of a packed sequence
            assert not on_gpu(tensors.pop(1)), "its batch sizes must be on the CPU"
        if name in INDEXING and on_gpu(args[0]):
            tensors = [args[0], *tensors_in(args[2:])]
        if not any(map(on_gpu, tensors)):
            return False
        if name in MAY_MIX:
            return on_gpu(args[0])
        if any(x.ndim and not on_gpu(x) for x in tensors) or "generator" in kwargs:
            raise RuntimeError(f"`{name}` expected all tensors to be on the same device")
        return True


@pytest.fixture
def gpu(monkeypatch):
    """With it, `--device cuda` works."""
    if torch.cuda.is_available():
        pytest.skip("tests/test_cuda.py uses the real one")
    for name, answer in {"is_available": True, "device_count": 1, "is_bf16_supported": False}.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer, **__: answer)
    with MockGPU() as mode:
        yield mode
