"""Rows and columns of widgets. `None` among the parts is stretch."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

GAP = 8
Part = QWidget | QLayout | None


def _filled(
    layout: QBoxLayout, parts: tuple[Part, ...], grow: Part, margin: int, gap: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout


def row(*parts: Part, grow: Part = None, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, grow, margin, gap)


def column(*parts: Part, grow: Part = None, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, grow, margin, gap)


def boxed(layout: QLayout) -> QWidget:
    box = QWidget()
    box.setLayout(layout)
    return box


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(5)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for label, field in rows:
        layout.addRow(label, field)
        caption = layout.labelForField(field)
        if isinstance(caption, QLabel) and isinstance(field, QWidget):
            caption.setBuddy(_first_control(field))
    return layout


def _first_control(field: QWidget) -> QWidget:
    """A label's Alt key does nothing for a box of controls, which takes no focus itself."""
    every = [field, *field.findChildren(QWidget)]
    return next((one for one in every if one.focusPolicy() != Qt.FocusPolicy.NoFocus), field)


def labelled(label: str, field: QWidget) -> QWidget:
    """A field with its label before it, to be shown or hidden as one."""
    caption = QLabel(label)
    caption.setBuddy(field)
    return boxed(row(caption, field, gap=5))


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def split(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Each part with its share of the room."""
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=GAP)
    for place, (part, share) in enumerate(parts):
        splitter.addWidget(part)
        splitter.setStretchFactor(place, share)
    splitter.setSizes([share * 1000 for _, share in parts])
    return splitter
