"""The picture of core/runs/picture/ on a page: its stage, and the dialogs that open its parts."""
