"""Each resampler against its published rule: by hand, by brute force, or by imbalanced-learn."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imblearn.over_sampling import SMOTENC
from imblearn.under_sampling import EditedNearestNeighbours, RandomUnderSampler, TomekLinks
from scipy.spatial.distance import cdist

from core.errors import InputError
from core.experiment import cleaning
from core.experiment.sampling import under_sampled
from core.experiment.scatter import scatter_of
from core.experiment.setup import RESAMPLERS, Remedy
from tests.experiment.support import (
    blobs,
    dataset_of,
    mixed,
    never_stop,
    resampled,
    rows_of,
    setup_of,
)

DATA = dataset_of(*blobs(120, 0.2))


def tomek_links(points, truth):
    between = cdist(points, points) + np.diag(np.full(len(truth), np.inf))
    pairs = combinations(range(len(truth)), 2)
    links = [(a, b) for a, b in pairs if between[a, b] <= between[[a, b]].min()]
    return {row for link in links if truth[link[0]] != truth[link[1]] for row in link}


def nearest_class(points, store, truth):
    return truth[store][cdist(points, points[store]).argmin(axis=1)]


def removed(dataset, remedy):
    return sorted(set(range(dataset.rows)) - set(resampled(dataset, remedy)[1].source.tolist()))


def test_over_sampling_copies_rare_rows_until_the_classes_are_even():
    before, after = resampled(DATA, "over")
    assert np.bincount(after.truth).tolist() == [96, 96]
    assert set(after.source) == set(range(120))
    np.testing.assert_array_equal(after.points, before.points[after.source])


def test_under_sampling_keeps_every_rare_row_and_as_many_different_common_ones():
    _, after = resampled(DATA, "under")
    assert np.bincount(after.truth).tolist() == [24, 24]
    assert len(set(after.source)) == 48


def test_tomek_drops_the_common_row_of_a_link():
    # Only 2 and 2.4 are each other's nearest across the classes: 7's is 8, but 8's is 8.5.
    assert removed(dataset_of([0, 1, 2, 2.4, 7, 8, 8.5], [0, 0, 0, 1, 1, 0, 0]), "tomek") == [2]


def test_tomek_agrees_with_imbalanced_learn_where_there_are_no_ties():
    before, after = resampled(DATA, "tomek")
    peer = TomekLinks(sampling_strategy=[0])
    peer.fit_resample(before.points, before.truth)
    assert after.source.tolist() == peer.sample_indices_.tolist() != list(range(120))


@settings(max_examples=60)
@given(st.lists(st.tuples(*[st.integers(0, 3)] * 2, st.integers(0, 2)), min_size=2, max_size=25))
def test_tomek_links_follow_the_definition_among_ties_and_duplicates(cases):
    table = np.array(cases)
    found = cleaning.in_tomek_link(rows_of(table[:, :2], table[:, 2]), never_stop)
    assert set(np.flatnonzero(found)) == tomek_links(table[:, :2], table[:, 2])


@pytest.mark.parametrize("seed", range(3))
def test_cnn_is_harts_loop(seed):
    x, y = blobs(150, 0.2, seed=seed)
    order = np.random.default_rng(seed).permutation(150).tolist()
    store = [row for row in order if y[row] == 1] + [next(row for row in order if y[row] == 0)]
    size = 0
    while size < len(store):
        size = len(store)
        for row in order:
            if nearest_class(x, store, y)[row] != y[row]:
                store.append(row)
    kept = cleaning.condensed(rows_of(x, y), 1, seed, never_stop).source
    assert kept.tolist() == sorted(store)
    assert len(kept) < 120
    np.testing.assert_array_equal(nearest_class(x, kept, y), y)


def test_cnn_ends_where_duplicates_differ_in_class():
    kept = cleaning.condensed(rows_of([1] * 6, [0, 0, 0, 0, 1, 1]), 1, 0, never_stop)
    assert kept.truth.tolist().count(1) == 2


def test_one_sided_selection_is_one_pass_then_tomek_links():
    x, y = blobs(150, 0.2, gap=2)
    first = next(row for row in np.random.default_rng(4).permutation(150) if y[row] == 0)
    store = [*np.flatnonzero(y == 1), first]
    subset = np.union1d(store, np.flatnonzero(nearest_class(x, store, y) != y))
    linked = {subset[place] for place in tomek_links(x[subset], y[subset])}
    expected = [row for row in subset if y[row] == 1 or row not in linked]
    assert cleaning.one_sided(rows_of(x, y), 1, 4, never_stop).source.tolist() == expected
    assert len(expected) < len(subset) < 150


def test_cnn_tomek_keeps_the_rare_rows_though_they_are_now_the_most():
    dataset = dataset_of(*blobs(150, 0.3, gap=2.2))
    few, fewer = (resampled(dataset, remedy)[1] for remedy in ("cnn", "cnn-tomek"))
    assert np.bincount(few.truth).argmax() == 1
    linked = {few.source[p] for p in tomek_links(few.points, few.truth) if few.truth[p] == 0}
    assert linked
    assert set(fewer.source) == set(few.source) - linked


def test_neighbourhood_cleaning_lets_no_row_vote_for_itself():
    dataset = dataset_of([0, 1, 3, 3.5, 4.1, 4.8, 5.6], [1, 1, 0, 0, 0, 0, 0])
    assert removed(dataset, "ncl") == [2, 3]


def test_neighbourhood_cleaning_drops_a_common_row_among_rare_ones():
    x = [0, 0.1, 0.25, 0.4, 0.55, 10, 11, 12, 13, 14]
    assert removed(dataset_of(x, [1, 1, 0, 1, 1, 0, 0, 0, 0, 0]), "ncl") == [2]


def test_smote_puts_each_new_row_between_a_rare_row_and_one_of_its_five_nearest():
    before, after = resampled(DATA, "smote")
    assert np.bincount(after.truth).tolist() == [96, 96]
    np.testing.assert_array_equal(after.points[:120], before.points)
    rare = before.points[before.truth == 1]
    between = cdist(rare, rare)
    near = between.argsort(axis=1)[:, 1:6]
    for to_new in cdist(after.points[120:], rare):
        detour = to_new[:, None] + to_new[near] - np.take_along_axis(between, near, axis=1)
        assert detour.min() < 1e-9


def test_smote_does_not_round_whole_numbers_and_makes_do_with_two_rows():
    before, after = resampled(dataset_of([1, 2, 5, 6, 7, 8, 9], [1, 1, 0, 0, 0, 0, 0]), "smote")
    new = after.points[7:, 0]
    assert len(new) == 3
    assert ((before.points[0] < new) & (new < before.points[1])).all()


def test_smote_explains_a_class_of_one_row():
    with pytest.raises(InputError, match='only one of "yes"'):
        resampled(dataset_of([1, 2, 3, 4], [0, 0, 0, 1]), "smote")


@pytest.mark.parametrize("columns", [slice(0, 2), slice(1, 2)], ids=["mixed", "nominal only"])
def test_smote_never_makes_a_level_between_two_levels(columns):
    y = np.array([1] * 10 + [0] * 30)
    levels = np.where(y == 1, np.arange(40) % 2 * 2, 1)
    x = np.column_stack([np.arange(40), levels])[:, columns]
    before, after = resampled(dataset_of(x, y, nominal=[x.shape[1] - 1]), "smote")
    assert len(after) == 60
    assert set(after.codes[40:, 0]) <= set(before.codes[:10, 0])


def test_smote_tomek_drops_both_rows_of_each_link():
    dataset = dataset_of(*blobs(120, 0.2, gap=0.5, features=2))
    many, cleaned = (resampled(dataset, remedy)[1] for remedy in ("smote", "smote-tomek"))
    linked = sorted(tomek_links(many.points, many.truth))
    assert set(many.truth[linked]) == {0, 1}
    np.testing.assert_array_equal(cleaned.points, np.delete(many.points, linked, axis=0))


def test_smote_enn_goes_by_wilsons_majority_vote_in_every_class():
    many, cleaned = (resampled(DATA, remedy)[1] for remedy in ("smote", "smote-enn"))
    kept = {}
    for rule in ("mode", "all"):
        peer = EditedNearestNeighbours(sampling_strategy="all", kind_sel=rule)
        peer.fit_resample(many.points, many.truth)
        kept[rule] = np.sort(peer.sample_indices_)
    np.testing.assert_array_equal(cleaned.points, many.points[kept["mode"]])
    assert len(kept["all"]) < len(cleaned) < len(many)


@pytest.mark.parametrize("remedy", ["tomek", "cnn", "oss", "cnn-tomek", "ncl"])
def test_of_many_classes_the_rarest_loses_no_row(remedy):
    dataset = mixed()
    _, after = resampled(dataset, remedy)
    assert np.bincount(after.truth)[2] == dataset.class_counts[2]
    assert len(after) < dataset.rows


def test_neighbours_are_those_of_scaled_features():
    x, y = blobs(120, 0.2)
    assert removed(dataset_of(x * [1, 1000, 0.001], y), "ncl") == removed(DATA, "ncl")


@pytest.mark.parametrize("remedy", RESAMPLERS)
def test_the_scatter_accounts_for_every_row(remedy):
    before, after = resampled(mixed(), remedy)
    scatter = scatter_of(mixed(), setup_of(scheme="resubstitution"), remedy)
    counts = scatter.counts()
    assert counts[0].tolist() == np.bincount(before.truth).tolist()
    assert counts[3].tolist() == np.bincount(after.truth).tolist()
    assert np.flatnonzero(~scatter.removed).tolist() == sorted(set(after.source) - {-1})
    assert scatter.added.shape == (counts[1].sum(), 2)


def test_the_scatter_of_two_features_is_on_their_own_axes():
    scatter = scatter_of(dataset_of(*blobs(90, 0.2, features=2)), setup_of(), Remedy.SMOTE)
    assert scatter.axes == ("x1, scaled", "x2, scaled")
    assert "first split's training rows, SMOTE adds 36 rows." in scatter.sentence


def test_smote_on_mixed_features_has_the_neighbours_and_votes_of_imbalanced_learn():
    x, y = blobs(400, 0.03)
    x[:, 2] = x[:, 2] > 0
    before, after = resampled(dataset_of(x, y, nominal=[2]), "smote")
    table = np.hstack([before.numbers, before.codes])
    peer = SMOTENC([2], sampling_strategy={1: 2000}, random_state=0).fit_resample(table, y)[0]
    rare = before.numbers[y == 1]

    def origins(numbers, codes):
        """The two rows that each new one lies between, and its level."""
        to_new = cdist(numbers, rare)
        detours = to_new[:, :, None] + to_new[:, None, :] - cdist(rare, rare)
        ends = (frozenset(divmod(int(own.argmin()), len(rare))) for own in detours)
        return set(zip(ends, codes.tolist(), strict=True))

    ours = origins(after.numbers[400:], after.codes[400:, 0])
    theirs = origins(peer[400:, :2], peer[400:, 2])
    assert ours == theirs
    assert {level for _, level in ours} == {0, 1}


@pytest.mark.parametrize("sizes", [(30, 5), (7, 0, 20, 7, 12)])
def test_under_sampling_draws_the_rows_that_imbalanced_learn_does(sizes):
    y = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    places = np.arange(len(y))[:, None]
    expected, _ = RandomUnderSampler(random_state=3).fit_resample(places, y)
    assert under_sampled(rows_of(places, y), 3).source.tolist() == expected[:, 0].tolist()
