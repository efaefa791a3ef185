"""Chapter 9: texts of different lengths, truncated and padded into one rectangular batch."""

from collections.abc import Callable

from minitok import MinitokError
from minitok.core import batches
from minitok.core.spans import Span
from minitok.course.display.markup import (
    Html,
    chip,
    counted,
    join,
    line,
    sideways,
    table_of,
    table_row,
    tag,
)
from minitok.course.display.tokens import AnyTokenizer, TokenView
from minitok.course.translation.language import say
from minitok.course.widgets.controls import checkbox, choice, row, slider, text_box
from minitok.course.widgets.copies import on_copies
from minitok.course.widgets.panel import Panel

PAD_ID = -1
MOST_ROWS = 40
CELL = "text-align:center;padding:1px;border:1px solid #888888;white-space:nowrap;font-size:12px"


@on_copies
def batch_grid(
    tokenizer: AnyTokenizer,
    texts: list[str],
    pad_batch: Callable[..., tuple[list[list[int]], list[list[int]]]] = batches.pad_batch,
    windows: Callable[[int, int, int], list[Span]] = batches.windows,
) -> Panel:
    """The texts as a batch, with each token's attention mask. Each typed line is one text."""
    view = TokenView(tokenizer)

    def draw_cell(token_id: int, mask: int) -> Html:
        box = chip(say("pad"), "special") if token_id == PAD_ID else view.draw(token_id)
        return tag("td", CELL, box, tag("span", "display:block", f"{mask} "))

    def draw(lines: str, size: int, side: str, overflow: bool, stride: int) -> Html:
        if stride >= size:
            raise MinitokError(
                say("The stride must be less than the max length, or no window would advance.")
            )
        most_windows = None if overflow else 1
        batch, row_names = [], []
        for number, text in enumerate(filter(str.strip, lines.split("\n")), start=1):
            ids = tokenizer.encode(text).ids
            for start, end in windows(len(ids), size, stride)[:most_windows]:
                batch.append(ids[start:end])
                row_names.append(say("text {number}", number=number))
        rows, masks = pad_batch(batch, PAD_ID, side)
        named_rows = list(zip(row_names, rows, masks, strict=True))
        drawn = [
            table_row([tag("td", CELL, name), *map(draw_cell, ids, mask)])
            for name, ids, mask in named_rows[:MOST_ROWS]
        ]
        sizes = say(
            "{rows}, {positions}. Not padding: {real:,}.",
            rows=counted(len(rows), "row"),
            positions=counted(sum(map(len, rows)), "position"),
            real=sum(map(sum, masks)),
        )
        limit = say("Only the first {count} rows are drawn.", count=MOST_ROWS)
        return join(
            sideways(table_of(drawn)),  # a rectangle cannot wrap
            line(limit) if len(rows) > MOST_ROWS else "",
            line(sizes),
            line(say("The number under each token is its attention mask.")),
        )

    controls = {
        "lines": text_box(say("Texts"), "\n".join(texts), rows=3),
        "size": slider(say("Max length"), 8, low=2, high=14),
        "side": choice(say("Pad on the"), [(say("right"), "right"), (say("left"), "left")]),
        "overflow": checkbox(say("Keep the overflow"), True),
        "stride": slider(say("Stride"), 1, low=0, high=4),
    }
    lines, size, side, overflow, stride = controls.values()
    return Panel(draw, controls, [lines, row(size, side), row(stride, overflow)])
