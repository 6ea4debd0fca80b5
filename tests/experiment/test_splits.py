import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data import Feature
from core.errors import InputError
from core.experiment.setup import Scheme, Setup, Validation
from core.experiment.split_map import Part, split_map
from core.experiment.splits import features_of, make_splits, split_count
from tests.experiment.support import blobs, dataset_of

HONEST = [scheme for scheme in Scheme if scheme is not Scheme.RESUBSTITUTION]
DATA = dataset_of(*blobs(100, 0.2))


def with_patients(rows=120):
    patients = np.random.default_rng(0).integers(30, size=rows)
    ids = (Feature("patient", patients.astype(float)),)
    return dataset_of(np.arange(rows), (patients < 8).astype(int), ids=ids), patients


@settings(max_examples=60)
@given(
    st.lists(st.integers(0, 3), min_size=6, max_size=40),
    st.sampled_from(HONEST),
    st.booleans(),
    st.sampled_from([0.05, 0.5, 0.95]),
)
def test_every_row_either_trains_or_tests(classes, scheme, stratified, share):
    dataset = dataset_of(np.arange(len(classes)), classes, "abcd")
    validation = Validation(scheme, 3, 2, 3, share, stratified)
    splits = make_splits(dataset, validation)
    assert len(splits) == split_count(dataset, validation)
    for split in splits:
        train, test = set(split.train), set(split.test)
        assert train and test and not train & test
        assert train | test == set(range(len(classes)))
        assert split.train_size == len(train)


def test_the_default_is_stratified_ten_times_three_fold():
    splits = make_splits(DATA, Validation())
    assert len(splits) == 30
    for start in range(0, 30, 3):
        tests = [split.test for split in splits[start : start + 3]]
        assert sorted(np.concatenate(tests)) == list(range(100))
        assert sorted(map(len, tests)) == [33, 33, 34]
        assert sorted(DATA.truth[test].sum() for test in tests) == [6, 7, 7]
    assert len({split.test.tobytes() for split in splits}) == 30


@pytest.mark.parametrize("scheme", [Scheme.HOLD_OUT, Scheme.SUBSAMPLING])
def test_a_hold_out_takes_the_share_of_each_class(scheme):
    for split in make_splits(DATA, Validation(scheme, train_share=0.7)):
        assert np.bincount(DATA.truth[split.train]).tolist() == [56, 14]


def test_without_strata_the_share_of_a_class_varies():
    splits = make_splits(DATA, Validation(Scheme.SUBSAMPLING, stratified=False))
    assert {len(split.train) for split in splits} == {70}
    assert len({DATA.truth[split.train].sum() for split in splits}) > 3


def test_a_bootstrap_draws_as_many_rows_as_there_are_and_leaves_out_37_percent():
    splits = make_splits(DATA, Validation(Scheme.BOOTSTRAP, rounds=200))
    assert all(np.bincount(DATA.truth[split.train]).tolist() == [80, 20] for split in splits)
    assert np.mean([len(split.test) for split in splits]) == pytest.approx(36.8, abs=1)


def test_resubstitution_tests_its_training_rows():
    (split,) = make_splits(DATA, Validation(Scheme.RESUBSTITUTION))
    assert split.train.tolist() == split.test.tolist() == list(range(100))
    assert split.train_size == 100


def test_the_seed_fixes_the_splits():
    def first(seed):
        return make_splits(DATA, Validation(seed=seed))[0].test.tolist()

    assert first(5) == first(5) != first(6)


@pytest.mark.parametrize("scheme", HONEST)
def test_an_id_that_recurs_keeps_its_rows_together_unasked(scheme):
    dataset, patients = with_patients()
    for split in make_splits(dataset, Validation(scheme)):
        assert not set(patients[split.train]) & set(patients[split.test])
        assert scheme is Scheme.LEAVE_ONE_OUT or set(dataset.truth[split.test]) == {0, 1}


def test_grouping_can_be_turned_off():
    dataset, patients = with_patients()
    split = make_splits(dataset, Validation(group=""))[0]
    assert set(patients[split.train]) & set(patients[split.test])


def test_a_feature_that_groups_is_no_longer_a_feature():
    sites = np.tile([0, 1, 2, np.nan], 5)
    dataset = dataset_of(np.column_stack([np.arange(20), sites]), [0, 1] * 10)
    validation = Validation(Scheme.LEAVE_ONE_OUT, group="x2")
    assert [len(split.test) for split in make_splits(dataset, validation)] == [5] * 4
    assert [feature.name for feature in features_of(dataset, Setup(validation))] == ["x1"]


@pytest.mark.parametrize(
    ("validation", "message"),
    [
        (Validation(folds=5), "4 rows cannot fill 5 folds"),
        (Validation(group="site"), 'no column "site" to group by. There is "x1"'),
        (Validation(group="x1"), "With 1 group there is nothing to test on"),
        (Validation(Scheme.BOOTSTRAP), "No class has two rows"),
    ],
)
def test_an_impossible_split_is_explained(validation, message):
    with pytest.raises(InputError, match=message):
        make_splits(dataset_of([7] * 4, [0, 1, 2, 3], "abcd"), validation)


def test_the_picture_shows_the_real_splits():
    picture = split_map(DATA, Validation(repeats=2))
    tested = picture.parts == Part.TEST
    assert tested.sum(axis=0).tolist() == [2] * 100
    splits = make_splits(DATA, Validation(repeats=2))
    assert (tested @ picture.truth).tolist() == [DATA.truth[split.test].sum() for split in splits]
    assert picture.sentence == (
        '6 splits. The first trains on 66 rows (13 "yes") and tests on 34 rows (7 "yes").'
    )


def test_the_picture_of_many_rows_still_shows_what_leave_one_out_tests():
    picture = split_map(dataset_of(*blobs(3000)), Validation(Scheme.LEAVE_ONE_OUT))
    assert (picture.parts == Part.TEST).sum(axis=1).tolist() == [1] * 12
