"""Rules on frozen encoders: the baseline that shows what learning buys."""
