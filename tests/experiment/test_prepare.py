import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.experiment.prepare import MOST_LEVELS, encoded_width, prepared
from tests.experiment.support import blobs, dataset_of


def split_at(dataset, trained):
    rows = np.arange(dataset.rows)
    return prepared(dataset.features, dataset.truth, rows[:trained], rows[trained:])


def test_numbers_are_imputed_and_scaled_as_a_pipeline_fitted_on_the_training_rows_does():
    x, y = blobs(60)
    x[::7, 1] = np.nan
    x[40:] += 100
    train, test = split_at(dataset_of(x, y), 40)
    pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(x[:40])
    np.testing.assert_allclose(train.points, pipeline.transform(x[:40]), atol=1e-12)
    np.testing.assert_allclose(test.points, pipeline.transform(x[40:]), atol=1e-12)


def test_a_gap_is_a_level_and_so_is_whatever_training_never_saw():
    train, test = split_at(dataset_of([0, 2, np.nan, 1, 2], [0, 1, 0, 1, 0], nominal=[0]), 3)
    assert train.points.tolist() == [[0, 1, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0]]
    assert test.points.tolist() == [[0, 0, 0, 1], [0, 0, 1, 0]]


def test_rare_levels_are_pooled():
    dataset = dataset_of(np.arange(400) % 200, [0, 1] * 200, nominal=[0])
    train, _ = split_at(dataset, 300)
    assert train.points.shape[1] == MOST_LEVELS + 1 == encoded_width(dataset.features)


def test_extreme_empty_and_constant_features_give_finite_numbers():
    columns = [
        [1e308, -1e308, 5e307, 0],
        [1e-320, 3e-320, 2e-320, 1e300],
        [np.inf, 1, 2, -np.inf],
        [np.nan, np.nan, np.nan, 4],
        [0.1, 0.1, 0.1, 9],
    ]
    train, test = split_at(dataset_of(np.transpose(columns), [0, 1, 0, 1]), 3)
    np.testing.assert_allclose(train.points.std(axis=0), [1, 1, 1])
    assert np.isfinite(test.points.astype(np.float32)).all()
