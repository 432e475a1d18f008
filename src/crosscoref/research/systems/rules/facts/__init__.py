"""Reads a mention's facts, such as its name, date and quantity, and finds conflicts."""
