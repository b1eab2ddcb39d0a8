"""Shows a report as its page in a notebook."""

from __future__ import annotations

import html
from typing import Any


class ReportWithPage(dict[str, Any]):
    """The JSON report, with the page that the same run wrote."""

    _page: str

    def _repr_html_(self) -> str:
        # Without allow-same-origin, the page can reach neither the notebook nor its kernel.
        return (
            '<iframe title="whldiff report" sandbox="allow-scripts"'
            ' style="width: 100%; height: 640px; border: 0"'
            f' srcdoc="{html.escape(self._page)}"></iframe>'
        )
