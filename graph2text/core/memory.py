"""Running out of memory, on a CPU or a GPU. It needs no torch."""

from collections.abc import Iterator
from contextlib import contextmanager

from graph2text.core.errors import UserError

# Only torch's GPU allocator has an error class for it. Its CPU allocator, CUDA itself (as an
# AcceleratorError), cuBLAS and cuDNN say so in the words of a RuntimeError.
WORDS = (
    "out of memory",
    "allocate memory",
    "_ALLOC_FAILED",
    "_ALLOCATION_FAILED",
    "size calculation overflowed",
)


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, RuntimeError):
        return type(error).__name__ == "OutOfMemoryError" or any(words in str(error) for words in WORDS)
    return isinstance(error, MemoryError)


@contextmanager
def enough_memory(advice: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if is_out_of_memory(error):
            raise UserError(f"there is not enough memory; {advice}") from None
        raise
