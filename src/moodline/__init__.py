"""A short, cited account of what was said in a conversation and how each person's mood moved."""

import os

# These libraries read the switches when they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
