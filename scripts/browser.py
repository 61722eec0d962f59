"""The system's Chromium under Playwright, for tests and benchmarks."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright


@contextmanager
def chromium() -> Iterator[Browser]:
    program = shutil.which("chromium")
    if not program:
        raise FileNotFoundError("there is no chromium on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as it:
        yield it
