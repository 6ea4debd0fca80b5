from tests.gui.walk import holdings, walk


def test_a_short_random_walk_raises_nothing_shows_fresh_results_and_leaks_nothing(
    qtbot, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    walk(tmp_path, 60, seed=1)
    threads, widgets, _ = holdings()
    walk(tmp_path, 300, seed=2)
    threads_after, widgets_after, _ = holdings()
    assert threads_after <= threads
    assert widgets_after <= widgets
