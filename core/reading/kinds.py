"""Tells what kind of table a file holds."""

from collections.abc import Collection, Sequence

from core import limits
from core.reading.choices import Kind, Plan, Question, Reading, Role, Source
from core.reading.columns.class_columns import sums_to_one
from core.reading.columns.structure import find_structure, fold_reason
from core.reading.columns.truth import (
    classes_of,
    could_be_truth,
    named_as_class,
    named_as_truth,
    shares_labels,
)
from core.reading.habits import direction, is_metric, mentions, names_a_fold, only_says
from core.reading.matrices.grid import looks_like_matrix, names_costs
from core.reading.predictions.joining import shared_id
from core.reading.predictions.score_lists import are_score_lists
from core.reading.table import Column, Table
from core.text import listed

_FEW_ROWS = 20


def find_kinds(reading: Reading) -> list[Kind]:
    sources = reading.sources
    # A command that takes models has no use for a data set, and asks which columns are scores.
    may_guess = len(sources) == 1 and not reading.choices.named_models_only
    kinds = [source.kind or _kind_of(source, may_guess) for source in sources]
    if len(sources) == 1:
        return kinds
    if Kind.TRUTH not in kinds:
        _find_truth_file(reading, kinds)
    if Kind.TRUTH not in kinds and _are_two_lists(sources, kinds):
        return [Kind.SCORES, Kind.SCORES]
    if Kind.TRUTH in kinds:
        # With no truth of their own, predictions look like these.
        for place, source in enumerate(sources):
            if kinds[place] in (Kind.SCORES, Kind.RESULTS) and not source.kind:
                kinds[place] = Kind.PREDICTIONS
    return kinds


def _kind_of(source: Source, may_guess_data_set: bool) -> Kind:
    table = source.table
    chosen = {role for name, role in source.roles.items() if table.find(name)}
    if chosen & {Role.SCORE, Role.PREDICTED}:
        return Kind.PREDICTIONS
    if Role.TRUTH in chosen:
        return Kind.DATASET if may_guess_data_set and _has_features(source) else Kind.PREDICTIONS
    if looks_like_matrix(table):
        return Kind.COSTS if names_costs(table) else Kind.MATRIX
    columns = table.columns
    lone_scores = len(columns) == 1 and columns[0].numeric and len(columns[0].labels) not in (1, 2)
    if lone_scores or are_score_lists([column for column in columns if column.named]):
        return Kind.SCORES
    if surely_data_set(table):
        return Kind.DATASET
    if _is_results(table):
        return Kind.RESULTS
    return Kind.DATASET if may_guess_data_set and _has_features(source) else Kind.PREDICTIONS


def surely_data_set(table: Table) -> bool:
    return _is_declared_data_set(table) or _has_only_features(table)


def _has_features(source: Source) -> bool:
    """Whether nothing is named as a model's output, and most columns do not look like one."""
    plan = Plan.start(source, Kind.PREDICTIONS)
    if any(map(_named_for_a_model, plan.table.columns)):
        return False
    find_structure(plan)
    columns = [column for column in plan.free if column.numeric or column.labels]
    classes = [column for column in columns if could_be_truth(column)]
    truth = plan.first(Role.TRUTH) or next(filter(named_as_class, classes), None)
    if plan.first(Role.FOLD) or not (truth or classes):
        return False
    truth = truth or classes[-1]
    others = [column for column in columns if column is not truth]
    like_outputs = sum(
        mentions(column.name, "score")
        or (column.fractional and column.in_unit_range)
        or (bool(column.labels) and shares_labels(column, truth))
        for column in others
    )
    return len(others) > max(2 * like_outputs, 1)


def _named_for_a_model(column: Column) -> bool:
    if named_as_truth(column) or mentions(column.name, "predicted", "learner"):
        return True
    # Outside 0 to 1, a credit_score is a feature.
    score = mentions(column.name, "score") and column.in_unit_range
    return score or only_says(column.name, "score", "model")


def _is_declared_data_set(table: Table) -> bool:
    """An ARFF, KEEL or Orange file that has a class and no predictions."""
    declared = table.declared
    has_class = "class" in declared.values() or "nominal" in declared.values()
    if not has_class or "meta" in declared.values():
        return False
    if any(only_says(column.name, "model") for column in table.columns) and _is_results(table):
        return False
    # Among many features, one may be called "score".
    possible = table.columns if len(table.columns) <= 4 else table.columns[-1:]
    has_scores = any(mentions(column.name, "score") for column in possible)
    return not has_scores and not any(mentions(c.name, "predicted") for c in table.columns)


def _has_only_features(table: Table) -> bool:
    """A class beside more columns than there could be models, and no probabilities among them."""
    columns = table.columns
    if len(columns) <= limits.MODELS + 1 or any(map(named_as_truth, columns)):
        return False
    if any(mentions(column.name, "score", "predicted") for column in columns):
        return False
    numeric = [column for column in columns if column.in_unit_range and not named_as_class(column)]
    return any(map(named_as_class, columns)) and not (numeric and sums_to_one(numeric))


def _is_results(table: Table) -> bool:
    columns = table.columns
    if any(named_as_truth(c) and only_says(c.name, "truth", "class") and c.labels for c in columns):
        return False
    if any(map(_names_each_row, columns)):
        return True
    classes = [c for c in columns if only_says(c.name, "class") and not is_metric(c.name)]
    if table.rows > _FEW_ROWS and any(map(could_be_truth, classes)):
        return False
    if sum(names_a_fold(column.name) for column in columns) > 1:
        return True
    keys = [column for column in columns if _is_key(column)]
    others = [column for column in columns if column not in keys]
    if any(only_says(key.name, "metric") for key in keys):
        return True
    has_metric = any(direction(column.name) is not None for column in others)
    if keys and has_metric and _tell_rows_apart(keys):
        return True
    if any(map(_named_for_predictions, others)) or "class" in table.declared.values():
        return False
    # Leave-one-out gives each row its own fold too, but beside a column of two classes.
    two_classes = table.rows > _FEW_ROWS and any(len(column.labels) == 2 for column in others)
    if any(key.variety > 0.9 and not (two_classes and fold_reason(key)) for key in keys):
        return True
    if any(map(could_be_truth, others)) and not _rates_only(others):
        # Two columns of names and one of numbers, in which no pair of names recurs.
        texts = [column for column in columns if not column.fractional]
        paired = len(texts) == 2 == len(columns) - 1 and all(c.variety < 0.9 for c in texts)
        return paired and table.rows > 5 and _tell_rows_apart(texts)
    has_id = any(only_says(column.name, "id") and column.named for column in others)
    return any(column.numeric for column in others) and not (has_id and len(columns) < 3)


def _is_key(column: Column) -> bool:
    named = only_says(column.name, "model", "dataset") or (
        only_says(column.name, "metric") and not column.numeric
    )
    return not column.fractional and (named or bool(fold_reason(column)))


def _names_each_row(column: Column) -> bool:
    return only_says(column.name, "dataset") and not column.numeric and column.all_different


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


def _are_two_lists(sources: Sequence[Source], kinds: list[Kind]) -> bool:
    """Two files of scores for different cases, each perhaps with a name beside every score."""

    def is_list(source: Source) -> bool:
        *names, last = sorted(source.table.columns, key=lambda column: column.fractional)
        is_score = last.fractional and (not last.named or only_says(last.name, "score", "distance"))
        return is_score and not any(name.fractional or could_be_truth(name) for name in names)

    if len(sources) != 2 or any(source.kind not in (None, Kind.SCORES) for source in sources):
        return False
    differ = Kind.SCORES in kinds or sources[0].table.rows != sources[1].table.rows
    return differ and all(map(is_list, sources))


def _contents(source: Source, others: Sequence[Source]) -> list[Column]:
    """The columns that are neither ids nor folds."""
    plan = Plan.start(source, Kind.TRUTH)
    find_structure(plan)
    ids = [shared_id(source.table, other.table) for other in others if other is not source]
    columns = plan.having(Role.TRUTH) + plan.free
    return [column for column in columns if column not in ids and not column.empty]


def _lone_labels(columns: list[Column], submitted: Collection[str]) -> Column | None:
    """The column of classes of a file that has no predictions.

    `submitted` are the names of the columns that other files hold alone.
    """
    if len(columns) > 1:
        if any(mentions(column.name, "score", "predicted", "learner") for column in columns):
            return None
        asked_for = [column for column in columns if column.name in submitted]
        if not asked_for and any(column.fractional for column in columns):
            return None
        columns = asked_for or [c for c in columns if named_as_truth(c) or named_as_class(c)]
    if len(columns) != 1 or mentions(columns[0].name, "predicted", "score"):
        return None
    [column] = columns
    few = not column.numeric or len(column.labels) <= max(2, len(column.values) // 10)
    return column if column.labels and few else None


def _only_outputs(columns: Sequence[Column]) -> bool:
    return all(mentions(column.name, "score", "predicted") for column in columns)


def _is_test_set(source: Source, predictions: Source) -> bool:
    """The cases that were predicted, with their features and class but no model's output."""
    columns = source.table.columns
    if source.kind or not shared_id(source.table, predictions.table):
        return False
    return any(map(could_be_truth, columns)) and not any(
        mentions(column.name, "predicted", "learner")
        or only_says(column.name, "score")
        or (column.fractional and column.in_unit_range)
        for column in columns
    )


def _find_truth_file(reading: Reading, kinds: list[Kind]) -> None:
    sources = reading.sources
    contents = {
        place: _contents(source, sources)
        for place, source in enumerate(sources)
        if kinds[place] in (Kind.PREDICTIONS, Kind.SCORES, Kind.RESULTS) and not source.kind
    }
    unlabelled = [place for place, own in contents.items() if _only_outputs(own)]
    others = [place for place in range(len(sources)) if place not in unlabelled]
    if unlabelled and len(others) == 1 and _is_test_set(sources[others[0]], sources[unlabelled[0]]):
        kinds[others[0]] = Kind.TRUTH
        return
    submitted = {own[0].name for own in contents.values() if len(own) == 1 and own[0].named}
    lone = {place: c for place, own in contents.items() if (c := _lone_labels(own, submitted))}
    # Lists of whole-number scores are not files of classes.
    if not lone or (all(kind is Kind.SCORES for kind in kinds) and len(lone) == len(kinds)):
        return
    pool = [place for place, column in lone.items() if named_as_truth(column)] or list(lone)
    if len(pool) > 1:
        names = listed((sources[place].table.name for place in pool), last="or")
        question = f"Which file holds the true classes: {names}?"
        reading.questions.append(Question(question, "--truth-file FILE"))

    def likelihood(place: int) -> tuple[bool, int, int]:
        stem = sources[place].table.stem
        named = mentions(stem, "truth") or "solution" in stem.lower()
        return named, len(contents[place]), len(classes_of(lone[place]))

    kinds[max(pool, key=likelihood)] = Kind.TRUTH
