"""Small inputs with known answers."""

from resources.examples import EXAMPLES

TUMOURS, WINES, RARE_TUMOURS = (example.path for example in EXAMPLES)

POSITIVE_SCORES = [0.9, 0.8, 0.6, 0.55, 0.54, 0.51, 0.4, 0.38, 0.34, 0.3]
NEGATIVE_SCORES = [0.7, 0.53, 0.52, 0.505, 0.39, 0.37, 0.36, 0.35, 0.33, 0.1]
TWENTY_SCORES = "class,score\n" + "".join(
    f"{label},{score}\n"
    for label, scores in (("+", POSITIVE_SCORES), ("-", NEGATIVE_SCORES))
    for score in scores
)

C1_ERRORS = [10, 15, 7, 6, 13, 11, 12, 9, 17, 14]
C2_ERRORS = [17, 14, 12, 16, 23, 18, 10, 8, 19, 22]
TEN_FOLDS = "fold\tC1\tC2\n" + "".join(
    f"{fold}\t{a}\t{b}\n" for fold, (a, b) in enumerate(zip(C1_ERRORS, C2_ERRORS, strict=True), 1)
)


def scores_csv(labels=("yes", "no"), **models):
    """The twenty cases under other labels, with each model's scores made from the usual ones."""
    truth = [labels[0]] * 10 + [labels[1]] * 10
    models = models or {"score": lambda score: score}
    rows = [
        ",".join([label, *(f"{own(score):.6g}" for own in models.values())])
        for label, score in zip(truth, POSITIVE_SCORES + NEGATIVE_SCORES, strict=True)
    ]
    return "\n".join([",".join(["y_true", *models]), *rows]) + "\n"


def awkward_files(folder):
    """Files of every kind, most of them at some edge."""
    texts = {
        "twenty.csv": TWENTY_SCORES,
        "folds.tsv": TEN_FOLDS,
        "constant.csv": scores_csv(score=lambda score: 0.5),
        "huge.csv": scores_csv(score=lambda score: (score - 0.5) * 1e300),
        "tiny.csv": scores_csv(a=lambda score: score * 1e-300, b=lambda score: round(score)),
        "hebrew.csv": scores_csv(("חולה", "בריא"), score=lambda score: -score),
        "two rows.csv": "y_true,score\n1,0.9\n0,0.1\n",
        "labels.csv": "y_true,pred_a,pred_b\n" + "a,a,b\nb,b,b\nc,a,c\nc,c,a\n" * 3,
        "one out.csv": "y_true,fold,score_a,score_b\n"
        + "".join(f"{n % 2},{n},{n / 13:.3f},{n * 7 % 12 / 13:.3f}\n" for n in range(12)),
        "matrix.csv": ",+,-\n+,8,2\n-,1,9\n",
        "small.arff": "@relation small\n@attribute x numeric\n@attribute class {no,yes}\n@data\n"
        + "".join(
            f"{n * 7 % 11 + 4 * (n % 4 == 0)},{'no' if n % 4 else 'yes'}\n" for n in range(40)
        ),
        "empty.csv": "",
        "text.csv": "y_true,score\n1,0.2\n0,oops\n1,0.5\n0,0.1\n",
        **{path.name: path.read_text() for path in (TUMOURS, WINES, RARE_TUMOURS)},
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in texts]
