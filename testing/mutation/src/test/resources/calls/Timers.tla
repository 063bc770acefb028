------------------------------- MODULE Timers -------------------------------
(***************************************************************************)
(* When the engine acts. Reference says in which order its steps come, and *)
(* this says at what time, as docs/guides/library.md promises it. It can judge   *)
(* only runs in virtual time. Times are whole milliseconds.                *)
(*                                                                         *)
(* s and p are the states of Endpoint and Reference, and c is that of      *)
(* Calls, which keeps it.                                                  *)
(***************************************************************************)
EXTENDS Reference

Never == MaxInt

ShortestPause == 50
LongestPause  == 60000

\* Nothing more is to be sent.
Finishing(c, s) == s.phase = "REFUSED" \/ (c.closed /\ c.completed = c.queued)

Working(c, s) == s.status = "CONNECTED" /\ ~Finishing(c, s)

-----------------------------------------------------------------------------
\* Keepalives

\* The longest that an end has waited without credit, since more than a forced grant.
Waited(before, m, credits, pause) ==
    IF m.creditsGranted > 2 THEN 0 ELSE IF credits = 0 THEN Max(before, pause) ELSE before

\* A peer that is kept without credit hears from us after twice the pause before.
EarlyProbe(c) ==
    c.lastSend + Min(Min(Max(2 * c.peerWaited, ShortestPause), LongestPause), c.given.keepalive \div 2)

Timer(c, s, p) ==
    CASE s.status # "CONNECTED"  -> c.given.negotiation
      [] Finishing(c, s)         -> Never
      [] s.keepalive = "SENT"    -> c.idleAt + c.given.reply
      \* An end that has no credit for its keepalive allows three times the last pause.
      [] s.keepalive = "PENDING" ->
            Max(c.idleAt + c.given.reply, c.lastArrival + 3 * Min(c.waited, LongestPause))
      [] ProbesEarly(s, p) /\ s.sendCredits > 0 -> Min(c.lastArrival + c.given.keepalive, EarlyProbe(c))
      [] OTHER                   -> c.lastArrival + c.given.keepalive

-----------------------------------------------------------------------------
\* Pacing. A last credit lets in more data, so above half the cap it is spent slowly.

Paced(s, p) == s.sendCredits = 1 /\ ReaderIsBehind(p) /\ p.unread > p.settings.unreadCap \div 2

\* The other half lasts a keepalive interval, and no pause is above a quarter of one.
PauseAfter(c, s, p, m) ==
    LET bytes == m.creditsGranted * (ReceiveSize(s, p) - PayloadOffset)
        cap   == p.settings.unreadCap
    IN Min((c.given.keepalive * 2 * bytes + cap - 1) \div cap, c.given.keepalive \div 4)

KeepaliveIsDue(s) == s.keepalive = "PENDING" \/ s.answerOwed

DataIsDue(c, s, p) ==
    /\ Working(c, s) /\ AbleToSend(s, p) /\ HasSomethingToSay(s, p)
    /\ Paced(s, p) => KeepaliveIsDue(s) \/ c.now >= c.pacedUntil

-----------------------------------------------------------------------------
\* Closing and teardown

LingerEnds(c) == IF c.closed THEN Max(c.closedAt, c.lastProgress) + c.given.linger ELSE Never

\* On iWARP a Send is complete long before it arrives.
MayStillBeLeaving(c) == c.given.completesEarly /\ c.queued > 0 /\ ~c.sawDisconnect

WaitIsOver(c) == c.broken \/ c.now >= c.patience

\* A mere symptom waits for the disconnect event that would explain it.
DisconnectIsDue(c, s) ==
    IF s.status \in Live THEN Finishing(c, s) /\ (s.sends = 0 \/ c.now >= c.closeBy)
    ELSE s.status = "ERROR" /\ (~c.symptom \/ WaitIsOver(c))

DrainIsDue(c, s) ==
    s.drain = "NONE" /\ (s.status = "DISCONNECTED" \/ (s.status = "DISCONNECTING" /\ WaitIsOver(c)))

\* How long to wait for the disconnect event.
PatienceAfterDisconnect(c, s) ==
    IF s.status = "ERROR" \/ c.refused = "disconnect" THEN 0
    ELSE IF c.closed /\ MayStillBeLeaving(c) THEN Max(c.now + c.given.reply, LingerEnds(c))
    ELSE c.now + c.given.reply

Deadline(c, s, p) ==
    CASE s.status = "DESTROYED" -> Never
      [] s.status \notin Live   -> c.patience
      [] OTHER -> Min(Min(c.closeBy, Timer(c, s, p)),
                      IF p.unsent > 0 /\ AbleToSend(s, p) /\ Paced(s, p) THEN c.pacedUntil ELSE Never)

-----------------------------------------------------------------------------
\* RULE step-too-early (POLICY, 3.1.6): A step that waits for a time is not taken before it.
IsDue(c, s, p, e) ==
    CASE e.step \in {"NegotiationTimeout", "IdleTimeout", "KeepaliveTimeout"} -> c.now >= Timer(c, s, p)
      [] e.step = "SendData"    -> DataIsDue(c, s, p)
      [] e.step = "Fail"        -> e.cause = "closed" => c.now >= LingerEnds(c)
      [] e.step = "Disconnect"  -> DisconnectIsDue(c, s)
      [] e.step = "Drain"       -> DrainIsDue(c, s)
      [] e.step = "DrainFailed" -> WaitIsOver(c)
      [] OTHER -> TRUE

\* RULE step-overdue (POLICY, 3.1.6): Once the engine has settled, no step is due.
NothingIsDue(c, s, p, v) ==
    /\ ~DataIsDue(c, s, p) /\ ~DisconnectIsDue(c, s) /\ ~DrainIsDue(c, s)
    /\ s.status \in Live => c.refused = "" \/ s.phase = "REFUSED"
    /\ c.now < Deadline(c, s, p)

\* RULE wrong-deadline (POLICY, 3.1.6): The engine asks to be woken when a step is next due.
WakesInTime(c, s, p, v) == v.deadline = Deadline(c, s, p)
=============================================================================
