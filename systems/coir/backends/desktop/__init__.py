"""The back ends that Windows, macOS and Linux share: loops, jobs, storage, file watching and services."""
