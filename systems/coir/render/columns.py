"""How a node is laid out: seven columns of four numbers. The shader reads the first five.

A channel is one of those numbers, counted across the columns.
"""

POSE, STRETCH, TINT, BOX, LOOK, LISTING, ORDER = range(7)
COLUMNS = 7
DRAWN_COLUMNS = 5

X, Y, ROTATION, PARENT = range(4 * POSE, 4 * POSE + 4)
SCALE_X, SCALE_Y, FLIP_X, FLIP_Y = range(4 * STRETCH, 4 * STRETCH + 4)
RED, GREEN, BLUE, OPACITY = range(4 * TINT, 4 * TINT + 4)
WIDTH, HEIGHT, ANCHOR_X, ANCHOR_Y = range(4 * BOX, 4 * BOX + 4)
# WORLD marks a root or a camera: the space of its children is world space.
MESH, BLEND, FILTER, WORLD = range(4 * LOOK, 4 * LOOK + 4)
# A node is shown while VISIBLE, ENABLED (its feature) and LIT (which Blink switches off) are all set.
VISIBLE, ENABLED, LIT, QUADS = range(4 * LISTING, 4 * LISTING + 4)
# ARRIVAL counts up as nodes join a parent, and is 0 for a row that is not in the tree.
Z, ARRIVAL, DEPTH, CLIP = range(4 * ORDER, 4 * ORDER + 4)

BLEND_MODES = ("normal", "add", "multiply", "screen")
FILTERS = ("linear", "nearest")
