"""The bundled data sets, and the reader of the learner's own CSV files."""
