"""The real-time side of a link: it reconnects, resumes and listens."""
