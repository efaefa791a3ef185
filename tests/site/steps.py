"""Small things that a learner does in the site's JupyterLite."""

from tools.site.visiting import NOTEBOOK, run_command

EXERCISES = "exercises/02_learning_merges.ipynb"
WRONG = "def count_pairs(words): return {}"
RIGHT = (
    "def count_pairs(words): "
    "return Counter(pair for w in words for pair in [*zip(w, w[1:])] * words[w])  # mine"
)


def shown(page):
    return page.locator(".jp-NotebookPanel:visible .jp-Notebook")


def go_to(page, words):
    """Only the cells in view are drawn."""
    page.evaluate(
        f"""words => {{
            const notebook = {NOTEBOOK}.content;
            const has = cell => cell.model.type == "code" && cell.model.sharedModel.source.includes(words);
            notebook.scrollToItem(notebook.activeCellIndex = notebook.widgets.findIndex(has));
        }}""",  # noqa: E501
        words,
    )
    return shown(page).locator(".jp-Cell.jp-mod-active")


def run_cell(page, words, typed=None):
    cell = go_to(page, words)
    if typed:
        cell.locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(typed)
    run_command(page, "notebook:run-cell")
    return cell.locator(".jp-OutputArea")


def downloaded(page, output, folder):
    with page.expect_download() as download:
        output.get_by_text(".zip").click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def wait_until_saved(page):
    page.wait_for_function(f"!{NOTEBOOK}.model.dirty")  # nobody presses Save


def stored(page, path):
    """The notebook as the browser has saved it."""
    get = "path => jupyterapp.serviceManager.contents.get(path, {content: true, format: 'json'})"
    return page.evaluate(get, path)["content"]


def files_in(page, folder):
    """The paths of the files that the browser has under this folder."""
    get = "path => jupyterapp.serviceManager.contents.get(path, {content: true})"
    paths = []
    for entry in page.evaluate(get, folder)["content"]:
        paths += files_in(page, entry["path"]) if entry["type"] == "directory" else [entry["path"]]
    return paths


def store(page, path, notebook):
    save = """([path, content]) => jupyterapp.serviceManager.contents
        .save(path, {type: "notebook", format: "json", content})"""
    page.evaluate(save, [path, notebook])


def text_of(notebook):
    return "\n".join("".join(cell["source"]) for cell in notebook["cells"])
