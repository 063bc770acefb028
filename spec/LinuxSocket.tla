---------------------------- MODULE LinuxSocket -----------------------------
(***************************************************************************)
(* The socket statuses of Linux 6.18 and later, which are finer than those *)
(* of Connection. LinuxRefinement checks that they refine them.            *)
(***************************************************************************)
EXTENDS Connection

\* The status of Connection that each one stands for.
Coarse(status) ==
    CASE status \in {"CREATED", "LISTENING", "RESOLVE_ADDR_NEEDED", "RESOLVE_ADDR_RUNNING",
                     "RESOLVE_ROUTE_NEEDED", "RESOLVE_ROUTE_RUNNING", "RDMA_CONNECT_NEEDED"}
            -> "CREATED"
      [] status = "RDMA_CONNECT_RUNNING"
            -> "CONNECTING"
      [] status \in {"NEGOTIATE_NEEDED", "NEGOTIATE_RUNNING"}
            -> "NEGOTIATING"
      [] status \in {"RESOLVE_ADDR_FAILED", "RESOLVE_ROUTE_FAILED", "RDMA_CONNECT_FAILED",
                     "NEGOTIATE_FAILED"}
            -> "ERROR"
      [] OTHER -> status

LinuxStatus ==
    {"CREATED", "LISTENING", "RESOLVE_ADDR_NEEDED", "RESOLVE_ADDR_RUNNING", "RESOLVE_ADDR_FAILED",
     "RESOLVE_ROUTE_NEEDED", "RESOLVE_ROUTE_RUNNING", "RESOLVE_ROUTE_FAILED",
     "RDMA_CONNECT_NEEDED", "RDMA_CONNECT_RUNNING", "RDMA_CONNECT_FAILED",
     "NEGOTIATE_NEEDED", "NEGOTIATE_RUNNING", "NEGOTIATE_FAILED",
     "CONNECTED", "ERROR", "DISCONNECTING", "DISCONNECTED", "DESTROYED"}

\* The next status while all goes well. A server resolves nothing.
OnSuccess(role, status) ==
    CASE status = "CREATED" ->
            IF role = "initiator" THEN "RESOLVE_ADDR_NEEDED" ELSE "RDMA_CONNECT_NEEDED"
      [] status = "RESOLVE_ADDR_NEEDED"   -> "RESOLVE_ADDR_RUNNING"
      [] status = "RESOLVE_ADDR_RUNNING"  -> "RESOLVE_ROUTE_NEEDED"
      [] status = "RESOLVE_ROUTE_NEEDED"  -> "RESOLVE_ROUTE_RUNNING"
      [] status = "RESOLVE_ROUTE_RUNNING" -> "RDMA_CONNECT_NEEDED"
      [] status = "RDMA_CONNECT_NEEDED"   -> "RDMA_CONNECT_RUNNING"
      [] status = "RDMA_CONNECT_RUNNING"  -> "NEGOTIATE_NEEDED"
      [] status = "NEGOTIATE_NEEDED"      -> "NEGOTIATE_RUNNING"
      [] status = "NEGOTIATE_RUNNING"     -> "CONNECTED"
      [] OTHER -> status

\* The status after any error.
OnError(status) ==
    CASE status \in {"RESOLVE_ADDR_NEEDED", "RESOLVE_ADDR_RUNNING"}   -> "RESOLVE_ADDR_FAILED"
      [] status \in {"RESOLVE_ROUTE_NEEDED", "RESOLVE_ROUTE_RUNNING"} -> "RESOLVE_ROUTE_FAILED"
      [] status \in {"RDMA_CONNECT_NEEDED", "RDMA_CONNECT_RUNNING"}   -> "RDMA_CONNECT_FAILED"
      [] status \in {"NEGOTIATE_NEEDED", "NEGOTIATE_RUNNING"}         -> "NEGOTIATE_FAILED"
      [] status = "CONNECTED"                                         -> "ERROR"
      [] OTHER -> status

\* Only from these is there a connection for rdma_disconnect to end.
HasPeer(status) ==
    status \in {"NEGOTIATE_NEEDED", "NEGOTIATE_RUNNING", "NEGOTIATE_FAILED", "CONNECTED", "ERROR"}

LinuxMayChange(role, from, to) ==
    \/ to = OnSuccess(role, from)
    \/ to = OnError(from)
    \/ to = "LISTENING" /\ from = "CREATED" /\ role = "listener"
    \/ to = "DISCONNECTING" /\ HasPeer(from)
    \/ to = "DISCONNECTED" /\ from # "DESTROYED"
    \/ to = "DESTROYED" /\ from = "DISCONNECTED"

-----------------------------------------------------------------------------
(***************************************************************************)
(* What a kernel log must satisfy. Any number of changes may fall between  *)
(* two of its lines, so the rules speak of paths. They have no quantifier  *)
(* or recursion; LinuxRefinement checks them against LinuxMayChange.       *)
(***************************************************************************)

\* A line shows `status', and an earlier one of the same socket showed `before'.
\* `event' is the connection event that is being handled as expected, or "none".
\* `failed' tells that the socket has recorded an error.
Sighting ==
    [role : {"initiator", "listener"}, before : LinuxStatus, status : LinuxStatus,
     event : STRING, failed : BOOLEAN]

\* How far set-up has got. A failure counts as the last status that it can follow.
Progress(status) ==
    CASE status = "CREATED"                                          -> 0
      [] status \in {"LISTENING", "RESOLVE_ADDR_NEEDED"}             -> 1
      [] status \in {"RESOLVE_ADDR_RUNNING", "RESOLVE_ADDR_FAILED"}   -> 2
      [] status = "RESOLVE_ROUTE_NEEDED"                             -> 3
      [] status \in {"RESOLVE_ROUTE_RUNNING", "RESOLVE_ROUTE_FAILED"} -> 4
      [] status = "RDMA_CONNECT_NEEDED"                              -> 5
      [] status \in {"RDMA_CONNECT_RUNNING", "RDMA_CONNECT_FAILED"}   -> 6
      [] status = "NEGOTIATE_NEEDED"                                 -> 7
      [] status \in {"NEGOTIATE_RUNNING", "NEGOTIATE_FAILED"}         -> 8
      [] OTHER                                                       -> 9

OnItsWay(status) == Coarse(status) \in Live /\ status # "LISTENING"

\* RULE linux-status-role (MUST, 3.1.4.1): Only a client's socket resolves an address
\* or a route, and only a server's listens.
StatusFitsRole(o) ==
    IF o.role = "initiator"
    THEN o.status # "LISTENING"
    ELSE o.status \notin {"RESOLVE_ADDR_NEEDED", "RESOLVE_ADDR_RUNNING", "RESOLVE_ADDR_FAILED",
                          "RESOLVE_ROUTE_NEEDED", "RESOLVE_ROUTE_RUNNING", "RESOLVE_ROUTE_FAILED"}

\* RULE linux-status-order (MUST, 3.1.7.1): Some path of lawful changes leads from
\* each status of a socket to each later one.
\*
\* A socket that comes alive again may post work on a queue pair that is being
\* destroyed.
StatusMovesOn(o) ==
    CASE o.status \in {o.before, "DESTROYED"} -> TRUE
      [] o.status = "DISCONNECTED"  -> o.before # "DESTROYED"
      [] o.status = "DISCONNECTING" -> OnItsWay(o.before) \/ HasPeer(o.before)
      [] OTHER -> OnItsWay(o.before) /\ Progress(o.before) <= Progress(o.status)

\* The status in which a socket waits for an event of set-up.
Awaiting(event) ==
    CASE event = "address resolved" -> "RESOLVE_ADDR_RUNNING"
      [] event = "route resolved"   -> "RESOLVE_ROUTE_RUNNING"
      [] event = "connect request"  -> "LISTENING"
      [] event = "established"      -> "RDMA_CONNECT_RUNNING"
      [] OTHER                      -> "none"

\* An error on another CPU may fall between the reads of `failed' and of `status'.
\* RULE linux-status-event (MUST, 3.1.7.2): A socket that has not failed expects a
\* connection event only in the status that waits for it.
EventIsAwaited(o) ==
    CASE o.failed -> TRUE
      [] o.event = "disconnected" ->
            HasPeer(o.status) \/ o.status \in {"DISCONNECTING", "DISCONNECTED"}
      [] Awaiting(o.event) # "none" ->
            o.status \in {Awaiting(o.event), OnError(Awaiting(o.event))}
      [] OTHER -> TRUE

MayBeSeen(o) == StatusFitsRole(o) /\ EventIsAwaited(o)
MayFollow(o) == StatusMovesOn(o)

\* What else a reader of logs asks. A path is unbroken if it begins unconnected and
\* each status follows at once.
FollowsAtOnce(o) == o.status = o.before \/ LinuxMayChange(o.role, o.before, o.status)
IsUnconnected(o) == Coarse(o.status) = "CREATED"
IsConnecting(o)  == Coarse(o.status) = "CONNECTING"
IsConnected(o)   == Coarse(o.status) = "CONNECTED"
IsFailure(o)     == Coarse(o.status) = "ERROR"
IsLive(o)        == Coarse(o.status) \in Live
=============================================================================
