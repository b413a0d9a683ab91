from django.dispatch import Signal

# Sent with `conference`, inside the transaction that changed what its ranking is computed from.
scores_changed = Signal()


# Sent with `actor`, the `upload`'s key, and the `decisions` that it is about to set, by document.
file_deciding = Signal()

# Sent with `actor`, the `upload`'s key, and the keys of some `documents` that it is undone on.
# Each receiver returns how many things it left alone.
file_undone = Signal()

# Sent with `conference` and the keys of `documents` whose conflicts or roles have changed, or a
# decision that referees are shown.
standing_changed = Signal()
