"""What is running in the background, how far it is, and Cancel."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from gui import theme
from gui.jobs import Job, Jobs
from gui.widgets.controls import button
from gui.widgets.labels import Elided
from gui.widgets.layouts import row

# Quicker work than this is not worth a flicker.
_NOTICEABLE_SECONDS = 0.1


class Activity(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.stage, self.bar = Elided(), QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedSize(theme.em(self, 9), theme.em(self, 0.7))
        self.cancel_button = button("Cancel", self.cancel, "Stop this work (Esc)")
        self.cancel_button.setFixedHeight(theme.em(self, 1.15))
        self.setLayout(row(None, self.stage, self.bar, self.cancel_button))
        self._watch = QTimer(self, interval=60)
        self._watch.timeout.connect(self._look)
        jobs.started.connect(self._start_watching)
        self.hide()

    def _start_watching(self) -> None:
        if not self._watch.isActive():
            self._watch.start()

    @property
    def _job(self) -> Job | None:
        """The latest to have run long enough: the one that the user has just asked for."""
        since = time.monotonic() - _NOTICEABLE_SECONDS
        slow = [job for job in self._jobs.running if job.started < since]
        return max(slow, key=lambda job: job.started, default=None)

    def _look(self) -> None:
        job = self._job
        self.setVisible(job is not None)
        if job:
            fraction = job.fraction
            self.stage.setText(f"{job.stage}…")
            self.bar.setMaximum(0 if fraction is None else 1000)
            self.bar.setValue(round(1000 * (fraction or 0)))
        elif not self._jobs.running:
            self._watch.stop()

    def cancel(self) -> None:
        if job := self._job:
            self._jobs.cancel(job)
            self._look()
