from benchmarks.report import Row, p95


def test_a_ratio_says_how_many_times_better_taraza_is_for_a_time_and_a_rate_alike():
    assert Row("Key", "ms", 20, 300).cells()[3] == Row("Load", "/s", 300, 20).cells()[3] == "15.0×"


def test_a_missed_target_is_shown_as_missed():
    assert Row("Key", "ms", 60, 300, times=10, bound=50).cells()[4].count("missed") == 2
    assert Row("Load", "/s", 190, 10, times=10, bound=200).cells()[4] == "10×: met; 200 /s: **missed**"


def test_without_the_peer_no_ratio_is_claimed():
    assert Row("Key", "ms", 20, None, times=10).cells()[2:] == ["–", "–", ""]


def test_p95_is_the_nearest_rank():
    assert p95(range(30, 0, -1)) == 29
