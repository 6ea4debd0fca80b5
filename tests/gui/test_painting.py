import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from core.charts.chart import RIGHT, WRONG, Heat
from gui.plots.painting import Frame, paint_layers, thinned
from gui.theme import LIGHT


def test_a_thinned_line_keeps_its_ends_and_stays_within_a_pixel_of_every_point():
    x, y = np.cumsum(np.random.default_rng(0).normal(0.02, 0.03, (2, 3000)), axis=1)
    across, down = thinned(x, y)
    assert len(across) < len(x) / 4
    assert (across[0], down[0], across[-1], down[-1]) == (x[0], y[0], x[-1], y[-1])
    assert np.hypot(x[:, None] - across, y[:, None] - down).min(axis=1).max() < 0.71


def test_steps_that_can_be_seen_keep_every_corner():
    x, y = np.array([0.0, 0, 3, 3, 90]), np.array([0.0, 1, 1, 50, 50])
    assert np.array_equal(thinned(x, y), (x, y))


def test_a_matrix_too_large_for_text_has_each_cell_in_its_own_colour(app):
    side = 301
    strengths, styles = np.eye(side), np.where(np.eye(side), RIGHT, WRONG)
    strengths[7, 200] = 1
    image = QImage(side, side, QImage.Format.Format_RGB32)
    frame = Frame(QRectF(0, 0, side, side), ((-0.5, side - 0.5), (0.5 - side, 0.5)))
    with QPainter(image) as painter:
        paint_layers(painter, frame, LIGHT, [Heat(strengths, styles, lambda row, column: "")])
    for row, column in ((0, 0), (300, 300), (7, 200), (200, 7)):
        expected = LIGHT.heat(int(styles[row, column]), strengths[row, column])
        assert image.pixel(column, row) == expected.rgb()
