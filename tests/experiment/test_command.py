import csv

import pytest

from tests.experiment.support import blobs
from tests.support import foldwise, foldwise_json, public_file

TWO = ("--learner", "logistic", "--learner", "knn")
RESAMPLERS = "over under tomek cnn oss cnn-tomek ncl smote smote-tomek smote-enn"


def write_table(path, labels=("stay", "leave")):
    x, y = blobs(90, 0.3)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["customer_id", "age", "spend", "plan", "outcome"])
        for row, (point, label) in enumerate(zip(x, y, strict=True)):
            place = label if len(labels) == 2 or row % 4 else 2 + row // 4 % (len(labels) - 2)
            spend = "" if row % 10 == 0 else point[1]
            writer.writerow([1000 + row, point[0], spend, "abc"[row % 3], labels[place]])
    return path


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "customers.csv")


def test_it_says_what_it_did_and_which_column_it_left_out(table):
    finished = foldwise("experiment", table, "--resample", "none", "--resample", "smote")
    assert finished.status == 0, finished.errors
    assert finished.output.startswith("Logistic regression: ")
    assert "stratified 10 × 3-fold cross-validation, seed 1" in finished.output
    assert 'Left out: "customer_id".' in finished.output


def test_the_rare_class_is_positive_and_the_id_is_no_feature(table):
    document = foldwise_json("experiment", table, "--target", "outcome", "--scheme", "hold-out")
    assert document["positive"] == "leave"
    assert document["classes"] == {"leave": 27, "stay": 63}
    assert document["features"] == ["age", "spend", "plan"]


def assert_reopens_the_same(table, *flags):
    """The CSV against the run's own JSON, and against the project that the same run saves."""
    out, project = table.with_name("out.csv"), table.with_name("out.foldwise")
    ran = foldwise_json("experiment", table, *TWO, *flags, "--out", out)
    foldwise_json("experiment", table, *TWO, *flags, "--out", project)
    again = foldwise_json("evaluate", out)
    for key in ("name", "confusion", "auc"):
        assert [model[key] for model in again["models"]] == [model[key] for model in ran["models"]]
    assert len(ran["classes"]) > 2 or again["positive"] == ran["positive"]
    kept, reopened = (foldwise_json("compare", path) for path in (project, out))
    for key in ("design", "blocks", "verdict", "deciding_test", "models"):
        assert reopened[key] == kept[key]
    ratio = kept["test_over_train"]
    assert reopened["test_over_train"] == (ratio and pytest.approx(ratio, rel=1e-12))


@pytest.mark.parametrize(
    "flags",
    [
        "--scheme resubstitution",
        "--scheme holdout",
        "--scheme loo",
        "--folds 5 --repeats 1",
        "--repeats 11 --folds 2",
        "--repeats 2 --least-cost --cost-ratio 4 --positive stay",
        "--scheme subsampling --rounds 3 --train-share 0.8",
        "--scheme bootstrap --rounds 3",
        "--scheme loo --group plan",
    ],
)
def test_the_csv_opens_to_the_same_results_and_verdict(table, flags):
    assert_reopens_the_same(table, *flags.split())


@pytest.mark.parametrize(
    "labels",
    [("-", "+"), ("1", "-1"), ("1", "2"), ("=1+1", "<b>x</b>"), ("a", "b (c)", "50%_a&b", "שלום")],
)
def test_the_csv_keeps_awkward_labels(tmp_path, labels):
    assert_reopens_the_same(write_table(tmp_path / "in.csv", labels), "--repeats", "2")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)


def test_the_seed_decides_the_file(table):
    def written(*flags):
        out = table.with_name("out.csv")
        assert foldwise("experiment", table, "--repeats", 2, "--out", out, *flags).status == 0
        return out.read_bytes()

    assert written("--threads", 1) == written("--threads", 2) != written("--seed", 2)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--learner perceptron", "is not one of majority, logistic"),
        ("--resample metacost", "is not one of none, over"),
        ("--folds 1", "Folds: give a whole number from 2 to 100. Use --folds K."),
        ("--scheme holdout --folds 5", "--folds does not go with hold-out. Use --scheme kfold."),
        ("--scheme holdout --train-share 70", "from 0.05 to 0.95"),
        ("--set knn.k=2.5", "Neighbours: give a whole number"),
        ("--set k=3", '"k" is not a setting'),
        ("--seed -1", "Seed: give a whole number from 0"),
        ("--target nothing", 'There is no column "nothing"'),
        ("--target age", "cannot be the true class. Use --target COL."),
        ("--group nothing", 'no column "nothing" to group by'),
        ("--positive maybe", 'There is no class "maybe"'),
        ("--ignore age --ignore spend --ignore plan", "no feature to learn from"),
        ("--out results.xlsx", "written as .csv"),
        ("--threads 0", "at least one thread"),
    ],
)
def test_a_mistake_is_named(table, flags, message):
    finished = foldwise("experiment", table, *flags.split())
    assert finished.status == 2
    assert message in finished.errors


def test_the_data_set_is_never_overwritten(table):
    before = table.read_bytes()
    assert foldwise("experiment", table, "--out", table).status == 2
    assert table.read_bytes() == before


def test_metacost_lowers_the_cost_of_german_credit(tmp_path):
    costs = tmp_path / "costs.csv"
    costs.write_text(",good,bad\ngood,0,1\nbad,5,0\n")
    data = public_file("weka_credit_g.arff")
    flags = ("--learner", "logistic", "--learner", "tree", "--repeats", 2, "--costs", costs)
    document = foldwise_json("experiment", data, "--metacost", *flags)
    cost = {model["name"]: model["metrics"]["mean_cost"] for model in document["models"]}
    assert cost["logistic + MetaCost"] < 0.75 * cost["logistic"]
    assert cost["tree + MetaCost"] < 0.85 * cost["tree"]
    assert document["positive"] == "bad"


def test_yeast_runs_with_all_ten_resamplers():
    flags = [word for name in RESAMPLERS.split() for word in ("--resample", name)]
    document = foldwise_json("experiment", public_file("keel_yeast4.dat"), "--repeats", 1, *flags)
    assert [model["remedy"] for model in document["models"]] == RESAMPLERS.split()
    assert all(model["auc"] > 0.8 for model in document["models"])
