"""What the text of a task, its criteria and its tile shows. Pure and deterministic."""
