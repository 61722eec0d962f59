"""How tests start JUnit."""

# A run is too short to repay the optimizing compiler or the collector's threads.
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
JUNIT = [
    "org.junit.platform.console.ConsoleLauncher",
    "execute",
    "--include-engine=junit-jupiter",
    "--fail-if-no-tests",
    "--disable-ansi-colors",
    "--disable-banner",
]
