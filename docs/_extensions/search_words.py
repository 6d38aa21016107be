"""Let the search find Japanese words, which no spaces mark, and Möbius, which the manual spells Moebius.

Japanese is indexed by its letters and its pairs of letters, and a query must match all of its pairs.
"""

import re

from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish

_JAPANESE = r"[\u3041-\u30fa\u30fc\u4e00-\u9fff]"


class EnglishAndJapanese(SearchEnglish):
    js_splitter_code = rf"""
function splitQuery(query) {{
  const text = query.normalize().replace(/ö/gi, "oe");
  const words = text.replace(/{_JAPANESE}/g, " ").match(/[\p{{L}}\p{{N}}_]+/gu) ?? [];
  const pairs = (run) => Array.from({{ length: run.length - 1 || 1 }}, (_, start) => run.slice(start, start + 2));
  return [...words, ...(text.match(/{_JAPANESE}+/g) ?? []).flatMap(pairs)];
}}
"""

    def split(self, input: str) -> list[str]:
        words = super().split(re.sub(_JAPANESE, " ", input).replace("ö", "oe"))
        return [*words, *re.findall(_JAPANESE, input), *re.findall(f"(?=({_JAPANESE}{{2}}))", input)]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_search_language(EnglishAndJapanese)
    return {"parallel_read_safe": True}
