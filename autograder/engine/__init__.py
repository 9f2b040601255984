"""Run one submitted notebook and return verdicts. Nothing here touches the gradebook.

Before anything runs, `choosing` picks the file, `placing` matches its cells to the version that the
student received and finds the answers, and `rebuild` makes a clean notebook.

`running` then takes that through a `kernel` in the `sandbox`, and has each check judged outside.
Only `shell` runs inside a kernel.
"""
