"""A learner's own path through the site: by clicks and keys alone, and in one page."""

import re

import pytest
from playwright.sync_api import expect

from minitok.course.chapters import CHAPTERS
from minitok.course.notebooks.files import read_notebook
from minitok.course.translation.language import translate, using_language
from tests.learner import CHAPTER, index_of
from tests.site.steps import RIGHT, shown
from tests.support import ROOT
from tools.site.visiting import NOTEBOOK

ERRORS = "[data-mime-type='application/vnd.jupyter.stderr']"


def active_cell(page):
    return shown(page).locator(".jp-Cell.jp-mod-active")


def run_cells(page, count):
    """Press Shift+Enter this many times, then go back up to the last of those cells."""
    position = f"{NOTEBOOK}.content.activeCellIndex"
    below = page.evaluate(position) + count
    for _ in range(count):
        page.keyboard.press("Shift+Enter")
    # A page that has just opened holds these presses back, and an arrow key would overtake them.
    page.wait_for_function(f"{position} == {below}")
    page.keyboard.press("ArrowUp")


def run_down_to(page, name, words):
    """Press Shift+Enter from the top, until the cell with these words has run."""
    shown(page).locator(".jp-Cell .jp-InputPrompt").first.click()
    run_cells(page, index_of(words, read_notebook(ROOT / name).cells) + 1)
    expect(active_cell(page)).to_contain_text(words)
    expect(active_cell(page).locator(".jp-InputPrompt")).to_contain_text(re.compile(r"\d"))
    return active_cell(page).locator(".jp-OutputArea")


def follow(page, target, title):
    """Go down with the arrow key until the link is there, and click it."""
    link = shown(page).locator(f".jp-Cell.jp-mod-active a[href*='{target}']").last
    # A widget keeps the arrow keys until another cell is clicked.
    shown(page).locator(".jp-Cell.jp-mod-active + .jp-Cell .jp-InputPrompt").click()
    for _ in range(200):
        page.keyboard.press("ArrowDown")
        if link.is_visible():
            break
    link.click()
    expect(page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current")).to_have_text(title)


@pytest.mark.parametrize(("language", "folder"), [("en", ""), ("zh", "zh/")])
def test_from_the_front_page_to_chapter_3(page, site, language, folder):
    def said(text):
        with using_language(language):
            return translate(text)

    second, third = (f"{CHAPTERS[number].stem}.ipynb" for number in (2, 3))
    page.goto(site[0] + folder)
    page.locator(f"a[href$='{CHAPTERS[2].stem}.html']:visible").first.click()
    page.get_by_role("link", name=said("Open this notebook live")).click()

    stepper = run_down_to(page, CHAPTER, "widgets.training_stepper(")  # before Python is ready
    stepper.get_by_label(said("Guess first")).click()
    expect(stepper.get_by_text(said("Your guess"))).to_be_visible()
    stepper.get_by_role("button", name="e + s").click()
    expect(stepper).to_contain_text(said("most frequent pairs"))

    follow(page, f"exercises/{second}", f"exercises/{second}")
    check = run_down_to(page, f"exercises/{second}", 'check("count_pairs"')
    expect(check).to_contain_text(f"count_pairs: {said('not started')}")
    page.keyboard.press("ArrowUp")
    for key in ("Enter", "ControlOrMeta+a"):
        page.keyboard.press(key)
    page.keyboard.insert_text(RIGHT)
    run_cells(page, 2)  # the answer and its check
    expect(active_cell(page)).to_contain_text(f"count_pairs: {said('passed')}")

    follow(page, f"solutions/{second}", f"solutions/{second}")
    check = run_down_to(page, f"solutions/{second}", 'check("count_pairs"')
    expect(check).to_contain_text(f"merge_pair: {said('passed')}")

    follow(page, third, third)
    widget = run_down_to(page, f"notebooks/{third}", "widgets.encoding_stepper(")
    expect(widget.get_by_role("slider")).to_be_visible()
    expect(page.locator(ERRORS)).to_have_count(0)

    page.get_by_role("tab", name=second).first.click()
    page.get_by_role("link", name=said("Back to the book")).click()
    expect(page).to_have_url(f"{site[0]}{folder}notebooks/{CHAPTERS[2].stem}.html")
