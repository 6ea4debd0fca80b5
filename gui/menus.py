"""The menus, and the parts of the program that hang from them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from core.project import Project
from gui import appearance, recent
from gui.export import menu as export_menu
from gui.learn import menu as learn_menu
from gui.main_window import TABS, MainWindow
from gui.saving import menu as saving_menu
from gui.theme import SCHEMES
from gui.widgets.grid import Grid
from gui.widgets.labels import no_mnemonic
from resources.examples import EXAMPLES

if TYPE_CHECKING:
    from gui.dialogs.manual import ManualDialog

Key = QKeySequence.StandardKey


def add(menu: QMenu, text: str, act: Callable[[], object], *keys: str | Key) -> QAction:
    action = menu.addAction(text, act)
    action.setShortcuts([own for key in keys for own in _sequences(key)])
    return action


def _sequences(key: str | Key) -> list[QKeySequence]:
    return [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)


class Menus(QObject):
    def __init__(self, window: MainWindow, new_window: Callable[[], MainWindow]) -> None:
        super().__init__(window)
        self._window, self._desk, self._new_window = window, window.desk, new_window
        self._manual: ManualDialog | None = None
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        learn_menu.install(window, bar.addMenu("&Learn"), new_window)
        self._fill_help(bar.addMenu("&Help"))

    def _fill_file(self, menu: QMenu) -> None:
        desk, opener = self._desk, self._desk.opener
        add(menu, "&New", lambda: opener.before_replacing(self._start_afresh), Key.New)
        add(menu, "New &window", self._new_window, "Ctrl+Shift+N")
        add(menu, "&Open…", opener.choose_files, Key.Open)
        recents = menu.addMenu("Open &recent")
        recents.aboutToShow.connect(partial(self._fill_recent, recents))
        examples = menu.addMenu("Open an exa&mple")
        for example in EXAMPLES:
            add(examples, example.title, partial(opener.open_files, [example.path], False))
        menu.addSeparator()
        of_files = [
            add(menu, "A&dd a file…", opener.choose_more_files, "Ctrl+Shift+O"),
            add(menu, "Re&load", opener.reload, "F5"),
            add(menu, "&Import settings…", opener.review, "Ctrl+I"),
        ]
        desk.enable_when(lambda project: project.reading is not None, *of_files)
        menu.addSeparator()
        saving_menu.install(self._window, menu)
        export_menu.install(self._window, menu)
        menu.addSeparator()
        add(menu, "&Close window", self._window.close, "Ctrl+W")
        add(menu, "&Quit", saving_menu.quit_when_saved, "Ctrl+Q")

    def _start_afresh(self) -> None:
        self._desk.document.reset(Project())

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for paths in recent.recent_files():
            add(
                menu,
                no_mnemonic(recent.title_of(paths)),
                partial(self._desk.opener.open_files, paths),
            )
        menu.addSeparator()
        add(menu, "&Clear this list", self._forget_recent).setEnabled(bool(recent.recent_files()))

    def _forget_recent(self) -> None:
        recent.forget_all()
        self._window.start.list_recent_files()

    def _fill_edit(self, menu: QMenu) -> None:
        document = self._desk.document
        undo = add(menu, "&Undo", document.undo, Key.Undo)
        redo = add(menu, "&Redo", document.redo, "Ctrl+Y", "Ctrl+Shift+Z")

        def name_the_steps(_: Project) -> None:
            for action, verb, steps in (
                (undo, "&Undo", document.done),
                (redo, "&Redo", document.undone),
            ):
                action.setText(f"{verb}: {no_mnemonic(steps[-1].label)}" if steps else verb)
                action.setEnabled(bool(steps))

        document.follow(name_the_steps)
        menu.addSeparator()
        add(menu, "&Copy", self._copy, Key.Copy)
        add(menu, "&Paste", self._paste, Key.Paste)
        menu.addSeparator()
        add(menu, "Type a &matrix", self._desk.type_matrix, "Ctrl+M")
        add(menu, "Type a &table of results", self._desk.type_results, "Ctrl+T")

    def _copy(self) -> None:
        """What has the focus, if it can be copied; else the tab's answer."""
        focus, name = self._window.focusWidget(), self._window.tab_name
        if copy := getattr(focus, "copy", None):
            copy()
        elif name:
            QApplication.clipboard().setText(self._window.tab(name).answer.text())
            self._desk.told.emit("The answer is on the clipboard.")

    def _paste(self) -> None:
        """Into the field or the table that has the focus; else as a new table."""
        focus = self._window.focusWidget()
        if isinstance(focus, QLineEdit | Grid) and focus.isVisible() and focus.isEnabled():
            focus.paste()
        else:
            self._desk.opener.paste()

    def _fill_view(self, menu: QMenu) -> None:
        for number, name in enumerate(TABS, 1):
            add(menu, f"&{number} {name}", partial(self._window.show_tab, name), f"Ctrl+{number}")
        menu.addSeparator()
        add(menu, "&Larger text", partial(appearance.step_text_size, 1), "Ctrl++", "Ctrl+=")
        add(menu, "&Smaller text", partial(appearance.step_text_size, -1), "Ctrl+-")
        add(menu, "&Usual text size", appearance.reset_text_size, "Ctrl+0")
        colours, group = menu.addMenu("&Colours"), QActionGroup(self)
        for scheme in SCHEMES:
            action = add(colours, f"&{scheme}", partial(appearance.choose_scheme, scheme))
            action.setCheckable(True)
            action.setChecked(scheme == appearance.chosen_scheme())
            group.addAction(action)

    def _fill_help(self, menu: QMenu) -> None:
        add(menu, "&Manual", self._show_manual, "F1")
        add(menu, "&About Foldwise", self._show_about)

    def _show_manual(self) -> None:
        from gui.dialogs.manual import ManualDialog

        self._manual = self._manual or ManualDialog(self._window)
        self._manual.show_page(self._window.tab_name.lower() or "files")

    def _show_about(self) -> None:
        from gui.dialogs.about import AboutDialog

        dialog = AboutDialog(self._window)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
