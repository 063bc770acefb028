----------------------------- MODULE Keepalive ------------------------------
(***************************************************************************)
(* Noticing a dead peer (3.1.5.1, 3.1.5.5, 3.1.6.2).                       *)
(*                                                                         *)
(*   s.keepalive:  NONE --IdleTimeout--> PENDING --SendData--> SENT        *)
(*                                                                         *)
(* Any arrival returns it to NONE. The reply time-out runs from PENDING,   *)
(* since without a credit the keepalive cannot leave (A9). The rules speak *)
(* of order alone, not of how long a timer runs.                           *)
(***************************************************************************)
EXTENDS Connection

\* Whether m is a keepalive.
Probes(m) == m.flags % 2 = ResponseRequested

\* RULE unknown-flags (MUST, 2.2.3): Flags is 0 or SMB_DIRECT_RESPONSE_REQUESTED.
FlagsAreKnown(s, m) == m.flags \in {0, ResponseRequested}

\* RULE probe-flag (MUST, 3.1.5.1): The first message after the idle timer fires asks
\* for a response. Otherwise only an answer may, as MS-SMBD has it.
\*
\* Without the flag no answer comes, and a healthy peer looks dead. Before Linux 6.18,
\* the client leaves it out. Our reading A3 says why an answer had better not ask.
ProbesWhenDue(s, m) ==
    IF s.keepalive = "PENDING" THEN Probes(m) ELSE Probes(m) => s.answerOwed

\* RULE probe-unanswered (MUST, 3.1.5.8): A keepalive is answered without delay. An end
\* that is free to send does not sit out its idle timer instead.
\*
\* The sender waits only about 5 seconds. Before Linux 6.18, the client answers only if
\* it has credits to grant.
AnswersInTime(s, e) == ~(s.answerOwed /\ s.sendCredits > 1 /\ s.sends = 0)

\* RULE idle-timer (SHOULD, 3.1.6.2): The first expiry of the idle timer starts a
\* keepalive. Only a second, with no arrival between them, ends the connection.
\*
\* Before Linux 6.18, ksmbd has no idle timer, and the client restarts its own on
\* sending instead of on arrival.
TimerInOrder(s, e) == (s.keepalive = "NONE") = (e.step = "IdleTimeout")

KeepaliveAfterSend(s, m) ==
    [s EXCEPT !.keepalive = IF @ = "PENDING" \/ Probes(m) THEN "SENT" ELSE @,
              !.answerOwed = FALSE]

KeepaliveAfterReceive(s, m) ==
    [s EXCEPT !.keepalive = "NONE",
              !.answerOwed = Probes(m) \/ @]
=============================================================================
