"""Section 4 of the twin SVR paper: its tables and figures, with its numbers beside ours."""
