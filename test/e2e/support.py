"""What the tests of concurrent work share."""

import time

# Far more than anything takes, so that only a hang fails on a loaded machine.
PATIENCE = 120


def wait_for(condition, what):
    """Polls until `condition` returns something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def value(connection, query, *arguments):
    """The first column of the first row, or None if there is no row."""
    row = connection.execute(query, arguments).fetchone()
    return row and row[0]
