"""Discovery, the handshake and the links."""
