"""The one place that calls transformers, to fetch a pretrained model by its hub name or from a folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from safetensors import SafetensorError

from graph2text.core.errors import UserError, missing_extra
from graph2text.settings import T5Shape

# A configuration could otherwise choose code to run: its own classes, or a kernel from the hub.
NO_CODE = {"trust_remote_code": False, "attn_implementation": "eager"}


@contextmanager
def loading(name: str, purpose: str) -> Iterator[Any]:
    """Give the transformers module, and turn its failures into one message."""
    try:
        import transformers
    except ImportError:
        raise missing_extra(purpose, "pretrained") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    except (OSError, ValueError, UnpicklingError, SafetensorError) as error:
        cause = str(error).strip().split("\n")[0]
        raise UserError(f"`{name}` cannot be loaded for {purpose}: {cause}") from None


def is_installed(name: str, purpose: str) -> bool:
    """Whether it is in the hub's cache on this machine, with no folder of the same name to take its place."""
    with loading(name, purpose):
        from huggingface_hub import try_to_load_from_cache

        with suppress(OSError, ValueError):  # it is no hub name
            return isinstance(try_to_load_from_cache(name, "config.json"), str) and not Path(name).exists()
    return False


def describe_t5(name: str) -> tuple[T5Shape, str]:
    """Its sizes, and its tokeniser as JSON."""
    with loading(name, "--backbone") as transformers:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.model_type != "t5" or config.feed_forward_proj not in ("relu", "gated-gelu"):
            raise UserError(f"--backbone takes T5 and Flan-T5 models; `{name}` is a {config.model_type}")
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    shape = T5Shape(
        vocabulary=config.vocab_size,
        width=config.d_model,
        heads=config.num_heads,
        head=config.d_kv,
        feed_forward=config.d_ff,
        encoder_layers=config.num_layers,
        decoder_layers=config.num_decoder_layers,
        gated=config.is_gated_act,
        tied=getattr(config, "scale_decoder_outputs", config.tie_word_embeddings),  # transformers 5, and 4
        buckets=config.relative_attention_num_buckets,
        max_distance=config.relative_attention_max_distance,
        epsilon=config.layer_norm_epsilon,
    )
    return shape, tokenizer.backend_tokenizer.to_str()


def t5_weights(name: str) -> dict[str, Any]:
    with loading(name, "--backbone") as transformers:
        return transformers.T5ForConditionalGeneration.from_pretrained(name, **NO_CODE).float().state_dict()
