export interface SocketOptions {
  /** In Node: the certificates to trust for a wss:// address, as PEM, instead of the system's. */
  ca?: string;
}

/** The browser's own WebSocket, or in Node that of the package ws. */
export async function openSocket(url: string, { ca }: SocketOptions): Promise<WebSocket> {
  const socket = ca === undefined && "WebSocket" in globalThis
    ? new WebSocket(url)
    : (new (await import("ws")).default(url, { ca }) as unknown as WebSocket);
  socket.binaryType = "arraybuffer";
  return socket;
}
