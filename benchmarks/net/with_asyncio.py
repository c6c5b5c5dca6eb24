"""asyncio: streams, with a frame's messages given to one `writelines`."""

import asyncio
from struct import Struct

from benchmarks.net import workloads

HEADER = Struct(">IH")


class Tcp(workloads.Messages):
    def connect(self) -> None:
        self.loop = asyncio.new_event_loop()
        server = self.loop.run_until_complete(asyncio.start_server(self.receive, workloads.HOST, 0))
        _, self.writer = self.loop.run_until_complete(
            asyncio.open_connection(*server.sockets[0].getsockname())
        )

    async def receive(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        handlers, read = dict.fromkeys(workloads.IDS, self.got.append), reader.readexactly
        while not reader.at_eof():
            length, id = HEADER.unpack(await read(HEADER.size))
            handlers[id](await read(length - 2))

    def send(self) -> None:
        pack = HEADER.pack
        self.writer.writelines([pack(len(body) + 2, id) + body for id, body in self.messages])

    def turn(self) -> None:
        self.loop.stop()
        self.loop.run_forever()


class TcpMixed(Tcp):
    mixed = True
