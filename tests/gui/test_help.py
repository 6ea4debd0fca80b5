import re
import tomllib

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices, QGuiApplication

from core import __version__
from gui.dialogs import manual
from gui.dialogs.about import AboutDialog
from gui.dialogs.manual import ManualDialog
from tests.support import ROOT

FILLER = "Words.\n\n" * 80
PAGES = {
    "roc": f"# The curve\n\n{FILLER}## Equal error (EER)\n\nA needle.\n\n{FILLER}",
    "data": "# Your data\n\n[inward](roc.md#equal-error-eer)\n\n[outward](https://example.org/a)\n\n"
    "[nowhere](../README.md)\n",
}


@pytest.fixture
def dialog(qtbot, tmp_path, monkeypatch):
    for name, text in PAGES.items():
        (tmp_path / f"{name}.md").write_text(text, encoding="utf-8")
    monkeypatch.setattr(manual, "manual_folder", lambda: tmp_path)
    dialog = ManualDialog()
    qtbot.addWidget(dialog)
    dialog.show_page("data")
    return dialog


def click(qtbot, page, words):
    cursor = page.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 2)
    qtbot.mouseClick(
        page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect(cursor).center()
    )


def test_a_link_opens_its_page_at_its_heading(qtbot, dialog):
    click(qtbot, dialog.page, "inward")
    assert dialog.contents.currentItem().text() == "The curve"
    assert dialog.page.textCursor().block().text() == "Equal error (EER)"
    assert -1 <= dialog.page.cursorRect().top() < 40


def test_a_web_link_is_copied_and_never_opened(qtbot, dialog, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", pytest.fail)
    click(qtbot, dialog.page, "outward")
    assert not dialog.page.openLinks()
    assert QGuiApplication.clipboard().text() == "https://example.org/a"
    assert "stays offline" in dialog.note.text()
    assert dialog.page.toPlainText().startswith("Your data")


def test_a_link_out_of_the_manual_says_so(qtbot, dialog):
    click(qtbot, dialog.page, "nowhere")
    assert dialog.note.text() == "The manual has no page called README."


def test_search_goes_to_the_words(qtbot, dialog):
    qtbot.keyClicks(dialog.search, "NEEDLE")
    assert dialog.contents.isRowHidden(0)
    assert dialog.page.textCursor().selectedText() == "needle"
    qtbot.keyClicks(dialog.search, "s")
    assert dialog.note.text() == "No page has “NEEDLEs”."


def test_every_page_of_the_real_manual_opens_under_its_title(qtbot):
    dialog = ManualDialog()
    qtbot.addWidget(dialog)
    pages = sorted((ROOT / "docs").glob("*.md"))
    assert dialog.contents.count() == len(pages) > 0
    for path in pages:
        dialog.show_page(path.stem)
        assert dialog.page.toPlainText().startswith(dialog.contents.currentItem().text())
        # Qt drops the rest of a page after text that it takes for an open tag.
        last_word = re.findall(r"[A-Za-z]+", path.read_text(encoding="utf-8"))[-2]
        assert last_word in dialog.page.document().toMarkdown()[-2000:], path.name


def test_about_gives_the_version_the_credits_and_every_library(qtbot):
    dialog = AboutDialog()
    qtbot.addWidget(dialog)
    assert __version__ in dialog.heading.text()
    texts = {}
    for row in range(dialog.contents.count()):
        dialog.contents.setCurrentRow(row)
        texts[dialog.contents.currentItem().text()] = dialog.notice.toPlainText()
    assert len(texts["Example data"]) > 100
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in texts["GNU LGPL 3"]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pinned = (ROOT / "packaging" / "versions.txt").read_text(encoding="utf-8")
    for requirement in project["dependencies"]:
        name = re.match(r"[\w-]+", requirement)[0].lower()
        assert name.removesuffix("-essentials") in texts["Libraries"].lower()
        assert f"\n{name}==" in pinned
