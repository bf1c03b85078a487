"""Makes a double click on a button one action.

The page is redrawn between the two clicks, so the second would land on whatever has moved under
the pointer: the next file's Delete, or the next flashcard's "I knew it".
"""

import streamlit as st

# `detail` counts the clicks in a row. A player's buttons are meant to be clicked quickly.
SCRIPT = """<script>
window.ignoreSecondClick ??= (event) => {
  const button = event.target.closest('[data-testid="stButton"]');
  if (event.detail > 1 && button && !button.closest('[class*="st-key-control-"]')) {
    event.stopPropagation();
  }
};
addEventListener("click", window.ignoreSecondClick, true);
window.submitOnEnter ??= ({ key, isComposing, target }) => {
  if (key !== "Enter" || isComposing || !target.matches('input[type="text"]')) return;
  const form = target.closest('[class*="st-key-form-"]');
  setTimeout(() => form?.querySelector('[class*="st-key-submit-"] button')?.click());
};
addEventListener("keydown", window.submitOnEnter, true);
</script>"""


def ignore_second_clicks() -> None:
    st.html(SCRIPT, unsafe_allow_javascript=True)
