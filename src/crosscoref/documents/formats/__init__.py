"""One module for each format in which news is exported. `content.py` tries them in turn.

`word`, `rtf` and `pdf` turn a file into text, with a blank line between paragraphs. The modules of
databases and feeds have `articles(text)`, which returns None if the text is not in their format.
"""
