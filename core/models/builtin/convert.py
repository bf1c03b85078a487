"""Converts a Llama or Granite model from the hub's safetensors to llama.cpp's GGUF."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (importing it teaches NumPy the weights' bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from core.base.messages import Progress, message

Kind = gguf.GGMLQuantizationType
Q8 = Kind.Q8_0
BY_BITS = {
    16: (Kind.BF16, gguf.LlamaFileType.MOSTLY_BF16),
    8: (Q8, gguf.LlamaFileType.MOSTLY_Q8_0),
}
# By the config's `model_type`: llama.cpp's architecture, and its name for the pre-tokenizer.
FAMILIES = {
    "granite": (gguf.MODEL_ARCH.GRANITE, "refact"),
    "llama": (gguf.MODEL_ARCH.LLAMA, "smollm"),
}


def convert(folder: Path, target: Path, progress: Progress, bits: int = 8) -> None:
    """With 16 bits, the weights stay as they were published."""
    config = _read(folder / "config.json")
    architecture, pre_tokenizer = FAMILIES[config["model_type"]]
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    unfinished = target.with_suffix(".part")
    writer = gguf.GGUFWriter(unfinished, gguf.MODEL_ARCH_NAMES[architecture])
    try:
        _add_config(writer, config)
        writer.add_file_type(BY_BITS[bits][1])
        _add_vocabulary(writer, folder, config, pre_tokenizer)

        # The header lists every tensor; the data then follows one at a time, to save memory.
        tensors = _list_tensors(folder)
        for _, name, shape in tensors:
            kind = _kind(shape, bits)
            size = int(np.prod(gguf.quant_shape_to_byte_shape(shape, kind)))
            gguf_name = str(names.get_name(name, try_suffixes=(".weight",)))
            writer.add_tensor_info(gguf_name, shape, np.dtype(np.float32), size, raw_dtype=kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for number, (path, name, shape) in enumerate(tensors):
            progress(message("doing.converting"), number / len(tensors))
            weights = _weights(path, name, config)
            writer.write_tensor_data(gguf.quantize(weights, _kind(shape, bits)))
        writer.close()
        unfinished.replace(target)
    finally:
        writer.close()
        unfinished.unlink(missing_ok=True)


def _read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _list_tensors(folder: Path) -> list[tuple[Path, str, list[int]]]:
    tensors = []
    for path in sorted(folder.glob("*.safetensors")):
        with safe_open(path, "np") as shard:
            names = shard.keys()
            tensors += [(path, name, shard.get_slice(name).get_shape()) for name in names]
    return tensors


def _kind(shape: list[int], bits: int) -> Kind:
    return BY_BITS[bits][0] if len(shape) == 2 else Kind.F32


def _weights(path: Path, name: str, config: dict[str, Any]) -> NDArray[np.float32]:
    with safe_open(path, "np") as shard:
        weights: NDArray[np.float32] = shard.get_tensor(name).astype(np.float32)
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    if count := heads.get(name.split(".")[-2]):
        # Rotary embeddings pair the two halves of a head; llama.cpp pairs neighbouring rows.
        halves = weights.reshape(count, 2, -1, weights.shape[1])
        weights = halves.swapaxes(1, 2).reshape(weights.shape)
    return weights


def _add_config(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    setters = {
        "max_position_embeddings": writer.add_context_length,
        "hidden_size": writer.add_embedding_length,
        "num_hidden_layers": writer.add_block_count,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
        "rope_theta": writer.add_rope_freq_base,
        "vocab_size": writer.add_vocab_size,
        "bos_token_id": writer.add_bos_token_id,
        "eos_token_id": writer.add_eos_token_id,
        # Granite is Llama with these four scales.
        "attention_multiplier": writer.add_attention_scale,
        "embedding_multiplier": writer.add_embedding_scale,
        "residual_multiplier": writer.add_residual_scale,
        "logits_scaling": writer.add_logit_scale,
    }
    for key, setter in setters.items():
        if key in config:
            setter(config[key])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_vocabulary(
    writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], pre_tokenizer: str
) -> None:
    tokenizer = _read(folder / "tokenizer.json")
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()} | added
    numbers = range(config["vocab_size"])
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list([tokens[number] for number in numbers])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if n in added else gguf.TokenType.NORMAL for n in numbers]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_read(folder / "tokenizer_config.json")["chat_template"])
