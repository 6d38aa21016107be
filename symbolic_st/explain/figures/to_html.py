"""A stepper as a fragment of HTML that carries its own data, style and script."""

import json
from html import escape
from importlib.resources import files

from symbolic_st.explain.figures.stepping import Stepper
from symbolic_st.explain.figures.to_svg import svg


def stepper_html(stepper: Stepper) -> str:
    """It needs no network and has no ids, so a page can hold several."""
    recursions = {
        f"{recursion.coalition},{recursion.at}": {
            "frames": [[frame.note, frame.terms, " ".join(frame.overlays)] for frame in recursion.frames],
            "values": recursion.values,
            "total": recursion.total,
        }
        for recursion in stepper.recursions
    }
    # With no "<" in the data, no name can end its script element.
    data = json.dumps(recursions, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return "\n".join(
        [
            '<div class="sst-stepper">',
            f"<style>\n{_asset('stepper.css')}</style>",
            _choice("S", stepper.choices, stepper.coalition),
            _choice("T", stepper.choices, 0),
            *([f'<p class="sst-aside">{escape(stepper.note)}</p>'] if stepper.note else []),
            svg(stepper.lattice).rstrip(),
            '<div class="sst-controls"><button type="button" class="sst-back">← Back</button>'
            '<span class="sst-count"></span><button type="button" class="sst-next">Next →</button></div>',
            '<div aria-live="polite"><p class="sst-note sst-aside"></p><p class="sst-terms"></p>',
            '<table class="sst-values" hidden><tbody></tbody>'
            '<tfoot><tr><td>Total</td><td class="sst-total"></td></tr></tfoot></table></div>',
            "<noscript>Stepping through the recursion needs JavaScript.</noscript>",
            f'<script type="application/json">{data}</script>',
            f"<script>\n{_asset('stepper.js')}</script>",
            "</div>\n",
        ]
    )


def _choice(letter: str, names: tuple[str, ...], chosen: int) -> str:
    boxes = "".join(
        f'<label><input type="checkbox" autocomplete="off" value="{1 << index}"'
        f"{' checked' if chosen >> index & 1 else ''}><bdi>{escape(name)}</bdi></label>"
        for index, name in enumerate(names)
    )
    return (
        f'<div class="sst-choice" data-set="{letter}" role="group" aria-label="{letter}"><i>{letter}</i>{boxes}</div>'
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
