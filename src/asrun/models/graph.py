"""A small writer of ONNX graphs, which streams their weights to disk as they are added."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from asrun.core.audio import Floats

CONTRIB = "com.microsoft"
_INLINE_BYTES = 1024
_ALIGNMENT = 4096
# With 7-bit weights, two products of a byte and a weight fit the 16 bits that AVX2 adds them in.
_LARGEST_WEIGHT = 63

Value = str | NDArray[Any]
"""A tensor's name, or a constant."""


def ints(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)


def quantised(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """The weight as whole numbers, and the scale of each of its rows."""
    scales = np.maximum(np.abs(weight).max(axis=-1), 1e-12) / _LARGEST_WEIGHT
    return np.rint(weight / scales[..., None]).astype(np.int8), scales


class Graph:
    """An ONNX graph under construction. Each method adds nodes and returns the name of their output."""

    def __init__(self, weights: BinaryIO, *, int8: bool) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.inputs: list[onnx.ValueInfoProto] = []
        self.outputs: list[onnx.ValueInfoProto] = []
        self._weights = weights
        self.int8 = int8
        self._names = (f"t{number}" for number in count())

    def input(self, name: str, *shape: int | str, dtype: int = onnx.TensorProto.FLOAT) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, dtype, shape))
        return name

    def output(self, **values: str) -> None:
        for name, value in values.items():
            self.nodes.append(helper.make_node("Identity", [value], [name]))
            self.outputs.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        return self._node(kind, inputs, 1, attributes)[0]

    def split(self, value: str, sizes: Sequence[int], axis: int) -> list[str]:
        return self._node("Split", (value, ints(*sizes)), len(sizes), {"axis": axis})

    def silu(self, value: str) -> str:
        return self.op("QuickGelu", value, alpha=1.0, domain=CONTRIB)

    def linear(self, value: str, weight: Floats, bias: Floats | None = None, *, exact: bool = False) -> str:
        """value @ weight.T + bias, in int8 with one scale for each output unless `exact`."""
        if exact or not self.int8:
            product = self.op("MatMul", value, weight.T)
            return product if bias is None else self.op("Add", product, bias)
        whole, scales = quantised(weight)
        offset: tuple[Value, ...] = () if bias is None else ("", bias)
        return self.op("DynamicQuantizeMatMul", value, whole.T, scales, *offset, domain=CONTRIB)

    def _node(self, kind: str, inputs: tuple[Value, ...], outputs: int, attributes: Mapping[str, Any]) -> list[str]:
        sources = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        names = [next(self._names) for _ in range(outputs)]
        self.nodes.append(helper.make_node(kind, sources, names, **attributes))
        return names

    def _constant(self, array: NDArray[Any]) -> str:
        tensor = numpy_helper.from_array(array, next(self._names))
        if array.nbytes > _INLINE_BYTES:
            self._weights.write(bytes(-self._weights.tell() % _ALIGNMENT))
            place = {"location": Path(self._weights.name).name, "offset": self._weights.tell(), "length": array.nbytes}
            self._weights.write(tensor.raw_data)
            # A fresh message, since protobuf keeps the memory of a cleared field.
            tensor = onnx.TensorProto(name=tensor.name, dims=tensor.dims, data_type=tensor.data_type)
            tensor.data_location = onnx.TensorProto.EXTERNAL
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return tensor.name


@contextmanager
def writing_graph(path: Path, *, int8: bool) -> Iterator[Graph]:
    """Yield an empty graph, and save it as `path` with a .weights file beside it."""
    with path.with_suffix(".weights").open("wb") as weights:
        graph = Graph(weights, int8=int8)
        yield graph
    body = helper.make_graph(graph.nodes, path.stem, graph.inputs, graph.outputs, graph.constants)
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid(CONTRIB, 1)]
    path.write_bytes(helper.make_model(body, opset_imports=opsets, ir_version=9).SerializeToString())
