"""A window's project file: saving it, opening one, and never losing unsaved work unasked."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from core.errors import InputError, Progress
from core.project import Project
from core.saving import SUFFIX, is_project, names
from core.text import quoted
from gui import recent
from gui.dialogs.files import ask_to_save, usual_folder
from gui.main_window import MainWindow
from gui.opener import tab_for
from gui.saving.autosave import Autosave
from gui.saving.questions import Step, ask, nothing
from gui.saving.recovery import Copy, Origin, Stamp


def _same_work(one: Project, other: Project) -> bool:
    """Which model is being looked at is no work."""
    own = (field.name for field in fields(Project) if field.name != "focus")
    return all(getattr(one, name) == getattr(other, name) for name in own)


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _read(path: Path, progress: Progress) -> tuple[Project, Stamp]:
    from core.saving.project_file import open_project

    stamp = _stamp(path)
    return open_project(path, progress), stamp


def _write(project: Project, path: Path, progress: Progress) -> Stamp:
    from core.saving.project_file import save_project

    save_project(project, path, progress)
    return _stamp(path)


class Keeper(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._desk = window, window.desk
        self._document, opener = window.desk.document, window.desk.opener
        self._origin = Origin()
        # What can be had again: from the project's file, or by opening the same data files.
        self._kept = Project()
        self._unsaved_before = self._unsaved_now = self._closing = False
        self._after_saving: Step = nothing
        self._saver, self._loader = self._desk.jobs.runner(), self._desk.jobs.runner()
        self.autosave = Autosave(self)
        self.autosave.failed.connect(self._desk.told)
        opener.before_replacing, opener.open_project = self._before_replacing, self.open
        opener.opened.connect(self._data_opened)
        window.may_close = self._may_close
        window.closed.connect(self._let_go)
        self._document.changed.connect(self._follow)

    @property
    def title(self) -> str:
        return self._origin.title or names.title_of(self._document.project)

    @property
    def path(self) -> Path | None:
        return self._origin.path

    @property
    def unsaved(self) -> bool:
        project = self._document.project
        return not (self._desk.is_scratch or project.is_empty or _same_work(project, self._kept))

    def _follow(self) -> None:
        project = self._document.project
        self._unsaved_before, self._unsaved_now = self._unsaved_now, self.unsaved
        # Qt shows [*] as the mark of unsaved work, and takes two of them for the text itself.
        title = f"{self.title.replace('[*]', '[*][*]')}[*] – Foldwise"
        self._window.setWindowTitle("Foldwise[*]" if project.is_empty and not self.path else title)
        self._window.setWindowFilePath(str(self.path or ""))
        self._window.setWindowModified(self._unsaved_now)
        if self._unsaved_now:
            self.autosave.keep(project, self._origin._replace(title=self.title))
        else:
            self.autosave.discard()

    def _belongs_to(self, origin: Origin, kept: Project) -> None:
        self._origin, self._kept = origin, kept
        self._desk.is_scratch = False

    def _data_opened(self) -> None:
        if self.path is None and not self._unsaved_before:
            self._kept = self._document.project
            self._follow()

    def settle(self, go_on: Step) -> None:
        """Goes on once the work is saved, or the user has let it go."""
        again = partial(self.settle, go_on)
        if self._saver.job:
            self._after_saving = again
        elif self.unsaved:
            answers: dict[str, Step] = {
                "&Save": partial(self.save, again),
                "&Don't save": go_on,
                "Cancel": nothing,
            }
            self._window.raise_()
            ask(self._window, f"Save your work on {quoted(self.title)}?", answers)
        else:
            go_on()

    def _before_replacing(self, replace: Step) -> None:
        def go_on() -> None:
            before = self._document.project
            replace()
            if self._document.project is not before:
                # Other data is other work: saving it must not overwrite the last project.
                self._belongs_to(Origin(), self._document.project)
                self._follow()

        self.settle(go_on)

    def _may_close(self) -> bool:
        if self._closing or not (self.unsaved or self._saver.job):
            return True
        self.settle(self.close_unasked)
        return False

    def _let_go(self) -> None:
        self._kept = Project()
        self.autosave.close()

    def close_unasked(self) -> None:
        self._closing = True
        self._window.close()

    def save(self, then: Step = nothing) -> None:
        if self.path is None:
            self.save_as(then)
        elif self._saver.job or _stamp(self.path) in (None, self._origin.stamp):
            self._save_to(self.path, then)
        else:
            answers: dict[str, Step] = {
                "Save &as…": partial(self.save_as, then),
                "&Replace it": partial(self._save_to, self.path, then),
                "Cancel": nothing,
            }
            text = f"{quoted(self.path.name)} has been changed elsewhere since it was opened here."
            ask(self._window, text, answers)

    def save_as(self, then: Step = nothing) -> None:
        def chosen(path: Path) -> None:
            # The dialog has asked about replacing only the very name that was typed.
            whole = path if is_project(path) else names.unused_path(path.parent, path.name, SUFFIX)
            self._save_to(whole, then)

        folder = self.path.parent if self.path else usual_folder(self._document.project)
        suggested = names.unused_path(folder, self.title, SUFFIX)
        ask_to_save(self._window, "Save the project", "Foldwise projects", suggested, chosen)

    def _save_to(self, path: Path, then: Step) -> None:
        project = self._document.project

        def done(stamp: Stamp) -> None:
            self._belongs_to(Origin(path.stem, path, stamp), project)
            self._follow()
            recent.remember([path])
            self._desk.opener.notice.hide()
            self._desk.told.emit(f"Saved {path}")
            step, self._after_saving = self._after_saving, nothing
            step()

        self._after_saving = then
        self._saver.start(
            partial(_write, project, path), done, self._desk.opener.complain, "Saving"
        )

    def open(self, path: Path) -> None:
        def take(project: Project, stamp: Stamp) -> None:
            self._belongs_to(Origin(path.stem, path.absolute(), stamp), project)
            recent.remember([path])
            self._show(project)

        self.settle(partial(self._load, path, take, self._desk.opener.complain))

    def recover(self, copy: Copy) -> None:
        def take(project: Project, stamp: Stamp) -> None:
            self._belongs_to(copy.origin, Project())
            self.autosave.adopt(copy)
            self._show(project)

        def failed(error: InputError) -> None:
            copy.lock.unlock()
            self._desk.opener.complain(error)

        self.settle(partial(self._load, copy.path, take, failed))

    def _load(
        self,
        path: Path,
        take: Callable[[Project, Stamp], None],
        failed: Callable[[InputError], None],
    ) -> None:
        before = self._document.project

        def done(found: tuple[Project, Stamp]) -> None:
            if _same_work(self._document.project, before):
                take(*found)
            else:
                self.settle(partial(self._load, path, take, failed))

        self._loader.start(partial(_read, path), done, failed, "Opening the project")

    def _show(self, project: Project) -> None:
        self._document.reset(project)
        if not project.is_empty:
            self._desk.tab_wanted.emit(tab_for(project))
