"""A metastore that answers badly, in the way that the database's name says. It prints its port.

The database "old" is sound, but its server has no get_table_req, as before Hive 2.3.
"""

import socketserver
import struct
import sys

I32, STRING, STRUCT, LIST = 8, 11, 12, 15
REPLY, EXCEPTION = 2, 3


def text(value: bytes) -> bytes:
    return struct.pack(">i", len(value)) + value


def record(*fields: tuple[int, int, bytes]) -> bytes:
    return (
        b"".join(struct.pack(">bh", kind, number) + body for number, kind, body in fields) + b"\0"
    )


def items(kind: int, *bodies: bytes) -> bytes:
    return struct.pack(">bi", kind, len(bodies)) + b"".join(bodies)


def table(column: bytes, column_type: bytes = b"int") -> bytes:
    columns = items(STRUCT, record((1, STRING, text(column)), (2, STRING, text(column_type))))
    storage = record((1, LIST, columns), (2, STRING, text(b"file:" + sys.argv[1].encode())))
    return record((0, STRUCT, record((7, STRUCT, storage))))


BAD_LISTS = {
    b"cut": record((0, LIST, items(STRING, text(b"table"))))[:-4],
    b"huge": record((0, LIST, struct.pack(">bi", STRING, 2**31 - 1))),
    b"negative": record((0, LIST, items(STRING, struct.pack(">i", -1)))),
    b"deep": struct.pack(">bh", STRUCT, 0) * 100_000,
    b"mistyped": record((0, I32, b"\0\0\0\1")),
    b"nul": record((0, LIST, items(STRING, text(b"a\0b")))),
    b"refusing": record((1, STRUCT, record((1, STRING, text(b"the database is away"))))),
}

TABLES = {
    b"old": table(b"n"),
    b"wordy": table(b"n" * 64),
    b"quoting": table(b'n" int); drop table kept; --'),
    b"typing": table(b"n", b"int); DROP TABLE kept; --"),
}


class Handler(socketserver.BaseRequestHandler):
    def answer(self, call: bytes) -> bool:
        size = struct.unpack_from(">i", call, 4)[0]
        method, arguments = call[8 : 8 + size], call[12 + size :]
        database = arguments[7 : 7 + struct.unpack_from(">i", arguments, 3)[0]]
        kind, body = REPLY, record((0, STRUCT, record()))
        if database == b"silent":
            return True
        if database == b"http":
            self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            return False
        if method == b"get_all_tables":
            body = BAD_LISTS.get(database, record((0, LIST, items(STRING, text(b"t")))))
        elif method == b"get_table_req":
            kind, body = EXCEPTION, record((2, I32, b"\0\0\0\1"))
        elif method == b"get_table":
            body = TABLES[database]
        self.request.sendall(struct.pack(">HH", 0x8001, kind) + call[4 : 12 + size] + body)
        return not (database == b"cut" and method == b"get_all_tables")

    def handle(self) -> None:
        try:
            while (call := self.request.recv(65536)) and self.answer(call):
                pass
        except ConnectionError:
            pass


with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
    print(server.server_address[1], flush=True)
    server.serve_forever()
