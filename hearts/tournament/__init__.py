"""Tournaments and challenges: entries, seating, scheduled tasks and standings.

Like a table, a tournament is an immutable value. Every change is a pure function from one value to the next, and
`schedule` derives future work. It holds no cards, only the scores of its tables' hands.
"""
