"""A watched run in a notebook's output, where each change takes the place of the one before."""

import sys
from typing import Any

from core.base.markup import tag
from core.base.texts import text
from core.runs.export import as_html
from core.runs.run import Run

FRAME_STYLE = "border: 0; height: 36rem; width: 100%"


def as_frame(run: Run) -> str:
    """The HTML export, in a frame that keeps its styles and its script from the notebook's."""
    page = as_html([("", run)], run.spec.language, plays=False)
    title = text("picture.title", run.spec.language)
    return tag("iframe", "", srcdoc=page, sandbox="allow-scripts", title=title, style=FRAME_STYLE)


class NotebookView:
    def __init__(self, *, is_wanted: bool) -> None:
        # A notebook has imported IPython already, and only a notebook's shell has a kernel.
        self._ipython: Any = sys.modules.get("IPython")
        shell = self._ipython and self._ipython.get_ipython()
        self.is_on = is_wanted and hasattr(shell, "kernel")
        self._output: Any = None

    def show(self, run: Run) -> None:
        """The plain text is for viewers that show no frame, such as GitHub's."""
        result = run.answer or (run.reason.say(run.spec.language) if run.ending else "…")
        content = {"text/html": str(as_frame(run)), "text/plain": f"{run.spec.question}\n{result}"}
        if self._output:
            self._output.update(content, raw=True)
        else:
            self._output = self._ipython.display.display(content, raw=True, display_id=True)
