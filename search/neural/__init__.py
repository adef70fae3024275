"""Search by meaning. Only `runtime` and `packed` need the `neural` extra, and only `loading` imports them."""
