"""The state machine of a table: seats, readiness, absence, turn clocks and dealing.

Every change is a pure function from one `Table` to the next, applied through `transition.apply_event`. Future work is
never queued: `schedule` derives it from the table, so a restart or a late timer cannot lose or repeat it.
"""
