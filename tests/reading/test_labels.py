import pytest

from core.errors import InputError
from core.labels import conventional_positive, find_label, label_key, natural_order


@pytest.mark.parametrize(
    "spellings",
    [
        ("1", "1.0", "1,00", "+1", " 1 ", "1.000000000000000000e+00"),
        ("-1", "−1", "-1.0"),
        ("Não", "NÃO", "na\u0303o"),
        (">50K", ">50k."),
        ("very  good", "Very\u00a0good"),
        ("כן", "\u200fכן"),
        ("+", "'+"),
    ],
)
def test_spellings_of_one_class(spellings):
    assert len(set(map(label_key, spellings))) == 1


@pytest.mark.parametrize("labels", [("007", "7"), ("1", "-1"), ("1.5", "1"), ("F", "FALSE")])
def test_different_classes(labels):
    assert label_key(labels[0]) != label_key(labels[1])


def test_numbers_sort_as_numbers():
    labels = ["fold10", "10", "Fold2", "2", "-1"]
    assert sorted(labels, key=natural_order) == ["-1", "2", "10", "Fold2", "fold10"]


@pytest.mark.parametrize(
    ("classes", "positive"),
    [
        (("0", "1"), "1"),
        (("+", "-"), "+"),
        (("N", "P"), "P"),
        (("other", "Positive"), "Positive"),
        (("1", "2"), None),
        (("P", "Q"), None),
        (("0", "1", "2"), None),
    ],
)
def test_the_positive_class_by_convention(classes, positive):
    assert conventional_positive(classes) == positive


def test_a_class_is_found_as_a_user_would_name_it():
    assert find_label("BAD", ("1:good", "2:bad")) == "2:bad"
    assert find_label("lists/real.txt", ("fake", "real")) == "real"
    with pytest.raises(InputError, match="The classes are a and b"):
        find_label("c", ("a", "b"))
