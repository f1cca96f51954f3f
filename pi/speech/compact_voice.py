"""Piper's default voice in half of the memory: its weights are bytes until used, and its wave is made in parts."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notes_connector.core.downloads import FOLDER_MODE
from notes_connector.core.errors import Unavailable
from notes_connector.core.files import locked_folder, sync_folder

FOLDER = "compact-1"  # number it anew when the method, or the pinned voice, changes
READER, VOCODER = "reader.onnx", "vocoder.onnx"  # from sounds to frames, and from frames to the wave
ROUNDED = ("/enc_p/", "/flow/")  # nine tenths of the weights, and none of the vocoder's
PART, CONTEXT = 90, 10  # frames: the vocoder hears so many to each side of one
SAMPLES_A_FRAME = 256


class CompactVoice:
    """Stands in for the voice's ONNX session."""

    def __init__(self, folder: Path, open_session: Callable[[Path], Any]) -> None:
        self._reader, self._vocoder = open_session(folder / READER), open_session(folder / VOCODER)

    def run(self, _outputs: None, inputs: dict[str, Any]) -> list[NDArray[np.float32]]:
        [frames], [given], parts = self._reader.run(None, inputs), self._vocoder.get_inputs(), []
        for start in range(0, frames.shape[2], PART):
            before = min(start, CONTEXT)
            [wave] = self._vocoder.run(None, {given.name: frames[:, :, start - before : start + PART + CONTEXT]})
            parts.append(wave.ravel()[before * SAMPLES_A_FRAME :][: PART * SAMPLES_A_FRAME])
        return [np.concatenate(parts)]


def prepare(model: Path) -> Path:
    """The folder is either whole or absent. A process of its own makes it, and gives back the memory that takes."""
    folder = model.with_name(FOLDER)
    if folder.is_dir():
        return folder
    try:
        with locked_folder(model.parent, FOLDER_MODE):
            if not folder.is_dir():
                part = folder.with_suffix(".part")
                shutil.rmtree(part, ignore_errors=True)
                part.mkdir()
                subprocess.run([sys.executable, "-P", "-m", __name__, model, part], check=True, capture_output=True)
                for path in (*part.iterdir(), part):
                    sync_folder(path)
                part.rename(folder)
    except (OSError, subprocess.CalledProcessError) as error:
        remedy = f'Check the space in {model.parent}, and run `pip install ".[pi]"`.'
        raise Unavailable("Couldn't get Piper's voice ready.", remedy) from error
    return folder


def split(source: Path, target: Path) -> None:
    import onnx
    from onnx.utils import Extractor

    model = onnx.load(source)
    graph = model.graph
    frames = next(node.input[0] for node in graph.node if node.name.startswith("/dec/"))
    graph.value_info.append(onnx.helper.make_tensor_value_info(frames, onnx.TensorProto.FLOAT, [1, "depth", "frames"]))
    extractor = Extractor(model)
    onnx.save(extractor.extract_model([frames], [graph.output[0].name]), target / VOCODER)
    reader = extractor.extract_model([given.name for given in graph.input], [frames])
    _round_weights(reader.graph)
    onnx.save(reader, target / READER)


def _round_weights(graph: Any) -> None:
    from onnx.helper import make_node
    from onnx.numpy_helper import from_array, to_array

    tensors = {tensor.name: tensor for tensor in graph.initializer}
    for node in list(graph.node):
        if node.op_type == "Conv" and node.name.startswith(ROUNDED):
            name = node.input[1]
            weights = to_array(tensors[name])
            step = np.maximum(np.abs(weights).max(axis=(1, 2)), 1e-12) / 127
            tensors[name].CopyFrom(from_array(np.rint(weights / step[:, None, None]).astype(np.int8), f"{name}.bytes"))
            graph.initializer.append(from_array(step.astype(np.float32), f"{name}.step"))
            # At the front, it is run just before its use. Beside that, all would be run at the start.
            graph.node.insert(0, make_node("DequantizeLinear", [f"{name}.bytes", f"{name}.step"], [name], axis=0))


if __name__ == "__main__":
    split(*map(Path, sys.argv[1:]))
