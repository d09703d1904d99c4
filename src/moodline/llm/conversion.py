"""Quantizes a SmolLM checkpoint to GGUF, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray

from moodline import progress

CHECKPOINT_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")

# Narrower models lose too much at four bits, and are quick anyway.
_FOUR_BIT_WIDTH = 2048
_ROWS_AT_ONCE = 256


def convert(checkpoint: Path, destination: Path) -> None:
    config, tokenizer, tokenizer_config = (
        json.loads((checkpoint / name).read_bytes()) for name in CHECKPOINT_FILES[:3]
    )
    writer = gguf.GGUFWriter(destination, "llama", use_temp_file=True)
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, tokenizer)
    writer.add_chat_template(tokenizer_config["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with (
        SafetensorsLocal(checkpoint / CHECKPOINT_FILES[3]) as tensors,
        progress.task("Quantizing the model", len(tensors)) as advance,
    ):
        for source_name, tensor in tensors.items():
            name = str(names.get_name(source_name, try_suffixes=(".weight",)))
            halves = tensor.mmap_bytes().view(np.uint16).reshape(tensor.shape)
            kind = _storage(name, halves.ndim, config["hidden_size"])
            packed = _quantize(_pair_rotary_rows(name, halves, config), kind)
            writer.add_tensor(name, packed, raw_dtype=kind)
            advance(1)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _storage(name: str, dimensions: int, width: int) -> gguf.GGMLQuantizationType:
    if dimensions == 1:
        return gguf.GGMLQuantizationType.F32
    if width < _FOUR_BIT_WIDTH or not name.startswith("blk."):
        return gguf.GGMLQuantizationType.Q8_0
    return gguf.GGMLQuantizationType.Q4_0


def _quantize(halves: NDArray[np.uint16], kind: gguf.GGMLQuantizationType) -> NDArray[Any]:
    pieces = []
    for start in range(0, len(halves), _ROWS_AT_ONCE):
        # A bfloat16 is the upper half of a float32.
        rows = (halves[start : start + _ROWS_AT_ONCE].astype(np.uint32) << 16).view(np.float32)
        pieces.append(gguf.quants.quantize(rows, kind))
    return np.concatenate(pieces)


def _pair_rotary_rows(
    name: str, weights: NDArray[np.uint16], config: dict[str, Any]
) -> NDArray[np.uint16]:
    """llama.cpp rotates neighbouring rows of a head; the checkpoint pairs its two halves."""
    if ".attn_q." not in name and ".attn_k." not in name:
        return weights
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    by_half = weights.reshape(-1, 2, half_head, weights.shape[1])
    return by_half.swapaxes(1, 2).reshape(weights.shape)


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]
) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
