"""Code that exists only to agree with Hugging Face `tokenizers`.

Comments throughout the library call that package "the reference".
"""
