"""Twisted: its own length-prefixed protocol, whose writes are gathered until the reactor's next turn."""

from struct import Struct

from twisted.internet import reactor
from twisted.internet.protocol import ClientCreator, Factory
from twisted.protocols.basic import Int32StringReceiver

from benchmarks.net import workloads

ID = Struct(">H")


class Tcp(workloads.Messages):
    def connect(self) -> None:
        handlers, unpack = dict.fromkeys(workloads.IDS, self.got.append), ID.unpack_from

        class Receiver(Int32StringReceiver):
            def stringReceived(self, string: bytes) -> None:  # noqa: N802
                handlers[unpack(string)[0]](string[2:])

        port = reactor.listenTCP(0, Factory.forProtocol(Receiver), interface=workloads.HOST)
        reactor.startRunning(installSignalHandlers=False)
        made = []
        connecting = ClientCreator(reactor, Receiver).connectTCP(workloads.HOST, port.getHost().port)
        connecting.addCallback(made.append)
        self.turn_until(lambda: made)
        [self.client] = made
        self.client.transport.setTcpNoDelay(True)

    def send(self) -> None:
        send, pack = self.client.sendString, ID.pack
        for id, body in self.messages:
            send(pack(id) + body)

    def turn(self) -> None:
        reactor.iterate(0)


class TcpMixed(Tcp):
    mixed = True
