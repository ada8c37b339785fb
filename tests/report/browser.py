"""Open a report in Chromium, and find what a reader would find wrong with it."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from support import unavailable

PRINTED_WIDTH = 703
"""The pixels between the margins of A4."""
# A character that no font has is drawn just as an unassigned one is.
MISSING_GLYPHS = """() => {
    const pen = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
    pen.font = getComputedStyle(document.body).font;
    const drawn = text => {
        pen.clearRect(0, 0, 40, 40);
        pen.fillText(text, 5, 25);
        return pen.getImageData(0, 0, 40, 40).data.join();
    };
    const none = drawn("\\u{10FFFD}");
    return [...new Set(document.body.innerText + "\\u0378")].filter(c => drawn(c) == none);
}"""
TEXT_FAULTS = """smallest => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const faults = new Set(), range = document.createRange();
    while (texts.nextNode()) {
        const text = texts.currentNode, parent = text.parentElement;
        if (!text.data.trim() || !parent.checkVisibility()) continue;
        const size = parseFloat(getComputedStyle(parent).fontSize);
        if (size < smallest) faults.add(`small: ${text.data}`);
        for (const word of text.data.matchAll(/[A-Za-z]{4,}/g)) {
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            if (range.getClientRects().length > 1) faults.add(`broken: ${word[0]}`);
        }
    }
    return [...faults];
}"""
TABLES = """all => all.filter(result => result.querySelector(".our-rows")).map(result => {
    const texts = selector => [...result.querySelectorAll(selector)].map(e => e.textContent.trim());
    return {
        name: result.id,
        badges: texts(":scope > .tags .origin"),
        by_row: texts(".our-rows td.data"),
        headings: texts(".our-rows th"),
        defined: texts(":not(.chart) > .terms dt"),
    };
})"""


@contextmanager
def browser():
    if not (chromium := shutil.which("chromium")):
        unavailable("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def opened(chromium, file, width=1280, **options):
    page = chromium.new_page(viewport={"width": width, "height": 800}, **options)
    page.goto(file.as_uri())
    return page


def layout_faults(page, medium):
    """With every table unfolded. Type must have 11 pixels on a screen, and 8 points in print."""
    width = PRINTED_WIDTH if medium == "print" else medium
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media="print" if medium == "print" else "screen")
    if medium != "print":
        page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
    faults = page.evaluate(TEXT_FAULTS, 10.6 if medium == "print" else 11)
    if (needed := page.evaluate("document.documentElement.scrollWidth")) > width:
        faults.append(f"the page is {needed} pixels wide")
    too_wide = (
        "all => all.filter(b => b.scrollWidth > b.clientWidth).map(b => b.closest('[id]').id)"
    )
    return faults + (
        [] if width < PRINTED_WIDTH else page.eval_on_selector_all(".scroll", too_wide)
    )


def tables(page):
    """Each table's badges, its column of origins, its headings and the terms defined below it."""
    return {table["name"]: table for table in page.eval_on_selector_all(".result", TABLES)}


def undefined_headings(table, names):
    """`names` are those of models and the like, which head columns but are no terms."""
    defined = {text.lower() for text in table["defined"]} | {"", "data", "used by"}
    # A heading over other headings joins terms, as in "Q, by model" or "By noise".
    words = (h.lower().removeprefix("by ") for h in table["headings"] if h not in names)
    compound = (h for h in words if h not in defined)
    return [
        t
        for h in compound
        for part in h.split(", by ")
        for t in part.split(" and ")
        if t not in defined
    ]
