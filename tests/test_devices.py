"""What a GPU's faults lead to, with the GPU mocked. tests/test_cuda.py needs a real one."""

import pytest
import torch

from graph2text.core import devices
from graph2text.core.errors import UserError
from graph2text.core.memory import is_out_of_memory


@pytest.fixture
def v100(monkeypatch):
    answers = {"is_available": True, "device_count": 1, "is_bf16_supported": False}
    answers |= {"get_device_capability": (7, 0), "get_device_name": "Tesla V100"}
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer, **__: answer)


@pytest.mark.parametrize(
    ("error", "advice"),
    [("no kernel image is available for execution", "cu126"), ("out of memory", "memory is full")],
)
def test_a_gpu_that_fails_is_passed_over_with_advice(error, advice, v100, monkeypatch, caplog):
    def fail(index):
        raise torch.AcceleratorError(f"CUDA error: {error}")

    monkeypatch.setattr(devices, "_try_gpu", fail)
    assert devices.choose_device("auto") == devices.CPU and advice in caplog.text
    with pytest.raises(UserError, match=advice):
        devices.choose_device("cuda")


def test_without_bf16_only_a_model_from_scratch_gets_fp16(v100):
    found = [
        devices.training_precision(torch.device("cuda"), 512, pretrained) for pretrained in (False, True)
    ]
    assert found == ["fp16", "fp32"]


def test_lack_of_memory_is_told_from_other_errors():
    assert is_out_of_memory(torch.OutOfMemoryError()) and is_out_of_memory(MemoryError())
    assert is_out_of_memory(
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate`")
    )
    assert not is_out_of_memory(torch.AcceleratorError("CUDA error: device-side assert triggered"))
