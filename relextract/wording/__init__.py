"""Words each decision as one short sentence, from the words that were spoken."""
