"""Seeded predictions to write in many layouts, and short ways to read them back."""

import zipfile
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import xlsxwriter

from core.reading.choices import Choices, Source
from core.reading.importer import file_source, interpret, text_source

_random = np.random.default_rng(1)
ROWS = 200
ROW = np.arange(ROWS)
FOLD = ROW % 5 + 1
TRUTH = (_random.random(ROWS) < 0.35).astype(int)
MARGIN = (1.5 * TRUTH + _random.normal(size=ROWS) - 0.8).round(6)
# Two models' probabilities of class 1, and their predicted classes.
GOOD = (1 / (1 + np.exp(-MARGIN))).round(6)
WEAK = (1 / (1 + np.exp(0.4 - 0.8 * TRUTH - _random.normal(size=ROWS)))).round(6)
SAID, WEAK_SAID = (GOOD > 0.5).astype(int), (WEAK > 0.5).astype(int)
CONFIDENCE = np.maximum(GOOD, 1 - GOOD)
AGE, SEX = _random.integers(20, 80, ROWS), _random.integers(0, 2, ROWS)
BMI = _random.normal(25, 4, ROWS).round(1)

SPECIES = np.array(["setosa", "versicolor", "virginica"])
KIND = _random.integers(0, 3, ROWS)
_odds = np.exp(_random.normal(size=(ROWS, 3)) + 2 * np.eye(3)[KIND])
SHARES = _odds / _odds.sum(axis=1, keepdims=True)

DATASETS = ["iris", "wine", "glass", "sonar", "heart", "pima", "vote", "zoo", "ecoli", "yeast"]
MODELS = ["SVM", "RF", "kNN"]
VALUES = (0.7 + 0.2 * _random.random((10, 3))).round(3)


def named(codes, yes, no):
    return np.where(codes, yes, no)


def csv(columns, **options):
    return pd.DataFrame(columns).to_csv(**{"index": False, "lineterminator": "\n", **options})


def source(given, name="table"):
    """From columns, text or a path."""
    if isinstance(given, Source):
        return given
    if isinstance(given, dict | pd.DataFrame):
        given = csv(given)
    return text_source(given, name) if isinstance(given, str) else file_source(given)


def read(*given, **choices):
    sources = [source(one, f"table{place + 1}") for place, one in enumerate(given)]
    return interpret(sources, Choices(**choices))


def settled(*given, **choices):
    return read(*given, **choices).settled()


def score_of(reading, model, label):
    """A model's scores for a class, turned so that high means that class."""
    classes = reading.predictions.classes
    score = reading.predictions.models[model].score_for(classes.index(label), len(classes))
    return -score.values if score.lower_is_positive else score.values


def truth_of(reading):
    return np.array(reading.predictions.classes)[reading.predictions.truth]


def predicted_of(reading, model=0):
    return np.array(reading.predictions.classes)[reading.predictions.models[model].predicted]


def names_of(reading):
    return [model.name for model in reading.predictions.models]


def write_xlsx(path, sheets, top=0, left=0):
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(top + place, left, row)
    return path


def write_ods(path, rows):
    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    lines = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet1">{lines}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path
