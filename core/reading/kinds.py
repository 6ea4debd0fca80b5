"""Tells what kind of table a file holds."""

from collections.abc import Sequence

from core.reading.choices import Kind, Plan, Question, Reading, Role, Source
from core.reading.habits import direction, mentions, names_a_fold, only_says
from core.reading.matrix import looks_like_matrix, names_costs
from core.reading.results_roles import is_metric
from core.reading.structure import find_structure, fold_reason
from core.reading.table import Column, Table
from core.reading.truth import classes_of, could_be_truth, named_as_class, named_as_truth
from core.text import listed

_OF_PREDICTIONS = {Role.TRUTH, Role.SCORE, Role.PREDICTED}


def find_kinds(reading: Reading) -> list[Kind]:
    sources = reading.sources
    kinds = [source.kind or _kind_of(source) for source in sources]
    if len(sources) == 1:
        return kinds
    if Kind.TRUTH not in kinds:
        _find_truth_file(reading, kinds)
    if Kind.TRUTH in kinds:
        loose = (Kind.SCORES, Kind.RESULTS)
        kinds = [
            Kind.PREDICTIONS if k in loose and not s.kind else k
            for k, s in zip(kinds, sources, strict=True)
        ]
    return kinds


def _kind_of(source: Source) -> Kind:
    table = source.table
    if any(role in _OF_PREDICTIONS and table.find(name) for name, role in source.roles.items()):
        return Kind.PREDICTIONS
    if looks_like_matrix(table):
        return Kind.COSTS if names_costs(table) else Kind.MATRIX
    columns = table.columns
    if len(columns) == 1 and columns[0].numeric and not 0 < len(columns[0].labels) <= 2:
        return Kind.SCORES
    outputs = [c for c in columns if mentions(c.name, "predicted") or only_says(c.name, "score")]
    if _is_results(table):
        return Kind.RESULTS
    if table.declared and not outputs and "meta" not in table.declared.values():
        return Kind.DATASET
    return Kind.PREDICTIONS


def _is_results(table: Table) -> bool:
    columns = table.columns
    if any(column.labels and only_says(column.name, "truth") for column in columns):
        return False
    if sum(names_a_fold(column.name) for column in columns) > 1:
        return True
    keys = [
        column
        for column in columns
        if not column.fractional
        and (fold_reason(column) or only_says(column.name, "model", "dataset"))
    ]
    others = [column for column in columns if column not in keys]
    if (
        keys
        and any(direction(column.name) is not None for column in others)
        and _tell_rows_apart(keys)
    ):
        return True
    if (
        any(_named_for_predictions(column) for column in others)
        or "class" in table.declared.values()
    ):
        return False
    # Leave-one-out gives each row its own fold too, but beside a column of two classes.
    two_classes = table.rows > 20 and any(len(column.labels) == 2 for column in others)
    if any(key.variety > 0.9 and not (two_classes and fold_reason(key)) for key in keys):
        return True
    has_id = any(only_says(column.name, "id") and column.named for column in others)
    if any(map(could_be_truth, others)) and not _rates_only(others):
        # Two columns of names and one of numbers, in which no pair of names recurs.
        texts = [column for column in columns if not column.fractional]
        paired = len(texts) == 2 == len(columns) - 1 and all(c.variety < 0.9 for c in texts)
        return paired and table.rows > 5 and _tell_rows_apart(texts)
    return any(column.numeric for column in others) and not (has_id and len(columns) < 3)


def _tell_rows_apart(columns: Sequence[Column]) -> bool:
    rows = min(len(columns[0].values), 2000)
    return (
        len({tuple(column.values[row] for column in columns) for row in range(rows)}) > 0.9 * rows
    )


def _rates_only(columns: Sequence[Column]) -> bool:
    """Whether its recurring values are whole percentages, which no class is coded as."""
    return all(c.numeric and c.sample_numbers.min() > 9 for c in columns if could_be_truth(c))


def _named_for_predictions(column: Column) -> bool:
    if named_as_truth(column) or named_as_class(column):
        return only_says(column.name, "truth", "class") or could_be_truth(column)
    return only_says(column.name, "predicted", "class") or (
        mentions(column.name, "score")
        and mentions(column.name, "class", "predicted")
        and not is_metric(column.name)
    )


def _lone_labels(source: Source) -> Column | None:
    """The one column of classes in a file that has nothing else but ids and folds."""
    plan = Plan.start(source, Kind.TRUTH)
    find_structure(plan)
    rest = plan.having(Role.TRUTH) + [column for column in plan.free if not column.blank().all()]
    if len(rest) > 1:
        if any(mentions(c.name, "score", "predicted", "learner") or c.fractional for c in rest):
            return None
        rest = [column for column in rest if named_as_truth(column) or named_as_class(column)]
    if len(rest) != 1 or not rest[0].labels or mentions(rest[0].name, "predicted", "score"):
        return None
    return (
        rest[0]
        if not rest[0].numeric or len(rest[0].labels) <= max(2, source.table.rows // 10)
        else None
    )


def _find_truth_file(reading: Reading, kinds: list[Kind]) -> None:
    sources = reading.sources
    open_to_it = (Kind.PREDICTIONS, Kind.SCORES, Kind.RESULTS)
    lone = {
        place: column
        for place, source in enumerate(sources)
        if kinds[place] in open_to_it and not source.kind and (column := _lone_labels(source))
    }
    # Lists of whole-number scores are not files of classes.
    if not lone or (all(kind is Kind.SCORES for kind in kinds) and len(lone) == len(kinds)):
        return
    pool = [place for place, column in lone.items() if named_as_truth(column)] or list(lone)
    if len(pool) > 1:
        names = listed((sources[place].table.name for place in pool), last="or")
        question = f"Which file holds the true classes: {names}?"
        reading.questions.append(Question(question, "--truth-file FILE"))

    def likelihood(place: int) -> tuple[bool, int]:
        stem = sources[place].table.stem
        return mentions(stem, "truth") or "solution" in stem.lower(), len(classes_of(lone[place]))

    kinds[max(pool, key=likelihood)] = Kind.TRUTH
