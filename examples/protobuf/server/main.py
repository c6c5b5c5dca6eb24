"""Stands in for the server that already exists."""

from ..client.messages import MESSAGES, AskPrice, Price, Protobuf

PRICES = {"sword": 150, "shield": 90}


def main(server):
    server.net.register(MESSAGES, codec=Protobuf())
    server.on(AskPrice, lambda peer, ask: peer.send(Price(item=ask.item, gold=PRICES.get(ask.item, 0))))
