----------------------------- MODULE Connection -----------------------------
(***************************************************************************)
(* The life of a connection, for both roles (3.1.4.1, 3.1.7.1, 3.1.7.2).   *)
(*                                                                         *)
(*   CREATED -> CONNECTING -> NEGOTIATING -> CONNECTED        "live"       *)
(*      |            |             |             |                         *)
(*      +------------+------+------+-------------+                         *)
(*                          v                                              *)
(*       ERROR -> DISCONNECTING -> DISCONNECTED -> DESTROYED               *)
(*                                                                         *)
(* An ending may enter the lower row at any of its first three statuses.   *)
(* It need not wait for DISCONNECTED, which a dead peer never causes.      *)
(*                                                                         *)
(* In every rule, s is the state of one end (see Endpoint) and e or m is   *)
(* the step that it takes. An effect is the state after the step:          *)
(* `[s EXCEPT !.x = @ + 1]' is s with its field x raised by one.           *)
(***************************************************************************)
EXTENDS Steps

Live   == {"CREATED", "CONNECTING", "NEGOTIATING", "CONNECTED"}
Ending == {"ERROR", "DISCONNECTING", "DISCONNECTED"}
Status == Live \cup Ending \cup {"DESTROYED"}

(***************************************************************************)
(* The state machine. Completions and connection events come through       *)
(* separate queues, so a request may precede Established, and data that    *)
(* arrived in time may follow Disconnected.                                *)
(***************************************************************************)
StatusAllows(status, step) ==
    CASE step \in {"SendData", "Submit", "IdleTimeout", "KeepaliveTimeout",
                   "Register", "StartTransfer", "PostRead", "PostWrite"}
            -> status = "CONNECTED"
      [] step \in {"ReceiveData", "RefuseData", "Deliver", "Consume", "Deregister",
                   "ReadCompleted", "WriteCompleted"}
            -> status \in {"CONNECTED"} \cup Ending
      [] step \in {"PostReceive", "Fail"}
            -> status \in Live
      [] step \in {"SendCompleted", "DiscardReceive", "Established",
                   "RefuseRequest", "RefuseResponse"}
            -> status \notin {"CREATED", "DESTROYED"}
      [] step \in {"CreateQueues", "Connect", "Accept", "Reject"}
            -> status = "CREATED"
      [] step \in {"ReceiveRequest", "SendResponse", "NegotiationTimeout"}
            -> status \in {"CONNECTING", "NEGOTIATING"}
      [] step \in {"SendRequest", "ReceiveResponse"}
            -> status = "NEGOTIATING"
      [] step = "Disconnect"
            -> status \in Live \cup {"ERROR"}
      [] step = "Disconnected"
            -> status \notin {"CREATED", "DISCONNECTED", "DESTROYED"}
      [] step \in {"Drain", "DrainFailed", "Destroy"}
            -> status \in {"DISCONNECTING", "DISCONNECTED"}

\* `ok' tells whether a completion or a response reported success.
StatusAfter(status, step, ok) ==
    CASE step \in {"SendCompleted", "DiscardReceive", "ReadCompleted", "WriteCompleted"}
            -> IF ~ok /\ status \in Live THEN "ERROR" ELSE status
      [] step \in {"Fail", "RefuseRequest", "RefuseResponse", "RefuseData",
                   "NegotiationTimeout", "KeepaliveTimeout"}
            -> IF status \in Live THEN "ERROR" ELSE status
      [] step \in {"Connect", "Accept"}
            -> "CONNECTING"
      [] step = "Established"
            -> IF status = "CONNECTING" THEN "NEGOTIATING" ELSE status
      [] step \in {"SendResponse", "ReceiveResponse"}
            -> IF ok THEN "CONNECTED" ELSE status
      [] step = "Disconnect"
            -> IF status = "CREATED" THEN "DISCONNECTED" ELSE "DISCONNECTING"
      [] step \in {"Reject", "Disconnected"}
            -> "DISCONNECTED"
      [] step = "Destroy"
            -> "DESTROYED"
      [] OTHER -> status

\* RULE connection-state (MUST, 3.1.7.1): A step is taken only in a status
\* that allows it, and none after DESTROYED.
\*
\* Work on a connection that is not yet up, or is already destroyed, fails or touches
\* freed memory.
InStatus(s, e) == StatusAllows(s.status, e.step)

\* RULE connection-role (MUST, 3.1.4.1): Only the initiator connects, and only
\* the listener accepts or rejects.
InRole(s, e) == (s.role = "initiator") = (e.step = "Connect")

\* RULE established-once (MUST, 3.1.4.1): A connection is established once.
NotYetEstablished(s, e) == ~s.established

\* RULE negotiate-receive (MUST, 3.1.4.1): A receive of at least 512 bytes waits for the
\* peer's negotiate message. The initiator posts it before it connects.
\*
\* The negotiate messages need no credit, so nothing else promises them a receive.
\* Linux's client posts its own late, which is harmless because no lawful listener sends
\* first.
ReadyToNegotiate(s, e) == s.posted >= 1 /\ 512 \preceq s.firstReceive

-----------------------------------------------------------------------------
\* The queues. Sends, RDMA Reads and RDMA Writes share the send queue.

Pending(s)     == s.sends + s.reads + s.writes
Outstanding(s) == s.posted + Pending(s)

\* RULE queues-once (MUST, 3.1.4.1): The queues are created once, and are not empty.
QueuesAreNew(s, e) == s.sendDepth = 0 /\ e.sendDepth > 0 /\ e.receiveDepth > 0

\* RULE send-queue-overflow (MUST, 2.1): Work is posted only while the send
\* queue has room, however many credits the peer has granted.
\*
\* If credits alone limited sending, a generous peer could make a post fail. Linux
\* guards its queue from 6.18 on.
SendQueueHasRoom(s, e) == Pending(s) < s.sendDepth

\* RULE receive-queue-overflow (MUST, 2.1): Receives are posted only while the
\* receive queue has room.
ReceiveQueueHasRoom(s, e) == e.count >= 1 /\ e.count <= s.receiveDepth - s.posted

\* RULE receive-not-posted (MUST, 2.1): Each receive completes once, after it
\* was posted.
ReceiveWasPosted(s, e) == s.posted > 0

\* RULE send-not-posted (MUST, 2.1): Each Send completes once, after it was posted.
SendWasPosted(s, e) == s.sends > 0

\* RULE arrival-dropped (MUST, 3.1.5.5): While the connection lives, no message
\* is thrown away unread.
\*
\* Nothing is sent twice, so a dropped message loses its payload and the credits that it
\* granted.
NothingIsDropped(s, e) == e.result = "SUCCESS" => s.status \notin Live

-----------------------------------------------------------------------------
\* Teardown. It must work from every status, even when the drain fails.

\* RULE drain-order (MUST, 3.1.7.1): The queues are drained once, and only a
\* drain under way can fail.
DrainInOrder(s, e) == s.drain = IF e.step = "Drain" THEN "NONE" ELSE "STARTED"

\* RULE destroy-with-work-outstanding (MUST, 3.1.7.1): Each buffer comes back
\* exactly once: by its completion, or by the destruction of the queue pair.
EveryBufferIsBack(s, e) == e.reclaimed = Outstanding(s)
=============================================================================
