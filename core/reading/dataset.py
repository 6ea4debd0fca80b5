"""Reads a data set: features and a class, with no predictions."""

import numpy as np

from core.data import DataSet, Feature
from core.reading.choices import Plan, Reading, Role
from core.reading.habits import only_says
from core.reading.structure import counts_rows
from core.reading.table import Column, LeftOut
from core.reading.truth import find_truth, named_as_class
from core.reading.vocabulary import Vocabulary


def plan_dataset(plan: Plan) -> None:
    table = plan.table
    if table.declared and not plan.first(Role.TRUTH) and "class" not in table.declared.values():
        named = [column for column in plan.free if named_as_class(column) and column.labels]
        plan.give((named or plan.free)[-1], Role.TRUTH, "In an ARFF file the class comes last.")
    find_truth(plan)
    for column in plan.free:
        distinct = column.variety > 0.95 and not column.fractional and table.rows > 20
        named = only_says(column.name, "id") or (not column.named and table.has_header)
        if counts_rows(column) or (distinct and (named or not column.numeric)):
            plan.give(
                column, Role.ID, "It is different in every row, so nothing can be learnt from it."
            )
        elif table.declared.get(column.name) == "meta":
            plan.give(column, Role.UNUSED, "The file declares that it is no feature.")
        else:
            plan.give(column, Role.FEATURE, "Nominal." if _is_nominal(plan, column) else "Numeric.")


def _is_nominal(plan: Plan, column: Column) -> bool:
    return plan.table.declared.get(column.name) == "nominal" or not column.numeric


def build_dataset(reading: Reading, plan: Plan) -> None:
    table, column = plan.table, plan.having(Role.TRUTH)[0]
    vocabulary = Vocabulary([column])
    truth = vocabulary.encode(column)
    known = truth >= 0
    if not known.all():
        lines = table.lines_of(np.flatnonzero(~known))
        reading.left_out.append(LeftOut(table.name, "with no class", lines))
    if len(vocabulary.classes) < 2:
        raise plan.error("Every row is of one class.", "--truth COL", column.name)
    features = []
    for feature in plan.having(Role.FEATURE):
        if _is_nominal(plan, feature):
            codes, keys = feature.keys()
            values = np.where(codes < 0, np.nan, codes)
            features.append(Feature(feature.name, values[known], tuple(keys)))
        else:
            features.append(Feature(feature.name, table.numbers(feature)[known]))
    reading.notes += vocabulary.notes
    reading.dataset = DataSet(vocabulary.classes, truth[known], tuple(features), column.name)
