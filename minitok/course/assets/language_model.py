"""`real_model`: SmolLM2-135M-Instruct, run with NumPy, as a function from ids to scores.

It is a Llama. Each id becomes its row of a table. Each of 30 layers then lets every row take
something from the rows before it (attention), and works on each row by itself (feed-forward). The
last row is compared with every row of the same table, which gives a score for each id.
"""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from minitok.course.assets.model_files import LANGUAGE_MODEL_FILES, model_file
from minitok.errors import MinitokError
from minitok.shared.arguments import require_id
from minitok.shared.optional import needs

Array = Any  # NumPy is imported only when it is needed, since in a browser that is a download
TABLE = "model.embed_tokens.weight"
START_OF_TEXT = 0  # <|endoftext|>, which stood between the documents that it was trained on
ROWS_AT_ONCE = 256  # a longer text is read in parts, to save memory


def softmax(scores: Array) -> Array:
    powers = needs("numpy").exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


class RealModel:
    """Called with a list of ids, it gives an array with a score for each id that may come next.

    It keeps its work on the last ids that it was given, and reads only those that differ from them.
    `ids_read` counts the ids that it has had to read.
    """

    def __init__(self, config: dict[str, Any], weights: dict[str, Array]) -> None:
        self._config = config
        self._weights = weights
        self._ids: list[int] = []
        self._last_rows: Array = None  # what the last layer gave for each of those ids
        self._keys_and_values: dict[int, Array] = {}  # what attention looks at, for each layer
        self.ids_read = 0

    def __repr__(self) -> str:
        return f"<SmolLM2-135M-Instruct, with {len(self.table):,} rows in its table>"

    @property
    def table(self) -> Array:
        """A row of numbers for each id. It is both the embedding and the projection."""
        table = self._weights[TABLE].view()
        table.flags.writeable = False  # every model in this kernel shares it
        return table

    @property
    def parameters(self) -> int:
        """How many numbers the model has learned, those of its table included."""
        return sum(weight.size for weight in self._weights.values())

    @property
    def chat_template(self) -> str:
        """The Jinja template that is published with the model."""
        return str(self._config["chat_template"])

    def grown(self, new_rows: Array) -> "RealModel":
        """Another model, whose table has these rows after the old ones."""
        numpy = needs("numpy")
        new_rows = numpy.asarray(new_rows, "float32")
        if new_rows.shape[1:] != self.table.shape[1:]:
            raise MinitokError(f"Give a list of rows, each of {self.table.shape[1]} numbers.")
        table = numpy.vstack([self.table, new_rows])
        return RealModel(self._config, self._weights | {TABLE: table})

    def __call__(self, ids: Iterable[int]) -> Array:
        return self.table @ self._read(ids)[-1]

    def after_each(self, ids: Iterable[int]) -> Array:
        """A row of scores for each of these ids: those that it gives when it has read that far."""
        return self._read(ids) @ self.table.T

    def _read(self, given: Iterable[int]) -> Array:
        """The last layer's row for each id."""
        ids = [require_id(token_id) for token_id in given] or [START_OF_TEXT]
        if max(ids) >= len(self.table):
            raise MinitokError(
                f"The model has no row for id {max(ids)}: its table has {len(self.table):,} rows."
            )
        if len(ids) > (most := self._config["max_position_embeddings"]):
            raise MinitokError(f"The model reads at most {most:,} ids, and this is {len(ids):,}.")
        shared = 0
        while shared < min(len(ids), len(self._ids)) and ids[shared] == self._ids[shared]:
            shared += 1
        for start in range(shared, len(ids), ROWS_AT_ONCE):
            part = ids[start : start + ROWS_AT_ONCE]
            self._ids = ids[:start]  # first, so that an interruption leaves nothing half done
            rows = self._run_layers(self.table[part], start)
            if start > 0:
                rows = needs("numpy").vstack([self._last_rows[:start], rows])
            self._last_rows = rows
            self._ids += part
            self.ids_read += len(part)
        return self._last_rows[: len(ids)]

    def _run_layers(self, rows: Array, start: int) -> Array:
        for layer in range(self._config["num_hidden_layers"]):
            name = f"model.layers.{layer}"
            rows = rows + self._attend(self._scaled(rows, f"{name}.input_layernorm"), layer, start)
            scaled = self._scaled(rows, f"{name}.post_attention_layernorm")
            rows = rows + self._feed_forward(scaled, f"{name}.mlp")
        return self._scaled(rows, "model.norm")

    def _times(self, rows: Array, name: str) -> Array:
        return rows @ self._weights[f"{name}.weight"].T

    def _scaled(self, rows: Array, name: str) -> Array:
        """Bring each row to the same length (RMSNorm)."""
        mean_square = (rows * rows).mean(axis=-1, keepdims=True) + self._config["rms_norm_eps"]
        return rows / mean_square**0.5 * self._weights[f"{name}.weight"]

    def _feed_forward(self, rows: Array, name: str) -> Array:
        gate = self._times(rows, f"{name}.gate_proj")
        gate *= (1 + needs("numpy").tanh(gate / 2)) / 2  # SiLU, in a form that cannot overflow
        return self._times(gate * self._times(rows, f"{name}.up_proj"), f"{name}.down_proj")

    def _rotated(self, heads: Array, start: int) -> Array:
        """Turn pairs of numbers by angles that grow with the position, to tell it the order."""
        numpy = needs("numpy")
        half = heads.shape[-1] // 2
        speeds = self._config["rope_theta"] ** -(numpy.arange(half) / half)
        angles = numpy.outer(start + numpy.arange(heads.shape[-2]), speeds)
        cosine, sine = numpy.cos(angles).astype("float32"), numpy.sin(angles).astype("float32")
        first, second = heads[..., :half], heads[..., half:]
        return numpy.concatenate(
            [first * cosine - second * sine, second * cosine + first * sine], -1
        )

    def _attend(self, rows: Array, layer: int, start: int) -> Array:
        numpy = needs("numpy")
        name = f"model.layers.{layer}.self_attn"
        width = rows.shape[1] // self._config["num_attention_heads"]
        groups = self._config["num_key_value_heads"]  # the queries of a group share their keys

        def heads(kind: str) -> Array:
            """Indexed by group, head within the group, position, and number."""
            projected = self._times(rows, f"{name}.{kind}_proj")
            return projected.reshape(len(rows), groups, -1, width).transpose(1, 2, 0, 3)

        keys_and_values = numpy.stack([self._rotated(heads("k"), start), heads("v")])
        if start > 0:
            earlier = self._keys_and_values[layer][..., :start, :]
            keys_and_values = numpy.concatenate([earlier, keys_and_values], axis=-2)
        self._keys_and_values[layer] = keys_and_values
        keys, values = keys_and_values
        fit = self._rotated(heads("q"), start) @ keys.swapaxes(-1, -2) / width**0.5
        is_earlier = numpy.tri(len(rows), start + len(rows), start, dtype=bool)
        mixed = softmax(numpy.where(is_earlier, fit, -numpy.inf)) @ values
        return self._times(mixed.transpose(2, 0, 1, 3).reshape(rows.shape), f"{name}.o_proj")


@cache
def loaded_model() -> tuple[dict[str, Any], dict[str, Array]]:
    """The settings and the weights."""
    model_config, tokenizer_config, weights_file = map(model_file, LANGUAGE_MODEL_FILES)
    config = json.loads(model_config.read_bytes()) | json.loads(tokenizer_config.read_bytes())
    needs("ml_dtypes")  # this teaches NumPy the weights' kind of number, bfloat16
    weights = needs("safetensors.numpy").load_file(weights_file)
    return config, {name: weight.astype("float32") for name, weight in weights.items()}


def real_model() -> RealModel:
    """A real language model, as a function from ids to scores. It is downloaded once (269 MB).

    Its tokenizer is `real_file("SmolLM2")`. It needs about 1 GB of memory.
    """
    return RealModel(*loaded_model())
