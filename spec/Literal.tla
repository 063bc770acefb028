------------------------------ MODULE Literal -------------------------------
(***************************************************************************)
(* Layer 3: MS-SMBD 3.1.5.1, 3.1.5.8 and 3.1.5.9 as they are written. The  *)
(* text's ReceiveCredits counts posted receives, so it is s.posted.        *)
(*                                                                         *)
(* One flaw hides the next. So an end follows the text in the one place    *)
(* that its name gives, and our readings (A1 to A15) in the others.        *)
(***************************************************************************)
EXTENDS Reference, Sequences, TLC

Texts == {"text with A1", "text with A2", "text with A3", "text with A9", "text repaired"}

Literally(p, flaw) == p.code = "text with " \o flaw

LiteralInit(p) ==
    p @@ [stored  |-> 0,       \* CreditsGranted of the message at the head of SendQueue
          opening |-> FALSE,   \* 3.1.5.7 has yet to post the initiator's receives
          arrived |-> FALSE]   \* 3.1.5.8 has yet to run credit management

HasQueued(s, p) == p.unsent > 0 \/ p.stored > 0 \/ s.keepalive = "PENDING" \/ s.answerOwed

\* 3.1.5.9: the number of receives to post, which is also the number to grant (A4, A5).
Managed(s, p) ==
    Max(Limit(s, p) - s.posted, IF s.sendCredits = 1 /\ HasQueued(s, p) THEN 1 ELSE 0)

\* The repair of A2 declines the SHOULD of 3.1.5.9 until the peer runs low.
OnArrival(s, p) ==
    IF Literally(p, "A2") \/ s.posted <= (Limit(s, p) - 1) \div 2 THEN Managed(s, p) ELSE 0

Posting(s, p, count) == [step |-> "PostReceive", count |-> count, size |-> ReceiveSize(s, p)]

\* 3.1.5.8 makes a keepalive set PENDING, which 3.1.5.1 turns into the flag.
HeadOfQueue(s, p) ==
    [TheData(s, p) EXCEPT !.creditsGranted = p.stored,
                          !.flags = IF Literally(p, "A3") /\ s.answerOwed THEN ResponseRequested ELSE @]

\* 3.1.5.1 arms the reply timer as it sends the keepalive.
ReplyTimerRuns(s, p) == IF Literally(p, "A9") THEN s.keepalive = "SENT" ELSE s.keepalive # "NONE"

Sending(s, p) ==
    IF ~HasQueued(s, p) \/ s.sendCredits = 0 \/ s.sends >= p.settings.sendBudget THEN {}
    ELSE IF p.stored = 0 /\ Managed(s, p) > 0 THEN {Posting(s, p, Managed(s, p))}
    ELSE When(s.sendCredits > 1 \/ p.stored > 0, HeadOfQueue(s, p))

LiteralProposals(s, p) ==
    CASE s.status = "CONNECTED" ->
            IF HasWholeMessage(s) THEN DeliverProposals(s)
            ELSE IF p.opening THEN {Posting(s, p, Limit(s, p))}
            ELSE IF p.arrived
                 THEN {IF OnArrival(s, p) > 0 THEN Posting(s, p, OnArrival(s, p))
                       ELSE [step |-> "PostNothing", by |-> "3.1.5.9"]}
            ELSE Sending(s, p)
      [] s.role = "listener" /\ s.status = "NEGOTIATING" /\ s.phase = "REQUESTED" ->
            {IF s.posted = 0 THEN Posting(s, p, Limit(s, p)) ELSE TheResponse(s, p)}
      [] OTHER -> ReferenceProposals(s, p)

LiteralAllowed(s, p, e) ==
    CASE e.step \in {"SendData", "SendResponse"} -> TRUE
      [] e.step = "PostReceive" /\ s.phase # "NEW" -> TRUE
      [] e.step = "ReceiveData" -> Negotiated(s) /\ ~HasWholeMessage(s) /\ ~p.arrived /\ ~p.opening
      [] e.step = "RefuseData"  -> FALSE
      [] e.step = "IdleTimeout" -> LiteralProposals(s, p) = {}
      [] e.step = "KeepaliveTimeout" -> ReplyTimerRuns(s, p)
      [] OTHER -> ReferenceAllowed(s, p, e)

LiteralEffect(s, p, e) ==
    CASE e.step = "ReceiveResponse" -> [p EXCEPT !.opening = TRUE]
      [] e.step = "ReceiveData" -> [p EXCEPT !.arrived = ~HasQueued(s, p)]
      [] e.step = "PostNothing" -> [p EXCEPT !.arrived = FALSE]
      \* Nothing in 3.1.5.7 records how many receives it posted.
      [] e.step = "PostReceive" /\ s.status = "CONNECTED" ->
            [p EXCEPT !.stored = IF p.opening /\ Literally(p, "A1") THEN 0 ELSE e.count,
                      !.opening = FALSE, !.arrived = FALSE]
      [] e.step = "SendData" -> [ReferenceEffect(s, p, e) EXCEPT !.stored = 0]
      [] OTHER -> ReferenceEffect(s, p, e)
=============================================================================
