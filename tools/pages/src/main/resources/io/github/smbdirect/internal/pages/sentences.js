// What each step of spec/ does, in words that follow "The initiator" or "The listener".
{
  const { number, count } = smbd;
  const THREADS = {
    job: "'s background job",
    refill: "'s refill job",
    handler: "'s completion handler",
    reader: "'s reader",
    worker: "'s worker thread",
    writer: "'s writer",
  };
  const OF_THE_ADAPTER = ["Arrive", "Flush", "Cut", "Wedge", "Garble"];

  const bytes = (length) => count(length, "byte");
  const grant = (f) => `grants ${count(f.creditsGranted, "credit")}`;
  const result = (f) => (f.result === "SUCCESS" ? "is done" : `has ended with ${f.result}`);

  function transfer(f) {
    const empty = (f.flags & 1) > 0 ? "a keepalive" : "an empty message";
    const what = f.dataLength === 0 ? empty : `a message with ${bytes(f.dataLength)}`;
    const rest = f.remainingDataLength ? `; ${bytes(f.remainingDataLength)} will follow` : "";
    return `${what}, which ${grant(f)}${rest}`;
  }

  const response = (f) =>
    f.status ? "a Negotiate Response that refuses" : `the Negotiate Response, which ${grant(f)}`;

  smbd.SENTENCES = {
    // Steps.tla
    CreateQueues: (f) =>
      `creates its queues, for ${count(f.sendDepth, "Send")} and ${count(f.receiveDepth, "receive")}`,
    Connect: () => "asks for a connection",
    Accept: () => "accepts the connection",
    Reject: () => "turns the connection down",
    Established: () => "learns that the connection is established",
    Fail: (f) => `fails (${f.cause})`,
    Disconnect: () => "disconnects",
    Disconnected: () => "learns that the connection has ended",
    Drain: () => "asks its adapter to give back all unfinished work",
    DrainFailed: () => "does not get its unfinished work back",
    Destroy: () => "frees the connection and its buffers",
    SendRequest: () => "sends the Negotiate Request",
    ReceiveRequest: () => "takes in the Negotiate Request",
    RefuseRequest: () => "refuses the Negotiate Request",
    SendResponse: (f) => `sends ${response(f)}`,
    ReceiveResponse: (f) => `takes in ${response(f)}`,
    RefuseResponse: () => "refuses the Negotiate Response",
    PostReceive: (f) => `posts ${count(f.count, "receive buffer")}`,
    SendData: (f) => `sends ${transfer(f)}`,
    SendCompleted: (f) => `learns that a Send ${result(f)}`,
    ReceiveData: (f) => `takes in ${transfer(f)}`,
    RefuseData: (f) => `refuses ${transfer(f)}`,
    DiscardReceive: (f) => `gets a receive buffer back, and leaves it unread (${f.result})`,
    Submit: (f) => `is given ${bytes(f.length)} to send`,
    Deliver: (f) => `hands a whole message of ${bytes(f.length)} up`,
    Consume: (f) => `has ${bytes(f.length)} read by its upper layer`,
    NegotiationTimeout: () => "has waited too long for negotiation",
    IdleTimeout: () => "has heard nothing for a while, so a keepalive is due",
    KeepaliveTimeout: () => "gives up waiting for the answer to its keepalive",
    Register: (f) => `registers ${bytes(f.length)} for its peer to read or write`,
    Deregister: () => "withdraws a registered buffer",
    StartTransfer: (f) => `starts to ${f.read ? "read" : "write"} ${bytes(f.length)} by RDMA`,
    PostRead: (f) => `posts an RDMA Read of ${bytes(f.length)}`,
    PostWrite: (f) => `posts an RDMA Write of ${bytes(f.length)}`,
    ReadCompleted: (f) => `learns that an RDMA Read ${result(f)}`,
    WriteCompleted: (f) => `learns that an RDMA Write ${result(f)}`,
    // Fabric.tla and System.tla
    Arrive: () => "gets its oldest work request across to the peer",
    Flush: () => "has failed, and gives back all that it holds",
    Cut: () => "loses its link",
    Wedge: () => "hangs, and will give nothing back",
    Garble: () => "garbles the message that it is sending",
    DropEvent: () => "ignores a connection event that comes too late",
    // The models of Linux and of the text of MS-SMBD
    Boot: (f) => `starts, and will behave as ${f.code}`,
    WaitForCredit: () => "has an empty message to send, and waits for a credit to send it with",
    HoldLastCredit: () => "has nothing to grant, so it holds the last credit back and waits",
    TakeCredit: (f) => `takes a credit, which leaves ${number(f.value)}`,
    TakeAllNew: (f) => `takes all newly posted receives for its grant: ${number(f.value)}`,
    CompareWithTarget: () => "compares the credits that it has granted with its target",
    ReadPosted: (f) => `reads the count of posted receives: ${number(f.value)}`,
    ReadGranted: (f) => `reads the count of granted credits: ${number(f.value)}`,
    ReadMissing: (f) => `works out how many credits the peer lacks: ${number(f.value)}`,
    ReadAvailable: (f) => `reads how many credits there are to grant: ${number(f.value)}`,
    SubtractFromAvailable: (f) => `subtracts ${number(f.value)} from the credits to grant`,
    ExchangeAvailable: (f) => `takes all credits that there are to grant: ${number(f.value)}`,
    PutBack: (f) => `puts back ${count(f.value, "credit")} that it will not grant`,
    AddToGranted: (f) => `adds ${number(f.value)} to the count of granted credits`,
    CheckLastCredit: () => "checks whether it is about to spend the last credit on no grant",
    WakeUp: () => "wakes up, and tries again to find something to grant",
    CountPosted: (f) => `counts ${count(f.value, "receive")} that it has just posted`,
    PostNothing: () => "looks for receives to post, and posts none",
    LowerGranted: (f) => `lowers the count of granted credits to ${number(f.value)}`,
    FreeBuffer: () => "frees a buffer that has been read",
    TakeRwCredits: (f) => `takes ${count(f.value, "credit")} for RDMA Reads and Writes`,
    StartNegotiation: () => "starts to negotiate",
    CreateQueuePair: () => "creates its queue pair, which starts in the state RESET",
    ModifyToInit: () => "moves its queue pair to the state INIT",
    ClearPointer: () => "clears its pointer to the freed connection",
    TestPointer: () => "wants to reconnect, and tests its pointer to the old connection",
    ReadOldStatus: () => "reads the status of the old connection",
  };

  /** Returns who takes a step and what they do. A policy may have steps that have no words here. */
  smbd.told = (side, name, fields) => ({
    who: `The ${side}${OF_THE_ADAPTER.includes(name) ? "'s adapter" : (THREADS[fields.by] ?? "")}`,
    does: Object.hasOwn(smbd.SENTENCES, name)
      ? smbd.SENTENCES[name](fields)
      : `takes its own step ${name}`,
  });
}
