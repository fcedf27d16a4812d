"""Delivering to a widget what the browser would send."""


def act(pane, action, key="", **details):
    pane._handle_custom_msg({"action": action, "key": str(key), **details}, [])


def upload(control, name, content, piece=100):
    for start in range(0, len(content) or 1, piece):
        message = {"name": name, "size": len(content), "start": start}
        control._handle_custom_msg(message, [memoryview(content[start : start + piece])])
