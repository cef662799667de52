"""Background processes: `learningd`, and the one that refreshes an index after an agent's writes."""
