"""Writes the example files: python packaging/make_examples.py"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "examples"
SEED = 0
# With the features that measure size, every model is nearly perfect and there is nothing to see.
SHAPE = ["texture", "smoothness", "compactness", "symmetry", "fractal dimension"]
RARE_CASES = 40


def fold_numbers(truth: pd.Series) -> np.ndarray:
    folds = np.zeros(len(truth), dtype=int)
    splits = StratifiedKFold(10, shuffle=True, random_state=SEED).split(truth, truth)
    for number, (_, tested) in enumerate(splits, 1):
        folds[tested] = number
    return folds


def probabilities(name: str, features: pd.DataFrame, truth: pd.Series) -> pd.DataFrame:
    learner = {
        "logistic": LogisticRegression(),
        "forest": RandomForestClassifier(300, min_samples_leaf=2, random_state=SEED),
        "knn": KNeighborsClassifier(9, weights="distance"),
    }[name]
    pipeline = make_pipeline(StandardScaler(), learner)
    splits = PredefinedSplit(fold_numbers(truth))
    predicted = cross_val_predict(pipeline, features, truth, cv=splits, method="predict_proba")
    return pd.DataFrame(predicted, columns=sorted(set(truth))).round(4)


def tumours() -> tuple[pd.DataFrame, pd.Series]:
    data = load_breast_cancer(as_frame=True)
    features = data.data[[f"mean {name}" for name in SHAPE]].set_axis(SHAPE, axis=1)
    return features, pd.Series(data.target_names[data.target], name="diagnosis")


def write_tumours() -> None:
    features, truth = tumours()
    features = features[["texture", "smoothness", "symmetry"]]
    table = pd.DataFrame({"diagnosis": truth, "fold": fold_numbers(truth)})
    for name in ("logistic", "forest", "knn"):
        table[f"{name} (malignant)"] = probabilities(name, features, truth)["malignant"]
    table.to_csv(FOLDER / "tumours.csv", index=False, lineterminator="\n")


def write_wines() -> None:
    data = load_wine(as_frame=True)
    features = data.data[["alcohol", "malic_acid", "ash"]]
    truth = pd.Series([f"cultivar {'ABC'[number]}" for number in data.target])
    table = pd.DataFrame({"true class": truth, "fold": fold_numbers(truth)})
    for name in ("logistic", "forest"):
        for label, column in probabilities(name, features, truth).items():
            table[f"{name} ({label})"] = column
    table.to_csv(FOLDER / "wines.csv", index=False, lineterminator="\n")


def write_rare_tumours() -> None:
    features, truth = tumours()
    malignant = truth.index[truth == "malignant"]
    dropped = np.random.default_rng(SEED).permutation(malignant)[RARE_CASES:]
    header = ["@relation rare_tumours"]
    header += [f"@attribute {name.replace(' ', '_')} numeric" for name in SHAPE]
    header += ["@attribute diagnosis {benign,malignant}", "@data", ""]
    rows = features.join(truth).drop(dropped).to_csv(index=False, header=False, lineterminator="\n")
    (FOLDER / "rare_tumours.arff").write_bytes(("\n".join(header) + rows).encode())


if __name__ == "__main__":
    write_tumours()
    write_wines()
    write_rare_tumours()
