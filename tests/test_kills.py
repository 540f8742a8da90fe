from kills.killer import Killer


def test_no_confirmed_work_is_lost_when_the_window_or_a_worker_is_killed(tmp_path):
    killer = Killer(tmp_path, seed=0)
    kills = [("extraction", "worker"), ("training", "window"), ("labelling", "window"), ("export", "window")]
    killer.run(kills)
    assert all(killer.told[what] for what in ("marked", "corrected", "approved", "trained", "result", "exported"))
