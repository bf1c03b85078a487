"""Knows a guest again where no cookie arrives: in an iframe, or behind a host that strips it.

The id goes into the browser's own storage. It is never put in the URL, which people share.
"""

import streamlit as st

from core.visitors.limits import GUEST
from ui.session.cookie import COOKIE, is_id
from ui.session.role import role
from ui.session.visitor import become, visitor

SCRIPT = """
export default ({ data, setTriggerValue }) => {
  try {
    const earlier = localStorage.getItem(data.name)
    if (!/^[0-9a-f]{32}$/.test(earlier)) localStorage.setItem(data.name, data.id)
    else if (earlier !== data.id) setTriggerValue("earlier", earlier)
  } catch {} // Storage is blocked too, so the guest lasts as long as this tab's connection.
}
"""


def recognise_guest() -> None:
    """The first page does not wait for the answer: it is drawn again if the guest is known."""
    if role() != "guest" or is_id(st.context.cookies.get(COOKIE)):
        return
    first_query = st.session_state.setdefault("first-query", st.query_params.to_dict())

    def come_back() -> None:
        if is_id(earlier := st.session_state["unseen-storage"].earlier):
            become(earlier)
            st.query_params.from_dict(first_query)  # The first drawing used it up.

    st.components.v2.component("browser_storage", js=SCRIPT)(
        key="unseen-storage",
        data={"name": COOKIE, "id": visitor().id.removeprefix(GUEST)},
        on_earlier_change=come_back,
    )
