"""What a run stands on: worker processes, Ray, its folder and its progress."""
