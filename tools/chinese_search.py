"""A Sphinx extension. Chinese has no spaces, so the index has each two characters in a row."""

import regex
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish


class Pairs(SearchEnglish):
    lang = "zh"
    js_splitter_code = r"""var splitQuery = query => [
        ...Array.from(query.matchAll(/(?=(\p{sc=Han}{2}))/gu), match => match[1]),
        ...query.match(/\w+/g) ?? [],
    ];"""

    def split(self, input: str) -> list[str]:
        pairs = regex.findall(r"\p{Han}{2}", input, overlapped=True)
        return [*pairs, *regex.findall(r"(?a)\w+", input)]


def setup(app: Sphinx) -> None:
    app.add_search_language(Pairs)
