----------------------------- MODULE LinuxToday -----------------------------
(***************************************************************************)
(* Linux's shared module as it is (fs/smb/smbdirect/connection.c, 7.3), as *)
(* a policy to start from. It has H1 and H2 of docs/reference/bugs.md,     *)
(* so both of these reject it:                                             *)
(*                                                                         *)
(*     smbdirect check --policy spec/examples/LinuxToday.tla               *)
(*     smbdirect prove --policy spec/examples/LinuxToday.tla               *)
(*                                                                         *)
(* Each Send is one step, so the kernel's counters are Endpoint's:         *)
(*                                                                         *)
(*     send_io.credits.count       s.sendCredits                           *)
(*     recv_io.credits.count       s.receiveCredits                        *)
(*     recv_io.posted.count        s.posted                                *)
(*     recv_io.credits.available   s.posted - s.receiveCredits             *)
(*                                                                         *)
(* Buffers come back at any time, without waiting for the reader. It       *)
(* connects, refuses and ends as Reference does. Linux.tla has the threads.*)
(***************************************************************************)
EXTENDS ReferenceInvariant

Target(s, p) == Max(1, Limit(s, p))
Available(s) == s.posted - s.receiveCredits

\* Decision 1, in smbdirect_connection_recv_io_refill: how many receives are missing.
Unposted(s, p) == Target(s, p) - s.posted

\* Decision 2, at its end: whether posting queues an empty message. This is H2.
QueuesEmpty(s, p) == Unposted(s, p) # 1 \/ Target(s, p) = 1

\* Decision 3, in smbdirect_connection_grant_recv_credits: what the next message grants.
MyGrant(s, p) == Max(0, Min(Available(s), Target(s, p) - s.receiveCredits))

\* Decision 4, in smbdirect_connection_send_single_iter: when a last credit is held back. This is H1.
Waits(s, p) == s.sendCredits = 1 /\ MyGrant(s, p) = 0 /\ s.receiveCredits = 0

MySends(s, p) ==
    /\ s.status = "CONNECTED" /\ s.sendCredits > 0 /\ s.sends < p.settings.sendBudget /\ ~Waits(s, p)
    /\ p.unsent > 0 \/ s.keepalive = "PENDING" \/ s.answerOwed \/ p.emptyQueued

\* A listener posts its receives before it answers, and grants them in the response.
Answering(s) == s.role = "listener" /\ s.status = "NEGOTIATING" /\ s.phase = "REQUESTED" /\ s.versionAgreed
Refills(s)   == Answering(s) \/ s.status = "CONNECTED"

MyResponse(s, p) == [TheResponse(s, p) EXCEPT !.creditsGranted = MyGrant(s, p)]
MyPost(s, p, n)  == [step |-> "PostReceive", count |-> n, size |-> ReceiveSize(s, p)]

-----------------------------------------------------------------------------

ChosenInit(settings) ==
    [settings |-> settings, unsent |-> 0, invalidate |-> FALSE, token |-> 0, unread |-> 0,
     toTransfer |-> 0, transferRead |-> FALSE,
     emptyQueued |-> FALSE]  \* idle.immediate_work

ChosenData(s, p) == [TheData(s, p) EXCEPT !.creditsGranted = MyGrant(s, p)]

ChosenAllowed(s, p, e) ==
    CASE e.step = "SendData" -> MySends(s, p) /\ e = ChosenData(s, p)
      [] e.step = "PostReceive" /\ Refills(s) ->
            e.count >= 1 /\ e.count <= Unposted(s, p) /\ e.size = ReceiveSize(s, p)
      [] e.step = "SendResponse" /\ Answering(s) /\ s.posted > 0 ->
            s.established /\ Unposted(s, p) = 0 /\ e = MyResponse(s, p)
      [] e.step \in {"ReceiveData", "RefuseData"} -> ~HasWholeMessage(s) /\ RefusesTheFaulty(s, p, e)
      [] e.step = "IdleTimeout" -> ~MySends(s, p) /\ Unposted(s, p) <= 0 /\ TimerInOrder(s, e)
      [] OTHER -> ReferenceAllowed(s, p, e)

ChosenEffect(s, p, e) ==
    [ReferenceEffect(s, p, e) EXCEPT !.emptyQueued =
        CASE e.step = "PostReceive" /\ s.status = "CONNECTED" -> @ \/ QueuesEmpty(s, p)
          [] e.step = "SendData" /\ p.unsent = 0 -> FALSE
          [] OTHER -> @]

ChosenProposals(s, p) ==
    IF ~Refills(s) THEN ReferenceProposals(s, p)
    ELSE {MyPost(s, p, n) : n \in 1..Unposted(s, p)} \cup DeliverProposals(s) \cup
         When(Answering(s) /\ Unposted(s, p) = 0, MyResponse(s, p)) \cup
         When(MySends(s, p), ChosenData(s, p)) \cup
         When(ReaderStalled(p), [step |-> "Fail", cause |-> "reader-stalled"])

ChosenPool(p) == Pool(p)

ChosenInvariant(s, p) == ReferenceInvariant(s, p)
=============================================================================
