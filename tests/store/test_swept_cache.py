from notetui.store.swept_cache import SweptCache


def test_a_thing_is_kept_until_its_version_changes_or_the_room_runs_out():
    kept = SweptCache(most_bytes=10)
    kept.put("a", 1, "old", 6)
    kept.put("a", 2, "new", 6)
    assert (kept.get("a", 1), kept.get("a", 2)) == (None, "new")
    kept.put("b", 1, "other", 6)
    assert (kept.get("a", 2), kept.get("b", 1)) == (None, "other")
