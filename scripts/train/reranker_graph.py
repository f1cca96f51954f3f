"""Write models/reranker.onnx: the cross-encoder's graph without its weights, which are downloaded."""

import onnx
from onnx import TensorProto, helper, numpy_helper

from notes_connector.core.downloads import fetch
from notes_connector.recall.search.reranker import GRAPH, Checkpoint

LAYERS = 6
HEADS = 12
WIDTH = 384
EPSILON = 1e-12
FUSED = "com.microsoft"


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []

    def add(self, operator: str, *inputs: str, domain: str = "", **attributes: float) -> str:
        output = f"t{len(self.nodes)}"
        node = helper.make_node(operator, inputs, [output], domain=domain)
        node.attribute.extend(helper.make_attribute(name, value) for name, value in attributes.items())
        self.nodes.append(node)
        return output

    def dense(self, states: str, name: str) -> str:
        weights = (f"{name}.weight", f"{name}.scale", "", f"{name}.bias")
        return self.add("DynamicQuantizeMatMul", states, *weights, domain=FUSED)

    def normalise(self, states: str, name: str) -> str:
        return self.add("LayerNormalization", states, f"{name}.weight", f"{name}.bias", epsilon=EPSILON)

    def layer(self, states: str, name: str, *, first_token_only: bool) -> str:
        keys, values = (self.dense(states, f"{name}.attention.self.{part}") for part in ("key", "value"))
        if first_token_only:
            states = self.add("Gather", states, "first", axis=1)
        queries = self.dense(states, f"{name}.attention.self.query")
        mixed = self.add("MultiHeadAttention", queries, keys, values, domain=FUSED, num_heads=HEADS)
        states = self.add("Add", states, self.dense(mixed, f"{name}.attention.output.dense"))
        states = self.normalise(states, f"{name}.attention.output.LayerNorm")
        wide = self.add("Gelu", self.dense(states, f"{name}.intermediate.dense"), domain=FUSED)
        states = self.add("Add", states, self.dense(wide, f"{name}.output.dense"))
        return self.normalise(states, f"{name}.output.LayerNorm")


def build() -> onnx.ModelProto:
    graph = Graph()
    states = graph.normalise("embeddings", "bert.embeddings.LayerNorm")
    for number in range(LAYERS):
        # The score is read from the first token, so the last layer need compute no other.
        states = graph.layer(states, f"bert.encoder.layer.{number}", first_token_only=number == LAYERS - 1)
    score = graph.dense(graph.add("Tanh", graph.dense(states, "bert.pooler.dense")), "classifier")

    tensors = [helper.make_tensor("first", TensorProto.INT64, [1], [0])]
    for name, weights in Checkpoint(fetch("reranker")).layers().items():
        tensor = numpy_helper.from_array(weights, name)
        tensor.ClearField("raw_data")
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="supplied-when-loaded")
        tensors.append(tensor)
    inputs = [helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, [1, "tokens", WIDTH])]
    outputs = [helper.make_tensor_value_info(score, TensorProto.FLOAT, [1, 1, 1])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "reranker", inputs, outputs, tensors),
        ir_version=8,
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
    )


if __name__ == "__main__":
    GRAPH.write_bytes(build().SerializeToString())
    print(f"Wrote {GRAPH}")
