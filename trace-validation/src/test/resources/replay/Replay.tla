------------------------------- MODULE Replay -------------------------------
(***************************************************************************)
(* System with Reference, at the grain of the Java engine's calls.         *)
(*                                                                         *)
(* One call takes several steps, in a fixed order and with nothing between *)
(* them. The calls of both ends interleave freely. This module only picks  *)
(* among System's moves, so each of its behaviours is one of System's.     *)
(*                                                                         *)
(* It leaves out: posting part of the missing receives, a timer that fires *)
(* while there is something to post, a close with data unsent or unread, a *)
(* refusal for lack of resources, and calls that should do nothing.        *)
(***************************************************************************)
EXTENDS Models

VARIABLES
    call,    \* the call that the latest move belongs to
    begins   \* that move was its first

WithOverhead(settings) == ReferenceInit([settings EXCEPT !.messageOverhead = 12])

\* The steps that each call takes by itself, the most urgent first.
Order(name, s) ==
    CASE name = "start"   -> <<"CreateQueues", "PostReceive", "Connect", "Accept">>
      [] name = "receive" -> IF s.status = "NEGOTIATING" THEN <<>> ELSE <<"Deliver", "Fail", "PostReceive">>
      [] name \in {"advance", "settle"} /\ s.status \in {"NEGOTIATING", "CONNECTED"} ->
            <<"PostReceive", "SendRequest", "SendResponse", "Disconnect",
              "Submit", "SendData", "StartTransfer", "PostRead", "PostWrite">>
      [] name = "settle" /\ s.status \notin Live -> <<"Disconnect", "Drain", "Destroy">>
      [] OTHER -> <<>>

\* Where Reference leaves a choice: the engine posts all missing receives together,
\* and takes a transfer up only when its first piece can be posted.
Chosen(side, e) ==
    LET s == end[side]
        p == policy[side]
    IN CASE e.step = "PostReceive"   -> e.count = ReceivesWanted(s, p) - s.posted
         [] e.step = "StartTransfer" -> /\ s.reads + s.writes < p.settings.rdmaBudget
                                        /\ e.read => s.reads < s.readDepth
         [] OTHER -> TRUE

\* The next step of a call, as a set of none or one.
NextOf(moves, side, name) ==
    LET order == Order(name, end[side])
        own   == {m \in moves : m.side = side /\ m.from = "host" /\ Chosen(side, m.e)}
        ranks == {i \in DOMAIN order : \E m \in own : m.e.step = order[i]}
    IN {m \in own : \E i \in ranks : m.e.step = order[i] /\ \A j \in ranks : i <= j}

\* A close drops what is unread and waits for what is unsent, so here there is neither.
\* An engine is never closed before it has been started.
Finished(side) ==
    /\ end[side].status # "CREATED"
    /\ end[side].sends = 0 /\ AllSent(program[side])
    /\ program[side].consumed = Len(program[Peer(side)].messages)

\* The call that a move from outside the engine begins, as a set of none or one.
CallFor(moves, m) ==
    LET s    == end[m.side]
        step == m.e.step
    IN CASE ~ByAnEnd(m) -> {"none"}
         \* A faulty message is named as such even if it comes too late to matter.
         [] m.from = "arrived" ->
                When(step = "DiscardReceive" =>
                        \A other \in moves : other.side = m.side /\ other.from = "arrived" => other = m,
                     "receive")
         [] m.from = "done" -> {"complete"}
         \* Timers fire only once there is nothing to post.
         [] step \in {"IdleTimeout", "KeepaliveTimeout", "NegotiationTimeout"} ->
                When(NextOf(moves, m.side, "advance") = {}, "settle")
         [] step = "DrainFailed" -> {"settle"}
         \* The initiator holds this event back until it has seen all completions.
         [] step = "Disconnected" /\ m.side = "initiator" /\ s.status = "NEGOTIATING" -> {"settle"}
         [] m.from = "events" -> {"event"}
         [] m.from = "end fault" ->
                When(step \in {"Fail", "Reject"} \/ (step = "Disconnect" /\ Finished(m.side)), "event")
         [] OTHER -> When(step \in {"Consume", "Register", "Deregister"}, "event")

OwnCall(s) == IF s.status = "CREATED" THEN "start" ELSE IF s.status \in Live THEN "advance" ELSE "settle"

Take(m, name, first) == Do(m) /\ call' = name /\ begins' = first

\* To keep the graph small, the steps in `eager' are taken as soon as a call may begin.
ReplayNext ==
    \E moves \in {possible} : \E running \in {NextOf(moves, last.side, call)} :
        IF running # {} THEN \E m \in running : Take(m, call, FALSE)
        ELSE \E starts \in {UNION {{<<m, name>> : name \in CallFor(moves, m)} : m \in moves} \cup
                            UNION {{<<m, OwnCall(end[side])>> : m \in NextOf(moves, side, OwnCall(end[side]))} :
                                      side \in Sides}} :
             LET eager == {c \in starts : c[1].e.step \in Bounds.eager}
             IN \E c \in (IF eager = {} THEN starts ELSE {CHOOSE c \in eager : TRUE}) : Take(c[1], c[2], TRUE)

ReplayInit == Init /\ call = "none" /\ begins = TRUE

-----------------------------------------------------------------------------
Eager(steps, bounds) == [eager |-> steps] @@ bounds

Quick == SetUp \cup {"Arrive", "SendResponse", "ReceiveResponse"}

\* An unread message of one byte costs 13, which puts the reader exactly at its limit.
ReplayTrains ==
    Eager(Quick \cup {"PostReceive", "SendCompleted"},
          [Smallest EXCEPT !.limits = {<<1, 1>>, <<2, 2>>, <<3, 2>>}, !.unreadLimits = {13},
                           !.offers = {Offer(255, 160, 128)},
                           !.messages = {<< <<1, Train(3)>>, <<Train(2)>> >>}])

ReplayKeepalives ==
    Eager(Quick \cup {"PostReceive", "SendCompleted"},
          [Smallest EXCEPT !.limits = {<<1, 2>>, <<3, 3>>}, !.unreadLimits = {1}, !.probes = 2,
                           !.readers = {<<"paused", "paused">>}, !.messages = {<< <<1, 1>>, <<>> >>}])

ReplayTransfers ==
    Eager(Quick \cup {"PostReceive", "Consume", "Register", "Deregister"},
          [Transfers EXCEPT !.atOnce = {}, !.limits = {<<3, 3>>}, !.messages = {<< <<>>, <<Train(2)>> >>},
                            !.transfers = << <<>>, <<[read |-> TRUE, descriptors |-> 3],
                                                     [read |-> FALSE, descriptors |-> 2]>> >>])

Tidy == {"Arrive", "Flush", "DropEvent", "DiscardReceive", "SendCompleted"}

ReplayStalled ==
    Eager(Quick \cup Tidy \cup {"PostReceive"},
          [Smallest EXCEPT !.limits = {<<3, 3>>}, !.unreadLimits = {1}, !.unreadCap = 13,
                           !.readers = {<<"paused", "paused">>}, !.messages = {<< <<1, 1, 1>>, <<>> >>}])

ReplayEndings ==
    Eager((Tidy \ {"Arrive"}) \cup {"Drain", "Destroy"}, [Smallest EXCEPT !.faults = 1, !.probes = 1])

\* A fault that needs another before it: a drain that fails.
ReplayWedged ==
    Eager(Quick \cup Tidy \cup {"PostReceive", "Drain", "Destroy", "Disconnected", "SendData", "ReceiveData"},
          [Smallest EXCEPT !.faults = 2])
=============================================================================
