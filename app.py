"""Agentic RAG Lab. Start it with `python run.py` or `streamlit run app.py`."""

from functools import partial

import streamlit as st
from starlette.middleware import Middleware

from core.base.log import log_failure
from ui.session.class_gate import ClassDoor
from ui.session.cookie import VisitorCookie
from ui.session.server import lifespan
from ui.shell import main

app = st.App(
    main,
    lifespan=lifespan,
    middleware=[Middleware(ClassDoor), Middleware(VisitorCookie)],
    on_script_error=partial(log_failure, "A page"),
)
