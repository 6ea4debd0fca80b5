"""How people and tools name things. A name is only ever a hint, checked against the values."""

import re
import unicodedata
from functools import lru_cache

_HABITS = {
    "truth": """true truth actual actuals obs observed groundtruth gt gold reference ytrue ytest
        yval expected real verdadeiro verdadeira verdade observado אמת אמיתי אמיתית בפועל""",
    # Words for the truth that also stand in features' names, as in real_estate.
    "everyday": "real expected reference",
    # Data sets call their class by these names, and some scripts their prediction.
    "class": """class classes label labels target targets y outcome response correct diagnosis
        classe rotulo alvo desfecho מחלקה תווית""",
    "predicted": """pred preds predict predicted prediction predictions ypred yhat hat estimate
        guess classified scored
        previsto prevista previsao predito predita predicao חזוי תחזית חיזוי""",
    "score": """score scores prob probs proba probas probability probabilities p pr phat yprob
        yscore yproba confidence conf decision logit logits margin similarity posterior
        distribution probabilidade escore pontuacao confianca ציון הסתברות""",
    # Words for a score that also stand in learners' names, as in Decision Tree.
    "score or learner": "decision logit",
    "fold": "fold folds kfold resample split cv bootstrap dobra particao קיפול",
    "repeat": """repeat repeats repetition rep run seed randomstate iteration iter trial repeticao
        חזרה""",
    "id": """id ids idx index row rowid rowindex inst instance uid uuid key case sample patient
        subject trial file filename path image unnamed caso מזהה""",
    # Whose several rows must stay on one side of a split.
    "person": """patient subject participant person individual volunteer donor speaker student
        customer client user animal mouse mrn ptid pid rid subj subjid usubjid patno
        paciente account card cc""",
    # An id of these is a code for one of a few, as admission_type_id is.
    "code": "type kind category source status disposition",
    # One case may have a row for each.
    "part of a case": "eye ear hand foot knee limb side laterality view",
    "model": """model models classifier classifiers algorithm algorithms algo method methods learner
        estimator scheme config wflow framework params modelo classificador algoritmo metodo
        מודל מסווג""",
    "dataset": "dataset datasets data set task problem benchmark corpus base dados conjunto",
    "weight": "weight weights peso",
    "count": "count counts freq frequency n cases contagem frequencia",
    "metric": "metric metrics measure metrica medida מדד",
    "distance": "distance dist dissimilarity pvalue pval distancia מרחק",
    "confidence": "confidence conf prob proba probability confianca",
    # As in max_prob: the probability of whichever class is predicted.
    "highest": "max top highest",
    # Whether a prediction was right, under a name that has "true" in it.
    "verdict": "istrue truefalse trueorfalse truepositive truenegative",
    # What is said of a model's output, as in prediction_time and decision_threshold.
    "of an output": """correct incorrect wrong error time ms seconds latency at date threshold
        cutoff rank decile percentile bin lower upper f1 accuracy auc""",
    # Numbers that stand beside scores or results, and are neither.
    "aside": """threshold cutoff loss error residual time timestamp date year month day epoch age
        sex gender level unnamed idade sexo""",
    # What is worked out from a model's score, as in abs_error and se.fit.
    "by-product": "resid residual residuals error se std sd lwr upr lower upper",
    "of a by-product": "abs absolute squared pearson deviance fit scale ci bound",
    "size": """n m d no size instances examples samples cases features attributes attrs dim
        dimensions classes ir support pvalue instancias atributos""",
    # The names of two columns that each hold one class's scores.
    "one class": """genuine impostor imposter case cases control controls patients diseased healthy
        positive positives negative negatives target nontarget mated nonmated""",
    # Words that add nothing, as in fold_number and model_name.
    "filler": "name names id no nr nbr num number key k test val function standard of de do nome",
    "learner": """model clf classifier logreg logit logistic lr glm lda qda nb bayes knn nn svm svc
        tree dt cart forest rf gbm gb boost boosting xgb xgboost lgbm lightgbm catboost adaboost
        mlp ann cnn net bert baseline ensemble modelo j48 trees stump probit lasso""",
    "total": "total totals sum all overall soma סהכ סכום",
    "spread": "std stdev sd deviation variance se sem ci desvio",
    "summary": """mean means average averages avg median std stdev sd deviation variance se sem
        total totals sum all overall rank ranks ranking wins win ties losses best min max diff
        difference delta δ improvement count media desvio soma mediana vitorias ממוצע סהכ סכום""",
    "higher": """accuracy accuracies acc auc auroc auprc roc precision prec recall sensitivity sens
        specificity spec f1 fscore fmeasure kappa mcc correct tpr tnr npv ppv r2 gmean ap
        acuracia exatidao precisao acerto דיוק""",
    "lower": """error errors err ce loss logloss brier cost rmse mse mae incorrect fpr fnr eer
        misclassification time runtime seconds erro erros custo perda שגיאה""",
    # Words that turn a metric round, as in Brier skill score, or leave its direction open.
    "turns": "skill reduction saving savings saved",
    "unsettles": "rank drop gap decrease",
    # The sides of a matrix, besides the words for the truth and a prediction.
    "actual side": "disease condition target tatsachlich beobachtet reel reelle observe",
    "predicted side": "test output vorhersage vorhergesagt prognose predit predicho prediccion",
    "cost": "cost costs custo custos עלות עלויות",
    "training": "train training treino treinamento אימון",
    "validation": "val valid validation dev validacao",
    "test": "test testing holdout teste בדיקה",
    "fitted": "derivation development discovery",
    "tuning": "calibration calib tuning tune",
    "of a split": """split set subset partition cohort sample data dataset phase stage part fold
        group type role internal external usage""",
    # The names of a column that says so with yes and no.
    "is training": "istrain istraining intrain intraining trainmask",
    "is test": "istest intest isholdout isval isvalid testmask",
    "of a metric": """value result percent rate balanced macro weighted micro fit log neg statistic
        estimate cv classif""",
    "train size": "ntrain trainsize numberoftraininginstances",
    "test size": "ntest testsize numberoftestinginstances",
}
HABITS = {habit: frozenset(names.split()) for habit, names in _HABITS.items()}
METRIC_HABITS = (
    *("higher", "lower", "score", "of a metric", "summary", "spread", "filler"),
    *("training", "validation", "test"),
)

# Cells that stand for no value. The second kind can also be a class.
_SPREADSHEET_ERRORS = """#n/a #n/d #nv #div/0! #¡div/0! #value! #valor! #¡valor! #valeur! #wert!
    #num! #núm! #zahl! #ref! #¡ref! #bezug! #null! #nulo! #name?"""
MISSING = frozenset(["", "?", "nan", "<na>", *_SPREADSHEET_ERRORS.split()])
PERHAPS_MISSING = frozenset(["na", "n/a", "n.a.", "n.a", "none", "null", "-", "--", "–", "—", "."])


@lru_cache(maxsize=65536)
def words(name: str) -> tuple[str, ...]:
    """The lower-case words and numbers in a name such as rowIndex, y_pred or Previsão 2."""
    letters = unicodedata.normalize("NFKD", name[:200].replace('"', "").replace("״", ""))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold()
    return tuple(re.findall(r"f1|r2|j48|[^\W\d_]+|\d+", spaced))


@lru_cache(maxsize=65536)
def mentions(name: str, *habits: str) -> bool:
    found = {*words(name), "".join(words(name))}
    return any(found & HABITS[habit] for habit in habits)


def only_says(name: str, *habits: str) -> bool:
    """Whether `name` says this and nothing more: "model name" does, "payment method" not."""
    return mentions(name, *habits) and (
        not without(name, "filler", *habits)
        or any("".join(words(name)) in HABITS[habit] for habit in habits)
    )


def without(name: str, *habits: str) -> tuple[str, ...]:
    return tuple(word for word in words(name) if not any(word in HABITS[h] for h in habits))


def is_header_word(name: str) -> bool:
    of_classes = mentions(name, "truth", "class", "predicted", "score")
    return of_classes or mentions(name, "fold", "repeat", "id", "model", "dataset")


@lru_cache(maxsize=65536)
def names_a_fold(text: str) -> bool:
    """Fold3, Resample01 or split0_test_score."""
    return mentions(text, "fold", "repeat") and any(word.isdigit() for word in words(text))


def is_summary(text: str) -> bool:
    """Mean, "Avg. rank" or "Std dev", but not "Mean shift" or "Best first"."""
    rest = set(without(text, "summary", "higher", "lower", "score", "filler"))
    return mentions(text, "summary") and rest <= {"dev", "padrao", "grand", "geral"}


def is_metric(name: str) -> bool:
    """Whether a name is that of a metric and nothing else."""
    named = mentions(name, "higher", "lower", "score") or words(name) in (("value",), ("result",))
    return named and not without(name, *METRIC_HABITS)


def direction(name: str) -> bool | None:
    """Whether higher is better for the metric that `name` names, if it names one."""
    higher, lower = mentions(name, "higher"), mentions(name, "lower")
    found = words(name)
    if lower and ("neg" in found or mentions(name, "turns")):
        return True
    if mentions(name, "turns", "unsettles"):
        return None
    if higher == lower:
        # scikit-learn turns every test_score so that higher is better.
        return True if found[-2:] == ("test", "score") and not higher else None
    return None if found[0] == "1" else higher


def is_missing(text: str) -> bool:
    """Whether a cell of a column of numbers says that there is none."""
    key = text.strip().casefold()
    return key in MISSING or key in PERHAPS_MISSING
