"""Developments: what happened in a story, read from the text and dates of its articles.

`finding` runs the steps in a row: `statements`, `clarity`, `story`, `likeness`, `dating`,
`signals`, `choosing` and `display`. `ranker` holds what is learned. `developments` stores and
selects the result, `sections` arranges it, and `matching` keeps its ids as a story grows.
"""
