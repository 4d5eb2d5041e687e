import os

# It would wrap the messages that tests read as one line.
os.environ.pop("COLUMNS", None)
