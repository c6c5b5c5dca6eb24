"""The text properties that scene labels and widgets share, declared once."""

from coir.core.declaration import Declaration
from coir.core.kinds import BOOL, COLOR, FLOAT, INT, STRING, VECTOR
from coir.text.style import ALIGNMENTS, OVERFLOWS

FONT = Declaration(STRING, "", "A TrueType, OpenType or BMFont file under assets/. Empty means Noto Sans.")
FONT_SIZE = Declaration(FLOAT, 24.0, "The em, in design units.", minimum=0)
WEIGHT = Declaration(INT, 400, "700 is bold.", minimum=1, maximum=1000)
TEXT_COLOR = Declaration(COLOR, (255, 255, 255, 255), "The colour of the letters.")
ALIGN = Declaration(STRING, "start", "Start and end follow the text's direction.", choices=(*ALIGNMENTS,))
ITALIC = Declaration(BOOL, False, "Whether the letters slant.")
LINE_SPACING = Declaration(FLOAT, 1.0, "Multiplies the distance between lines.", minimum=0.1, maximum=10)
MAX_LINES = Declaration(INT, 0, "The most lines that are shown. 0 is no limit.", minimum=0)
MIN_FONT_SCALE = Declaration(FLOAT, 0.5, "The least scale to which text shrinks.", minimum=0.1, maximum=1)
OUTLINE_COLOR = Declaration(COLOR, (0, 0, 0, 255), "The colour of the outline round the letters.")
OUTLINE_WIDTH = Declaration(FLOAT, 0.0, "The width of the outline, up to half an em.", minimum=0)
TEXT_SHADOW_COLOR = Declaration(COLOR, (0, 0, 0, 0), "The colour of a shadow behind the letters.")
TEXT_SHADOW_OFFSET = Declaration(VECTOR, (0.0, 2.0), "The shadow's offset, to the right and down.")
TEXT_SHADOW_BLUR = Declaration(FLOAT, 0.0, "How far the shadow's edge fades, up to half an em.", minimum=0)
WRAP = Declaration(BOOL, True, "Whether a line that is too wide continues on the next.")
OVERFLOW = Declaration(STRING, "ellipsis", "What happens to text that does not fit.", choices=OVERFLOWS)

STYLE_PROPERTIES = (
    "font",
    "font_size",
    "weight",
    "text_color",
    "align",
    "italic",
    "line_spacing",
    "max_lines",
    "min_font_scale",
    "outline_color",
    "outline_width",
    "text_shadow_color",
    "text_shadow_offset",
    "text_shadow_blur",
)
"""In the order of TextStyle's fields."""
