"""Text with its place in a file: spans, Markdown structure, terms and safe display."""
