"""The built-in pages, in the order of their tabs. Each is imported when it is first shown."""

BUILT_IN = {
    "Inspector": "coir.debugger.pages.inspector:InspectorPage",
    "Logic": "coir.debugger.pages.logic:LogicPage",
    "Render": "coir.debugger.pages.render:RenderPage",
    "Net": "coir.debugger.pages.net:NetPage",
    "Variables": "coir.debugger.pages.variables:VariablesPage",
    "Data": "coir.debugger.pages.data:DataPage",
    "Events": "coir.debugger.pages.events:EventsPage",
    "Console": "coir.debugger.pages.console:ConsolePage",
}
GAUGES = {"Game": "coir.debugger.pages.game:GamePage"}
"""The last tab, which exists only while the game has counters or curves."""
