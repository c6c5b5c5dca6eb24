"""Uses examples/accessibility as a screen reader would, and prints what it found as JSON.

It runs in the system's Python, which has pyatspi.
"""

import json
import subprocess
import time

import pyatspi
from gi.repository import Gio, GLib

events = []


def switch_reader(on):
    value = GLib.Variant("(ssv)", ("org.a11y.Status", "IsEnabled", GLib.Variant("b", on)))
    call = "org.a11y.Bus", "/org/a11y/bus", "org.freedesktop.DBus.Properties", "Set"
    Gio.bus_get_sync(Gio.BusType.SESSION).call_sync(*call, value, None, 0, -1)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while True:
        while GLib.MainContext.default().iteration(False):
            pass
        try:
            if value := condition():
                return value
        except GLib.Error:  # It went while it was being read.
            pass
        assert time.monotonic() < deadline, f"waited in vain, after {events}"
        time.sleep(0.02)


def below(accessible):
    for child in filter(None, accessible):
        yield child
        yield from below(child)


def find(name):
    return next((each for each in below(pyatspi.Registry.getDesktop(0)) if each.name == name), None)


def has(accessible, state):
    return accessible.getState().contains(state)


def press(name):
    wait_for(lambda: "Action" in pyatspi.listInterfaces(find(name)))
    find(name).queryAction().doAction(0)


def type_into(name, text):
    field = find(name)
    field.queryComponent().grabFocus()
    wait_for(lambda: has(field, pyatspi.STATE_FOCUSED))
    subprocess.run(["xdotool", "type", text], check=True)
    wait_for(lambda: field.queryText().characterCount == len(text))
    return field.queryText().getText(0, -1)


def hear(event):
    events.append([str(event.type), str(event.any_data)])


found = {}
pyatspi.Registry.registerEventListener(hear, "object:announcement", "object:text-changed")
switch_reader(True)
window = wait_for(lambda: find("Deposit") and find("The vault"))
found["tree"] = [[each.getRoleName(), each.name] for each in (window, *below(window))]
found["hint"] = find("Deposit").description
found["disabled"] = pyatspi.listInterfaces(find("Deposit"))
found["box"] = list(find("Gold coin").queryComponent().getExtents(pyatspi.DESKTOP_COORDS))

press("Gold coin")
wait_for(lambda: find("1 coin") and not find("Gold coin"))
press("Deposit")
wait_for(lambda: find("0 coins"))

found["checked"] = has(find("Music"), pyatspi.STATE_PRESSED)
press("Music")
wait_for(lambda: not has(find("Music"), pyatspi.STATE_PRESSED))

slider = next(each for each in below(window) if each.getRoleName() == "slider").queryValue()
slider.currentValue = 7.3
found["volume"] = wait_for(lambda: slider.currentValue != 5 and slider.currentValue)

found["name"] = type_into("Your name", "Ann Lee")
field = find("Your name").queryText()
for step in range(400):  # AccessKit calls the game with its tree locked for this, while the game updates it.
    field.setCaretOffset(step % 5 + 2)
    time.sleep(0.002)
field.setCaretOffset(1)
found["caret"] = wait_for(lambda: field.caretOffset == 1)
found["password"] = type_into("Password", "xyzzy")

switch_reader(False)
wait_for(lambda: not find("Deposit"))
switch_reader(True)
press(wait_for(lambda: find("Silver coin")).name)
wait_for(lambda: find("1 coin"))
print(json.dumps(found | {"events": events}))
