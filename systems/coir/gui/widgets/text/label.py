"""Plain text."""

from coir.gui.widgets.text.text_widget import TextWidget


class Label(TextWidget):
    """Its text is never markup."""
