"""What a mention says of itself, and whether two can be one."""
