"""Findings as text, Markdown, JSON, HTML and SARIF. Each format renders the same plain data."""
