/** Why the remote cannot be used. Users see the message, so it holds no secret and nothing that a server sent. */
export class RemoteFault extends Error {}
