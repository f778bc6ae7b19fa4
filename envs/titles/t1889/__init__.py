"""Shikoku 1889, by Yasutaka Ikeda."""
