"""The words that lessons are written in: labs, parameters, charts, questions and drills."""
