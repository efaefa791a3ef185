"""The one place that draws with matplotlib, so that the browser edition can stand in for it."""

import io
import logging
from collections.abc import Mapping, Sequence
from itertools import cycle

from minitok.shared.optional import needs


def png(
    x: Sequence[float],
    lines: Mapping[str, Sequence[float]],
    x_label: str,
    y_label: str,
    log: bool,
    doubling: bool,
) -> bytes:
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # its first-run notice
    figure = needs("matplotlib.figure").Figure(figsize=(6.2, 3.3), dpi=130, layout="constrained")
    axes = figure.subplots()
    for (label, values), style in zip(lines.items(), cycle(["o-", "s--", "^:", "d-."])):
        axes.plot(x, values, style, label=label, markersize=4)
    axes.set_xlabel(x_label, parse_math=False)
    axes.set_ylabel(y_label, parse_math=False)
    axes.set(**{"xscale": "log", "yscale": "log"} if log else {"ylim": (0, None)})
    if doubling:
        axes.set_xscale("log", base=2)
    axes.minorticks_off()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,.10g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    for label in axes.legend(frameon=False).get_texts():
        label.set_parse_math(False)
    figure.savefig(image := io.BytesIO(), format="png", metadata={"Software": None})
    return image.getvalue()
