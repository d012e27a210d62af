"""Second opinions: the questions, and the checks that an answer must pass whoever gave it."""
