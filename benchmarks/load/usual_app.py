"""The usual way, to compare with: the agent is called inside the page script, on Streamlit's
default settings. It has no queue, no caps and no stored runs."""

import streamlit as st
from langchain_openai import ChatOpenAI

from core.agent.parser.turn import parse_turn
from core.course.recordings import agent_key, find_recording
from core.models.settings import from_environment
from core.running.specs import new_spec
from core.runs.prompts import Step, fill
from core.tools.building import build_tool

st.title("ReAct")
recording = find_recording(agent_key("compare", "en"))
assert recording
shown = st.session_state.get("shown", 1) + st.button("Next", "control-next")
st.session_state.shown = shown = shown - st.button("Back", "control-back")
for event in recording.events[:shown]:
    st.container(border=True).markdown(event.text)

st.button("Ask your own", "ask-open")
with st.form("ask"):
    question, asked = st.text_input("Question", key="question"), st.form_submit_button()
if asked:
    spec, steps = new_spec(question, from_environment(), embeddings=False), list[Step]()
    tools = {tool.name: build_tool(tool, spec, None) for tool in spec.tools}
    while True:
        messages = [(turn.role, turn.text) for turn in fill(spec, steps).messages]
        reply = st.write_stream(ChatOpenAI(model=spec.model.name).stream(messages))
        turn = parse_turn(str(reply), list(tools))
        if not (turn.tool and turn.input):
            break
        steps.append(Step(str(reply), tools[turn.tool].invoke(turn.input)))
        st.markdown(steps[-1].observation)
