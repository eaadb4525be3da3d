"""From the numbers in a batch of solutions back to words: as `objects`, or as `lines` of text."""
