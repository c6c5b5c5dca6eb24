"""What a page of the overlay is made of. Each is imported at its first use."""

from .page import Page as Page
from .widgets.curve import Curve as Curve, Series as Series
from .widgets.figures import Figures as Figures
from .widgets.table import Field as Field, Table as Table
