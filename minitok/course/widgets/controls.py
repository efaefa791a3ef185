"""The text boxes, sliders and buttons of the widgets, all labelled in one style."""

from collections.abc import Iterable
from typing import Any

from minitok.shared.optional import needs

Control = Any  # an ipywidgets widget; the package has no types
LABEL_STYLE = {"description_width": "90px"}
TEXT_LAYOUT = {"width": "98%", "max_width": "720px"}
SLIDER_LAYOUT = {"width": "330px"}

# Outside a text box, JupyterLab takes plain keys as commands: `r` turns the cell raw, and `d d`
# deletes it (ipywidgets issue 3912). The first listener keeps those keys inside our widgets.
# The second sends a box's text to Python before the news that Enter was pressed in it.
# A widget cannot run a <script>, but it does run the handler of an image that fails to load.
KEY_HANDLING = """<img alt="" src="data:," onerror="
    if (window.minitokHandlesKeys) return;
    window.minitokHandlesKeys = true;
    const isOurs = event => event.target.closest('.minitok-widget');
    document.body.addEventListener('keydown', event => {
        const isShortcut = event.ctrlKey || event.metaKey || event.altKey || event.key == 'Enter';
        if (isOurs(event) && !isShortcut) event.stopPropagation();
    });
    document.body.addEventListener('keydown', event => {
        if (isOurs(event) && event.key == 'Enter' && event.target.type == 'text') {
            event.target.dispatchEvent(new Event('change', {bubbles: true}));
        }
    }, {capture: true});
">"""


def ipywidget(class_name: str, *arguments: object, **options: object) -> Control:
    """Make a widget of the named class. ipywidgets is optional, so it is imported only now."""
    return getattr(needs("ipywidgets"), class_name)(*arguments, **options)


def labelled(class_name: str, label: str, **options: object) -> Control:
    return ipywidget(class_name, description=label, style=LABEL_STYLE, **options)


def text_box(label: str, value: str, rows: int = 1) -> Control:
    if rows == 1:
        return labelled("Text", label, value=value, layout=TEXT_LAYOUT)
    return labelled("Textarea", label, value=value, rows=rows, layout=TEXT_LAYOUT)


def slider(label: str, value: int, low: int, high: int, step: int = 1) -> Control:
    return labelled(
        "IntSlider", label, value=value, min=low, max=high, step=step, layout=SLIDER_LAYOUT
    )


def selection_slider(label: str, options: Iterable[object], index: int) -> Control:
    """A slider that stops only at these options, and starts at the one with this index."""
    return labelled(
        "SelectionSlider", label, options=list(options), index=index, layout=SLIDER_LAYOUT
    )


def choice(label: str, options: Iterable[object], value: object = None) -> Control:
    """A button for each option, of which one is pressed: the first, unless `value` is given.

    An option is a value or a (text, value) pair.
    """
    chosen = {} if value is None else {"value": value}
    style = LABEL_STYLE | {"button_width": "auto"}
    return ipywidget(
        "ToggleButtons", description=label, options=list(options), style=style, **chosen
    )


def checkbox(label: str, value: bool = False) -> Control:
    layout = {"width": "auto", "margin": "2px 4px 2px 16px"}
    return ipywidget("Checkbox", value, description=label, indent=False, layout=layout)


def button(label: str, class_name: str = "Button") -> Control:
    return ipywidget(class_name, description=label, tooltip=label, layout={"width": "80px"})


def row(*controls: Control) -> Control:
    return ipywidget("HBox", controls, layout={"flex_flow": "row wrap"})


def column(*rows: Control) -> Control:
    """The outermost box of a widget. Keys that are pressed in it do not edit the notebook."""
    key_handling = ipywidget("HTML", KEY_HANDLING, layout={"display": "none"})
    return ipywidget("VBox", [key_handling, *rows]).add_class("minitok-widget")
