------------------------------ MODULE Credits -------------------------------
(***************************************************************************)
(* Flow control (3.1.5.1, 3.1.5.8, 3.1.5.9).                               *)
(*                                                                         *)
(* A Send that finds no receive kills the connection. A credit is the      *)
(* promise of one receive, and each Data Transfer spends one. Grants ride  *)
(* on Data Transfers, so granting needs a credit too.                      *)
(*                                                                         *)
(* MS-SMBD has one counter, ReceiveCredits, for the receives posted and    *)
(* the credits granted, and so loses the opening grant (A1). Here they are *)
(* two: s.posted and s.receiveCredits.                                     *)
(*                                                                         *)
(* How much to grant and when is the policy's choice, until the peer has   *)
(* no credit left. A grant may go beyond what the peer asked for (A4).     *)
(***************************************************************************)
EXTENDS Connection

\* RULE send-without-credit (MUST, 3.1.5.1): A Data Transfer is sent only with a
\* credit in hand.
\*
\* A credit is the only promise that a receive is waiting, and a Send that finds none
\* ends the connection.
HasCredit(s, m) == s.sendCredits > 0

\* RULE last-credit (MUST, 3.1.5.1): The last credit is spent only on a message that
\* grants a credit. Otherwise both ends can be left unable to send.
\*
\* A grant travels in a message, and a message needs a credit. Healthy Linux 6.12 and
\* 7.3 both break this rule. Pass "--allow last-credit" to keep that out of a verdict.
LastCreditGrants(s, m) == s.sendCredits = 1 => m.creditsGranted > 0

\* RULE grant-without-receive (MUST, 3.1.5.9): Each credit granted stands for a
\* receive that is already posted.
\*
\* The peer spends the credit, its Send finds no receive, and the connection ends. A
\* capture shows only that consequence, but a kernel recording shows the grant itself.
GrantIsBacked(s, m) ==
    m.creditsGranted > 0 => m.creditsGranted <= s.posted - s.receiveCredits

\* RULE receive-too-small (MUST, 3.1.5.9): The receives behind a grant each hold
\* MaxReceiveSize bytes.
ReceivesAreLargeEnough(s, m) ==
    m.creditsGranted > 0 =>
        (IF m.step = "SendResponse" THEN m.maxReceiveSize ELSE s.maxReceiveSize)
            \preceq s.smallestReceive

\* RULE credits-requested-zero (MUST, 3.1.5.8): Each Data Transfer asks for at least
\* one credit.
\*
\* Before Linux 7.1, the kernel accepts a request for none.
AsksForCredit(s, m) == m.creditsRequested >= 1

(***************************************************************************)
(* The duty to a peer that has no credit. While it has some, 3.1.5.9 says  *)
(* that more SHOULD be granted, and that may wait (A2). At zero, a receive *)
(* MUST be posted. The next message grants it (3.1.5.1), and if none is    *)
(* queued, an empty one MUST be sent promptly (3.1.5.8). An end is excused *)
(* only while it has no credit itself, or can post no receive. We count an *)
(* end whose reader is behind as one that can post none (A10).             *)
(*                                                                         *)
(* Evidence shows neither what an end could post nor how soon is promptly, *)
(* so no step is convicted for this: the validator reports the stall that  *)
(* follows. Policies are held to it by PeerIsGivenCredit (Properties).     *)
(***************************************************************************)
HasDutyToGrant(s) == s.status = "CONNECTED" /\ s.receiveCredits = 0 /\ s.sendCredits > 0

\* MS-SMBD sets no limit on a balance (A11). Counting stops at 2^30.
MostCredits == 1073741824
Granted(balance, m) == Min(balance + m.creditsGranted, MostCredits)

\* The very first receive is used by the negotiate message, and backs no credit.
AfterPostReceive(s, e) ==
    [s EXCEPT !.posted = @ + e.count,
              !.firstReceive = IF @ = 0 THEN e.size ELSE @,
              !.smallestReceive = IF s.firstReceive = 0 /\ e.count = 1 THEN @
                                  ELSE UnsignedMin(@, e.size)]

CreditsAfterSend(s, m) ==
    [s EXCEPT !.sendCredits = @ - 1,
              !.receiveCredits = Granted(@, m)]

CreditsAfterReceive(s, m) ==
    [s EXCEPT !.receiveCredits = @ - 1,
              !.receiveCreditTarget = m.creditsRequested,
              !.sendCredits = Granted(@, m)]
=============================================================================
