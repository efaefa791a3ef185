"""What the chapters use: sample texts, pictures, widgets and exercise checks."""

from minitok.course import show, texts, widgets
from minitok.course.building.own import own_function, own_package
from minitok.course.building.so_far import package_so_far
from minitok.course.downloads import download, download_notebooks, download_package
from minitok.course.exercises import check
from minitok.course.preview import preview_tokenizer
from minitok.course.real import quiet_transformers, real_file
from minitok.course.small_model import small_model

__all__ = [
    "check",
    "download",
    "download_notebooks",
    "download_package",
    "own_function",
    "own_package",
    "package_so_far",
    "preview_tokenizer",
    "quiet_transformers",
    "real_file",
    "show",
    "small_model",
    "texts",
    "widgets",
]
