"""Agentic RAG Lab. Start it with `python run.py` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from ui.cookie import VisitorCookie
from ui.door import ClassDoor
from ui.shell import main

app = st.App(main, middleware=[Middleware(ClassDoor), Middleware(VisitorCookie)])
