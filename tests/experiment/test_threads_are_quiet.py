import sys

from tests.gui.samples import RARE_TUMOURS
from tests.support import foldwise


def test_forests_on_several_threads_print_no_warnings(recwarn):
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        finished = foldwise("experiment", RARE_TUMOURS, "--learner", "forest", "--repeats", "2")
    finally:
        sys.setswitchinterval(usual)
    assert (finished.status, finished.errors, recwarn.list) == (0, "", [])
