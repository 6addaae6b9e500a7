"""What the algorithms run on: data sets, Markov decision processes and bandits."""
