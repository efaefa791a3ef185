"""The browser edition: the book, JupyterLite and a Python of its own, in one static folder."""
