"""Agentic RAG Lab. Start it with `python run.py` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from ui.session.class_gate import ClassDoor
from ui.session.cookie import VisitorCookie
from ui.session.server import lifespan
from ui.shell import main

app = st.App(main, lifespan=lifespan, middleware=[Middleware(ClassDoor), Middleware(VisitorCookie)])
