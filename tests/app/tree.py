"""Reads the names in a tree of accessible objects.

pyatspi waits for the app several times per widget, which takes seconds on a busy machine. Here the questions about a
whole level of the tree go out at once.
"""

import functools
import math
import typing

from gi.repository import Gio, GLib

ACCESSIBLE = "org.a11y.atspi.Accessible"
NO_TIME_LIMIT = GLib.MAXINT32

_known = {}  # pyatspi objects by path, which GTK never uses twice


class Entry(typing.NamedTuple):
    route: tuple  # the index of each child on the way from the top
    path: str
    name: str
    parent: typing.Optional["Entry"]


@functools.cache
def _bus():
    session = Gio.bus_get_sync(Gio.BusType.SESSION)
    launcher = "org.a11y.Bus"
    reply = session.call_sync(launcher, "/org/a11y/bus", launcher, "GetAddress", None, None, 0, NO_TIME_LIMIT)
    flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
    return Gio.DBusConnection.new_for_address_sync(reply[0], flags)


def _ask_all(owner, paths, interface, method, arguments=None):
    """Raises GLib.Error if a widget has gone."""
    results = {}
    context = GLib.MainContext()
    context.push_thread_default()
    for path in paths:
        _bus().call(owner, path, interface, method, arguments, None, 0, NO_TIME_LIMIT, None, _keep, (results, path))
    while len(results) < len(set(paths)):
        context.iteration(True)
    context.pop_thread_default()
    return [_bus().call_finish(results[path]).get_child_value(0) for path in paths]


def _keep(_bus, result, place):
    results, path = place
    results[path] = result


def scan(top, closed=(), depth=math.inf):
    """An Entry for each object from the pyatspi object `top` down, in order. It does not look into `closed` names."""
    owner = top.app.bus_name
    question = GLib.Variant("(ss)", (ACCESSIBLE, "Name"))
    entries = []
    level = [Entry((), top.path, "", None)]
    while level:
        names = _ask_all(owner, [entry.path for entry in level], "org.freedesktop.DBus.Properties", "Get", question)
        level = [entry._replace(name=name.get_variant().get_string()) for entry, name in zip(level, names)]
        entries += level
        parents = [entry for entry in level if entry.name not in closed and len(entry.route) < depth]
        families = _ask_all(owner, [entry.path for entry in parents], ACCESSIBLE, "GetChildren")
        level = [
            Entry((*parent.route, index), family.get_child_value(index).get_child_value(1).get_string(), "", parent)
            for parent, family in zip(parents, families)
            for index in range(family.n_children())
        ]
    return sorted(entries, key=lambda entry: entry.route)


def _candidates(parent, index):
    yield parent.getChildAtIndex(index)
    # In GTK 4.8 a stack's children have a page between them and the stack by index, and none in GetChildren.
    for child in parent:
        if child is not None:
            yield child
            yield child.getChildAtIndex(0)


def resolve(top, entry):
    """The entry's pyatspi object. Raises LookupError if the tree has changed."""
    if entry.parent is None:
        return top
    if entry.path not in _known:
        for node in _candidates(resolve(top, entry.parent), entry.route[-1]):
            if node is not None and node.path == entry.path:
                _known[entry.path] = node
                break
    return _known[entry.path]
