"""What a flight leaves behind: log, report, annotated video and live view."""
