"""Developments: what happened in a story, read from its resolved documents. Plain Python.

`finding` finds one story's, `developments` stores, reads and selects them, and `matching` keeps
their ids as a story grows.
"""
