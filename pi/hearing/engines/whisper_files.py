"""Gets a Whisper model ready: downloads OpenAI's weights and converts them to CTranslate2's int8, without torch."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notes_connector.core.downloads import FOLDER_MODE, fetch, models_folder
from notes_connector.core.errors import Unavailable
from notes_connector.core.files import locked_folder, sync_folder

HEAD_WIDTH = 64
Weights = dict[str, NDArray[np.float32]]


def converted_folder(size: str) -> Path:
    return models_folder() / f"whisper-{size}-int8"


def prepare(size: str) -> Path:
    """The folder of the converted model, which is either whole or absent."""
    folder = converted_folder(size)
    if folder.is_dir():
        return folder
    try:
        with locked_folder(folder.parent, FOLDER_MODE):
            if not folder.is_dir():
                source = fetch(f"whisper-{size}", verify=True)
                _convert_apart(source, folder)
                shutil.rmtree(source)
    except (OSError, subprocess.CalledProcessError) as error:
        raise Unavailable(
            f"Couldn't convert the Whisper {size} model.",
            f"Check the free memory and the space in {folder.parent}, or choose a smaller model.",
        ) from error
    return folder


def _convert_apart(source: Path, folder: Path) -> None:
    """A process of its own gives back the memory that this takes."""
    part = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(part, ignore_errors=True)
    part.mkdir()
    subprocess.run([sys.executable, "-P", "-m", __name__, source, part], check=True, capture_output=True)
    for path in (*part.iterdir(), part):
        sync_folder(path)
    part.rename(folder)


def convert(source: Path, target: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from tokenizers import Tokenizer

    weights = _read_safetensors(source / "model.safetensors")
    tokens, width = weights["decoder.embed_tokens.weight"].shape
    layers = sum(name.startswith("encoder.") and name.endswith(".fc1.weight") for name in weights)
    spec = WhisperSpec(layers, width // HEAD_WIDTH, layers, width // HEAD_WIDTH)
    for name in ("conv1", "conv2"):
        _fill_linear(getattr(spec.encoder, name), weights, f"encoder.{name}")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    for side in ("encoder", "decoder"):
        stack = getattr(spec, side)
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        _fill_norm(stack.layer_norm, weights, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            _fill_layer(layer, weights, f"{side}.layers.{number}")

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(number) for number in range(tokens)])
    generation = json.loads((source / "generation_config.json").read_bytes())
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copy(source / "tokenizer.json", target)


def _read_safetensors(path: Path) -> Weights:
    content = np.memmap(path, np.uint8, "c")
    start = 8 + int.from_bytes(content[:8].tobytes(), "little")
    return {
        name.removeprefix("model."): np.asarray(content[start:][slice(*tensor["data_offsets"])])
        .view(np.float32)
        .reshape(tensor["shape"])
        for name, tensor in json.loads(content[8:start].tobytes()).items()
        if name != "__metadata__"
    }


def _fill_layer(layer: Any, weights: Weights, name: str) -> None:
    _fill_attention(layer.self_attention, weights, f"{name}.self_attn", (["q", "k", "v"], ["out"]))
    if name.startswith("decoder"):
        _fill_attention(layer.attention, weights, f"{name}.encoder_attn", (["q"], ["k", "v"], ["out"]))
    _fill_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
    _fill_linear(layer.ffn.linear_1, weights, f"{name}.fc2")
    _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")


def _fill_attention(attention: Any, weights: Weights, name: str, fused: tuple[list[str], ...]) -> None:
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")
    for linear, parts in zip(attention.linear, fused, strict=True):
        _fill_linear(linear, weights, *(f"{name}.{part}_proj" for part in parts))


def _fill_linear(linear: Any, weights: Weights, *names: str) -> None:
    matrices = {name: weights[f"{name}.weight"] for name in names}
    linear.weight = np.concatenate(list(matrices.values()))
    linear.bias = np.concatenate(
        [weights.get(f"{name}.bias", np.zeros(len(matrix), np.float32)) for name, matrix in matrices.items()]
    )


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
