"""Write models/layer.onnx: one transformer layer that takes its weights as inputs, for the reranker and the reader."""

import onnx
from onnx import TensorProto, helper

from notes_connector.recall.search.transformer import GRAPH

HEADS = 12
EPSILON = 1e-12
FUSED = "com.microsoft"
Quantised = tuple[str, str]  # the bytes, and each row's scale


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.inputs: dict[str, onnx.ValueInfoProto] = {}

    def given(self, name: str, kind: int = TensorProto.FLOAT, rank: int = 1) -> str:
        self.inputs[name] = helper.make_tensor_value_info(name, kind, [None] * rank)
        return name

    def add(self, operator: str, *inputs: str, domain: str = "", **attributes: object) -> str:
        output = f"t{len(self.nodes)}"
        node = helper.make_node(operator, inputs, [output], domain=domain)
        node.attribute.extend(helper.make_attribute(name, value) for name, value in attributes.items())
        self.nodes.append(node)
        return output

    def quantise(self, states: str) -> Quantised:
        """Token by token, so that no text's result depends on the others that are read with it."""
        largest = self.add("ReduceMax", self.add("Abs", states), axes=[-1])
        return self.add("QuantizeLinear", self.add("Div", states, largest), "step", "zero"), largest

    def dense(self, states: Quantised, name: str) -> str:
        weights, scale = self.given(f"{name}.weight", TensorProto.INT8, 2), self.given(f"{name}.scale")
        product = self.add("MatMulIntegerToFloat", states[0], weights, "step", scale, "zero", domain=FUSED)
        return self.add("Add", self.add("Mul", product, states[1]), self.given(f"{name}.bias"))

    def merge(self, states: str, change: str, name: str) -> str:
        change = self.dense(self.quantise(change), f"{name}.dense")
        norm = self.given(f"{name}.LayerNorm.weight"), self.given(f"{name}.LayerNorm.bias")
        return self.add("SkipLayerNormalization", states, change, *norm, domain=FUSED, epsilon=EPSILON)


def build() -> onnx.ModelProto:
    """The texts lie end to end in `states`, and are padded to one length only for attention."""
    graph = Graph()
    states = graph.given("states", rank=3)
    padded, lengths = graph.given("padded", TensorProto.INT64, 2), graph.given("lengths", TensorProto.INT32)
    kept, places = graph.given("kept", TensorProto.INT64), graph.given("places", TensorProto.INT64, 3)
    small = graph.quantise(graph.add("Squeeze", states, "first"))
    parts = [
        graph.add("Gather", graph.dense(small, f"attention.self.{part}"), padded) for part in ("query", "key", "value")
    ]
    mixed = graph.add("MultiHeadAttention", *parts, "", lengths, domain=FUSED, num_heads=HEADS)
    states = graph.add("Gather", states, kept, axis=1)
    states = graph.merge(states, graph.add("GatherND", mixed, places), "attention.output")
    wide = graph.add("Gelu", graph.dense(graph.quantise(states), "intermediate.dense"), domain=FUSED)
    output = helper.make_tensor_value_info(graph.merge(states, wide, "output"), TensorProto.FLOAT, [None] * 3)
    constants = [
        helper.make_tensor("step", TensorProto.FLOAT, [], [1 / 127]),
        helper.make_tensor("zero", TensorProto.UINT8, [], [128]),
        helper.make_tensor("first", TensorProto.INT64, [1], [0]),
    ]
    return helper.make_model(
        helper.make_graph(graph.nodes, "layer", list(graph.inputs.values()), [output], constants),
        ir_version=8,
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
    )


if __name__ == "__main__":
    GRAPH.write_bytes(build().SerializeToString())
    print(f"Wrote {GRAPH}")
