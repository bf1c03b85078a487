"""The agent, its tools and its models. Nothing in here imports Streamlit."""

import os

# These libraries report usage unless they are told not to before they are imported.
os.environ["ANONYMIZED_TELEMETRY"] = "False"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
