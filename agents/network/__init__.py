"""The networks: their arithmetic, the evaluator that plays, the module that learns, their files."""
