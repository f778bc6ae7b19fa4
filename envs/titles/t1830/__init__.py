"""1830, by Francis Tresham, with John Puddifoot's Bonds."""
