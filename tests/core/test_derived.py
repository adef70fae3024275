from core import derived


def test_a_kept_figure_keeps_its_order_is_replaced_and_is_forgotten_by_an_upgrade(store):
    derived.keep({"a": 1})
    derived.keep({"a": {"ru": 1, "ky": 2}, "b": []})
    derived.after_migrate(plan=[])
    assert (list(derived.get("a")), derived.get("b"), derived.get("c")) == (["ru", "ky"], [], None)
    derived.after_migrate(plan=["a migration"])
    assert derived.get("a") is None
