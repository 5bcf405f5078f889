"""python-zeroconf in the benchmark's roles: `host NAME COUNT` and `browse`."""
import asyncio
import json
import signal
import socket
import sys
import time

from zeroconf import ServiceInfo, ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

TYPE = "_bench._udp.local."


def emit(event, name=""):
    print(json.dumps({"event": event, "name": name, "ns": time.time_ns()}, separators=(",", ":")), flush=True)


async def register(zc, name, port):
    info = ServiceInfo(TYPE, f"{name}.{TYPE}", port, addresses=[socket.inet_aton("10.77.0.1")], server=f"{name}.local.")
    emit("listening", name)
    await (await zc.async_register_service(info))


async def main(role, name="", count="0"):
    stop = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    zc = AsyncZeroconf()
    await zc.zeroconf.async_wait_for_start()
    if role == "host":
        await asyncio.gather(*(register(zc, f"{name}-{i}", 7000 + i) for i in range(int(count))))
        emit("ready")
    else:
        events = {ServiceStateChange.Added: "found", ServiceStateChange.Removed: "lost"}

        def changed(name, state_change, **_):
            emit(events.get(state_change, "changed"), name.split(".")[0])

        emit("browsing")
        AsyncServiceBrowser(zc.zeroconf, TYPE, handlers=[changed])
    await stop.wait()
    await zc.async_close()


asyncio.run(main(*sys.argv[1:]))
