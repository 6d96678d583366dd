"""The HTML report. Only this package imports matplotlib."""
