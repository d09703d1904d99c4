"""A report in a Jupyter cell."""

import html

from moodline.render.page import to_html
from moodline.report import Report


def notebook_html(report: Report) -> str:
    """The page in a frame, which keeps its styles and scripts apart from the notebook's."""
    return (
        '<iframe title="Moodline report" sandbox="allow-scripts allow-downloads" '
        'style="width: 100%; height: 720px; border: 1px solid #8885; border-radius: 8px" '
        f'srcdoc="{html.escape(to_html(report))}"></iframe>'
    )
