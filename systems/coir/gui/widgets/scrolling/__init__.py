"""Views that scroll: lists, grids and pages.

Scroller is their one base. It declares the shared properties, and passes the widget's hooks to its parts:
ScrollController, ClipView, ScrollBars, ScrollDrag and KeyNavigation. ListView adds an ItemSource, a RowPool
and a VirtualList. PageView uses a PageController.
"""
