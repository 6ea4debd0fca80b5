"""When each metric and test misleads."""

CAUTIONS = {
    "accuracy": "When one class is rare, a model that ignores it still scores high. Read accuracy "
    "beside the majority baseline.",
    "baseline_accuracy": "Beating it is not the goal when the rare class is the one that matters: "
    "a useful detector can be less accurate than the baseline.",
    "error_rate": "It counts every error alike. With unequal costs, the model with fewer errors "
    "can be the more expensive one.",
    "balanced_accuracy": "A class with a handful of cases moves it as much as a class with "
    "thousands, so it is noisy when a class is tiny.",
    "precision": "It ignores the positives that are missed, and it falls when positives get "
    "rarer, though the model has not changed.",
    "recall": "Calling every case positive makes it 1. Read it with precision or FPR.",
    "specificity": "Calling every case negative makes it 1. Read it with recall.",
    "fpr": "When negatives far outnumber positives, a small FPR can still mean that most alarms "
    "are false. Precision shows that.",
    "fnr": "Calling every case positive makes it 0. Read it with FPR.",
    "npv": "When positives are rare it is near 1 for any model, even one that finds none of them.",
    "f1": "It ignores true negatives, changes with the class that is called positive, and takes "
    "precision and recall to matter equally.",
    "f_beta": "Like F1 it ignores true negatives. β is not a ratio of costs: if you know the "
    "costs, use them.",
    "mcc": "It treats both kinds of error alike, and it changes with the class balance, so "
    "values from different data sets do not compare.",
    "kappa": "Chance agreement depends on the class balance, so the same model gets another "
    "kappa on another mix of classes. It also treats all errors alike.",
    "cost": "It grows with the number of cases, so compare test sets of different sizes by mean "
    "cost. Costs typed with rows and columns swapped can change the winner.",
    "mean_cost": "It holds only for this mix of classes and these costs. If either differs in "
    "real use, so may the winner.",
    "per_class": "The weighted and micro averages follow the large classes and can hide a small "
    "one that is never found. The macro average lets a tiny class count in full.",
    "auc": "It averages over all thresholds, even those that you would never use. Where two "
    "curves cross, the one with the higher AUC can be worse at your operating point.",
    "average_precision": "Guessing scores about the share of positives, not 0.5, so values from "
    "data with another class balance do not compare.",
    "eer": "It describes one point of the curve, where the two error rates are equal. That is "
    "seldom the point at which a system is run.",
    "partial_auc": "Its largest value is the width of the range, not 1, and a narrow range rests "
    "on few negatives.",
    "brier": "When positives are rare, giving every case a probability near 0 scores well. "
    "Compare it with always giving the share of positives.",
    "log_loss": "One confident mistake can outweigh thousands of good predictions, and a true "
    "class that is given probability 0 makes it infinite.",
    "roc": "Each axis is a share of one class, so the curve does not show how rare the positives "
    "are, nor how many of the alarms are false.",
    "held_out": "Each fold has a threshold of its own, so these values judge the rule, not the one "
    "threshold that it chooses on all the rows.",
    "by_fold": "It differs from the value on all the rows pooled: a small fold counts as much as a "
    "large one, and scores are ranked only within their fold.",
    "corrected_t": "The correction is approximate: with unstable learners it still rejects more "
    "often than α. Not rejecting does not show that the models are equal.",
    "paired_t": "It takes the rows as independent. Folds share training cases, so on folds it "
    "finds differences that are not there.",
    "wilcoxon": "It takes the rows as independent. That suits separate data sets; on folds it "
    "rejects too often, and on repeated splits far too often.",
    "sign": "It ignores the size of each win, so it needs many rows to find anything. It takes "
    "the rows as independent, which folds are not.",
    "nemenyi": "Ranks are among all the models, so adding or removing a third model can change "
    "its answer for these two.",
    "delong": "It compares these two trained models on this test set, not the methods that made "
    "them. With few cases of a class its normal approximation is rough.",
    "mcnemar": "It compares these two trained models, not the methods that made them, and it "
    "counts every error alike.",
    "bootstrap": "It resamples the test cases only, so it misses how much the models would vary "
    "if trained again. With few cases of a class it is too sure.",
    "friedman": "It says that some models differ, not which. Its χ² is an approximation that is "
    "rough with few rows, and it takes the rows as independent.",
    "iman_davenport": "Like Friedman's test it says that some models differ, not which, and it "
    "takes the rows as independent.",
}
