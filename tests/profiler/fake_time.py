class FakeTime:
    """Replaces the clock that the profiler reads. It moves only when a test spends time."""

    def __init__(self, monkeypatch):
        self.now = 1.0
        for module in "core.meter", "debugger.world", "profiler.call_timer", "profiler.history":
            monkeypatch.setattr(f"coir.{module}.perf_counter", lambda: self.now)

    def spend(self, ms):
        self.now += ms / 1000
