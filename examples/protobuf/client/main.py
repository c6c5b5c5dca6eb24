"""Talks to a server that has a frame of its own and speaks protobuf. It needs `pip install protobuf`.

coir serve examples/protobuf
coir run examples/protobuf
"""

from coir import Label, LinkClosed

from .messages import MESSAGES, AskPrice, Price, Protobuf


def main(engine):
    label = Label("Asking...", position=engine.viewport.visible.center, parent=engine.scene)

    def show(text):
        label.text = text

    engine.net.register(MESSAGES, codec=Protobuf())
    shop = engine.net.connect("shop", owner=label)
    shop.on(Price, lambda price: show(f"A {price.item} costs {price.gold} gold"))
    shop.on(LinkClosed, lambda closed: show(f"No shop: {closed.reason}"), owner=label)
    shop.send(AskPrice(item="sword"))
    return label
