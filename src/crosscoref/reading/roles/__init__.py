"""Labels semantic roles: who did what to whom, where and when."""
