-------------------------- MODULE LinuxGenerations --------------------------
(***************************************************************************)
(* Which mechanisms each generation of Linux has. LinuxSender and Linux    *)
(* say what the mechanisms do. docs/internals/models.md has their limits.  *)
(***************************************************************************)
EXTENDS TLC

Old ==
    [grant      |-> "all new",     \* how a sender works out its grant
     lastCredit |-> "spend",       \* what it does when that leaves it no credit
     oneTrain   |-> FALSE,         \* a lock (bcredits) keeps other senders out of a train
     cuts       |-> TRUE,          \* fragments are cut to MaxSendSize (B13, an illustration)
     refillOn   |-> "old",         \* what queues the job that posts receives
     posts      |-> "all free",    \* how many it posts
     announces  |-> "by role",     \* when it queues an empty message
     opens      |-> "by the job",  \* how the first receives are posted
     target     |-> "capped",      \* the peer's CreditsRequested, as the refill job takes it
     sendsEmpty |-> "job",         \* which thread sends the client's empty messages
     spare      |-> 0,             \* buffers beyond the credit limit
     leaves     |-> 1,             \* with a spare, the credits that a last credit leaves the peer
     offer      |-> "least",       \* its MaxFragmentedSize
     rwCredits  |-> "all at once"] \* how a transfer takes its local credits

\* This and Shared are held to recordings of the kernel, by LinuxRun.
V612 == [Old EXCEPT !.opens = "server holds one", !.target = "as requested", !.sendsEmpty = "refill"]

V618 == [Old EXCEPT !.grant = "difference", !.refillOn = "release"]

Fixed ==
    [V618 EXCEPT !.grant = "exchange", !.lastCredit = "wait if peer has none", !.oneTrain = TRUE,
                 !.refillOn = "release or low"]

Shared == [Fixed EXCEPT !.posts = "up to target", !.announces = "unless one was missing",
                        !.opens = "client says nothing"]

\* The changes that this project proposes, for H1, for H2, and to run the refill job at the start.
WithLastCreditRule(code) == [code EXCEPT !.lastCredit = "wait", !.spare = 1, !.leaves = 2]
WithLowWaterGrant(code)  == [code EXCEPT !.announces = "when low, if it helps"]
WithFirstRefill(code)    == [code EXCEPT !.opens = "by the job"]

Repaired == WithFirstRefill(WithLowWaterGrant(WithLastCreditRule(Shared)))

Generation ==
    "Linux 6.12"                    :> V612 @@
    "Linux 6.6"                     :> [V612 EXCEPT !.cuts = FALSE] @@
    "Linux 6.18.0"                  :> V618 @@
    "Linux 6.18.0 + draft counter"  :> [V618 EXCEPT !.grant = "read, subtract"] @@
    "Linux 6.18.0 + counter"        :> [V618 EXCEPT !.grant = "exchange"] @@
    "Linux 6.18.0 + counter, low refill" :> [V618 EXCEPT !.grant = "exchange", !.refillOn = "release or low"] @@
    "Linux 6.18.0 + train lock"     :> [V618 EXCEPT !.oneTrain = TRUE] @@
    "Linux 6.18.0 + low refill"     :> [V618 EXCEPT !.refillOn = "release or low"] @@
    "Linux 7.0"                     :> Fixed @@
    "Linux 7.0 + low grant"         :> WithLowWaterGrant(Fixed) @@
    "Linux 7.0 offering 1 MiB"      :> [Fixed EXCEPT !.offer = "1 MiB"] @@
    "Linux 7.0 offering half"       :> [Fixed EXCEPT !.offer = "half the pool"] @@
    "Linux shared"                  :> Shared @@
    "Linux shared + chunks"         :> [Shared EXCEPT !.rwCredits = "in chunks"] @@
    "Linux shared + wait, low grant" :> [Repaired EXCEPT !.spare = 0, !.leaves = 1] @@
    "Linux shared + low grant"      :> WithLowWaterGrant(Shared) @@
    "Linux repaired, leaving one"   :> [Repaired EXCEPT !.leaves = 1] @@
    "Linux repaired, but eager"     :> [Repaired EXCEPT !.announces = "whenever low"] @@
    "Linux repaired"                :> Repaired

Code(p) == Generation[p.code]
=============================================================================
