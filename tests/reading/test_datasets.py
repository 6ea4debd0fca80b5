"""Features and a class, from ARFF, KEEL and plain tables."""

from dataclasses import replace

import numpy as np
import pytest

from core.reading.choices import Kind
from tests.reading.samples import AGE, BMI, ROW, TRUTH, named, settled, source


def cells(dataset):
    """Each feature's values as they were written, with None for a missing one."""
    found = {}
    for feature in dataset.features:
        known = [None if np.isnan(value) else value for value in feature.values.tolist()]
        levels = feature.levels
        found[feature.name] = [levels[int(v)] if levels and v is not None else v for v in known]
    return found


def test_arff():
    dataset = settled(
        "% A comment\r\n@RELATION x\r\n@attribute 'the size' numeric\r\n"
        "@attribute band {'0<=X<200','No, none'}\r\n@attribute grade {1,2}\r\n"
        "@attribute play {yes,no}\r\n@data\r\n"
        "1.5,'0<=X<200',1,yes\r\n% Another\r\n?,'No, none',2,no\r\n3, ?, 2, yes\r\n"
    ).dataset
    assert cells(dataset) == {
        "the size": [1.5, None, 3],
        "band": ["0<=X<200", "No, none", None],
        "grade": ["1", "2", "2"],
    }
    assert [dataset.classes[code] for code in dataset.truth] == ["yes", "no", "yes"]


def test_sparse_arff():
    dataset = settled(
        "@relation x\n@attribute a real\n@attribute b real\n@attribute class {no,yes}\n@data\n"
        "{0 2.5, 2 yes}\n{1 7}\n{}\n"
    ).dataset
    assert cells(dataset) == {"a": [2.5, 0, 0], "b": [0, 7, 0]}
    assert dataset.truth.tolist() == [1, 0, 0]


def test_keel_names_its_class():
    reading = settled(
        "@relation x\n@attribute Kind {positive, negative}\n@attribute A real [0.1, 1.0]\n"
        "@inputs A\n@outputs Kind\n@data\npositive, 0.5\nnegative, 0.25\npositive, 0.75\n"
    )
    assert (reading.dataset.truth_name, reading.positive) == ("Kind", "positive")
    assert cells(reading.dataset) == {"A": [0.5, 0.25, 0.75]}


def test_ids_are_no_features_and_those_that_recur_are_kept_as_groups():
    columns = {"row": ROW, "patient_id": ROW // 4 + 500, "age": AGE, "pain_index": AGE % 5}
    table = source({**columns, "bmi": BMI, "class": named(TRUTH, "bad", "good")})
    reading = settled(replace(table, kind=Kind.DATASET))
    assert [feature.name for feature in reading.dataset.features] == ["age", "pain_index", "bmi"]
    [patients] = reading.dataset.ids
    assert np.array_equal(patients.values, ROW // 4)
    assert reading.positive == "bad"


def test_more_features_than_there_could_be_models_are_a_data_set():
    genes = np.random.default_rng(0).random((20, 600)).round(3)
    columns = {f"gene{place}": values for place, values in enumerate(genes.T)}
    dataset = settled({**columns, "class": named(TRUTH[:20], "NA", "EU")}).dataset
    assert np.array_equal([feature.values for feature in dataset.features], genes.T)
    assert dataset.classes == ("EU", "NA")


def test_rows_with_no_class_are_left_out():
    table = source("x,colour,class\n1,Red,a\n2,red ,\n3,Blue,b\n4,Red,a\n")
    reading = settled(replace(table, kind=Kind.DATASET))
    assert cells(reading.dataset) == {"x": [1, 3, 4], "colour": ["Red", "Blue", "Red"]}
    assert reading.all_notes == ["table: left out 1 row with no class (line 3)."]


def test_a_point_in_an_arff_file_is_always_decimal():
    header = "@relation x\n@attribute a real\n@attribute c {p,n}\n@data\n"
    [feature] = settled(header + "523,p\n1.076,n\n" * 3).dataset.features
    assert feature.values.tolist() == [523, 1.076] * 3


def data_set(**columns):
    return settled(replace(source(columns), kind=Kind.DATASET))


# Fifty people with four rows each, all of one class.
PERSON = np.random.default_rng(0).permutation(900)[:50].repeat(4)
ILL = named(TRUTH[:50].repeat(4), "ill", "well")


@pytest.mark.parametrize("name", ["patient_nbr", "MRN", "USUBJID", "speaker", "kennel"])
@pytest.mark.parametrize("order", [ROW, ROW * 37 % 200], ids=["together", "shuffled"])
def test_a_persons_rows_are_kept_together_whatever_the_column_is_called(name, order):
    columns = {"visit_id": ROW % 4, name: PERSON, "bmi": BMI, "class": ILL}
    dataset = data_set(**{key: values[order] for key, values in columns.items()}).dataset
    assert [feature.name for feature in dataset.features] == ["bmi"]
    assert dataset.ids[0].name == name


def test_a_persons_trait_stays_a_feature_beside_their_id():
    dataset = data_set(patient_id=ROW // 4, grams=PERSON + 3000, bmi=BMI, label=ILL).dataset
    assert [feature.name for feature in dataset.features] == ["grams", "bmi"]


def test_a_measure_that_settles_the_class_stays_a_feature():
    dataset = data_set(age=AGE, bmi=BMI, label=named(AGE > 60, "old", "young")).dataset
    assert [feature.name for feature in dataset.features] == ["age", "bmi"]


def test_money_is_a_number_and_unknown_is_a_gap():
    amounts = (BMI * 50 + ROW / 100).round(2)
    reading = data_set(
        amount=[f"${amount:,.2f}" for amount in amounts],
        age=np.where(ROW == 3, "Unknown", AGE.astype(str)),
        label=named(TRUTH, "bad", "good"),
    )
    found = cells(reading.dataset)
    assert found["amount"] == amounts.tolist()
    assert found["age"] == [None if row == 3 else age for row, age in enumerate(AGE.tolist())]
    assert '"Unknown" is read as a missing value' in reading.notes[0]


def test_codes_are_features_and_a_split_is_not():
    found = cells(
        data_set(
            admission_type_id=ROW % 4,
            split=np.where(ROW % 3, "train", "test"),
            chol=np.where(ROW == 1, -999, BMI),
            label=named(TRUTH, "bad", "good"),
        ).dataset
    )
    assert list(found) == ["admission_type_id", "chol"]
    assert (found["admission_type_id"][:2], found["chol"][:2]) == (["0", "1"], [BMI[0], None])


def test_an_unnamed_group_whose_class_varies_a_little_is_kept_together():
    mostly = np.where(ROW % 40 == 1, TRUTH[:50].repeat(4) ^ 1, TRUTH[:50].repeat(4))
    dataset = data_set(kennel=PERSON, bmi=BMI, label=mostly).dataset
    assert [own.name for own in dataset.ids] == ["kennel"]


@pytest.mark.parametrize("noise", [2, 10, 40])
def test_a_measure_that_the_rows_are_sorted_by_stays_a_feature(noise):
    for seed in range(10):
        ages = np.sort(AGE)
        old = ages + np.random.default_rng(seed).normal(0, noise, len(ages)) > 50
        assert not data_set(age=ages, bmi=BMI, label=old.astype(int)).dataset.ids
