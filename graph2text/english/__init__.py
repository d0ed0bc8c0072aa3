"""English word forms, and the spelling of numbers and dates."""
