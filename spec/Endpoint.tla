------------------------------ MODULE Endpoint ------------------------------
(***************************************************************************)
(* Layer 1: what MS-SMBD allows one end of any implementation to do.       *)
(*                                                                         *)
(* Allowed(s, e) lists the rules for step e in state s. Effect(s, e) is    *)
(* the state afterwards, whether the rules held or not, so a validator can *)
(* note a violation and go on. The rules themselves are in the modules     *)
(* that this one extends, each under a RULE comment with its section of    *)
(* MS-SMBD. "A1" to "A15" are the readings in docs/internals/spec.md.      *)
(*                                                                         *)
(* The layer uses only integers, booleans, strings and records of those,   *)
(* with no quantifiers or recursion, so that tools can translate it.       *)
(***************************************************************************)
EXTENDS Connection, Negotiation, Credits, Fragments, Keepalive, ReadWrite

\* The state of one end (3.1.1.1).
EndpointState ==
    [role                  : {"initiator", "listener"},
     status                : Status,
     established           : BOOLEAN,  \* the fabric has said so
     drain                 : {"NONE", "STARTED", "FAILED"},
     sendDepth             : Count,
     receiveDepth          : Count,
     posted                : Count,    \* receives posted and not yet seen to complete
     firstReceive          : U32,      \* the size of the first ever posted
     smallestReceive       : U32,      \* and of the smallest of the others
     sends                 : Count,    \* Sends posted and not yet seen to complete
     reads                 : Count,    \* RDMA Reads, likewise
     writes                : Count,    \* RDMA Writes, likewise
     readDepth             : Count,
     regions               : Count,    \* registered for the peer
     phase                 : {"NEW", "REQUESTED", "NEGOTIATED", "REFUSED"},
     versionAgreed         : BOOLEAN,
     maxSendSize           : U32,
     maxReceiveSize        : U32,
     maxFragmentedSendSize : U32,
     maxFragmentedRecvSize : U32,
     maxReadWriteSize      : U32,
     sendCredits           : Count,    \* Data Transfers that this end may send
     receiveCredits        : Count,    \* granted to the peer and not yet seen spent
     receiveCreditTarget   : U16,      \* the peer's latest CreditsRequested
     sendRemaining         : U32,      \* bytes that the outgoing train still owes
     trainInvalidated      : BOOLEAN,  \* it has carried a token
     receiveRemaining      : U32,      \* bytes that the incoming train still owes
     reassembled           : U32,      \* bytes of it so far
     trainEnded            : BOOLEAN,  \* its last fragment has come
     invalidated           : BOOLEAN,  \* it has carried a token
     invalidatedToken      : U32,
     keepalive             : {"NONE", "PENDING", "SENT"},
     answerOwed            : BOOLEAN]  \* the peer asked for a response

EndpointInit(role) ==
    [role |-> role, status |-> "CREATED", established |-> FALSE, drain |-> "NONE",
     sendDepth |-> 0, receiveDepth |-> 0, posted |-> 0,
     firstReceive |-> 0, smallestReceive |-> MaxUnsigned,
     sends |-> 0, reads |-> 0, writes |-> 0, readDepth |-> 0, regions |-> 0,
     phase |-> "NEW", versionAgreed |-> TRUE, maxSendSize |-> 0, maxReceiveSize |-> 0,
     maxFragmentedSendSize |-> 0, maxFragmentedRecvSize |-> 0, maxReadWriteSize |-> 0,
     sendCredits |-> 0, receiveCredits |-> 0, receiveCreditTarget |-> 0,
     sendRemaining |-> 0, trainInvalidated |-> FALSE,
     receiveRemaining |-> 0, reassembled |-> 0, trainEnded |-> TRUE,
     invalidated |-> FALSE, invalidatedToken |-> 0,
     keepalive |-> "NONE", answerOwed |-> FALSE]

-----------------------------------------------------------------------------
\* The rules of each step. `/\' is "and", and CASE picks the line for e.

Allowed(s, e) ==
    /\ InStatus(s, e)
    /\ CASE e.step = "SendData" ->
                /\ InPhase(s, e) /\ SendQueueHasRoom(s, e) /\ ReservedIsZero(s, e)
                /\ HasCredit(s, e) /\ LastCreditGrants(s, e) /\ AsksForCredit(s, e)
                /\ GrantIsBacked(s, e) /\ ReceivesAreLargeEnough(s, e)
                /\ HasHeader(s, e) /\ FitsSendSize(s, e) /\ OffsetIsAligned(s, e)
                /\ PayloadIsInside(s, e) /\ TrainFitsPeer(s, e) /\ NoEmptyInTrain(s, e)
                /\ EmptyIsBare(s, e) /\ ContinuesTrain(s, e) /\ InvalidatesOnce(s, e)
                /\ FlagsAreKnown(s, e) /\ ProbesWhenDue(s, e)
         [] e.step = "ReceiveData" ->
                /\ InPhase(s, e) /\ ReceiveWasPosted(s, e)
                /\ DataIsAcceptable(s, e) /\ NothingToDeliver(s, e)
         [] e.step = "PostReceive"    -> ReceiveQueueHasRoom(s, e)
         [] e.step = "SendCompleted"  -> SendWasPosted(s, e)
         [] e.step = "Submit"         -> PayloadFitsPeer(s, e)
         [] e.step = "Deliver"        -> DeliversWhatCame(s, e)
         [] e.step = "DiscardReceive" -> ReceiveWasPosted(s, e) /\ NothingIsDropped(s, e)
         [] e.step = "SendRequest" ->
                /\ InPhase(s, e) /\ SendQueueHasRoom(s, e) /\ ReservedIsZero(s, e)
                /\ NegotiateIsWhole(s, e) /\ VersionsAreOurs(s, e) /\ RequestIsUsable(s, e)
         [] e.step = "ReceiveRequest" ->
                InPhase(s, e) /\ ReadyToNegotiate(s, e) /\ RequestIsAcceptable(s, e)
         [] e.step = "SendResponse" ->
                /\ InPhase(s, e) /\ SendQueueHasRoom(s, e) /\ ReservedIsZero(s, e)
                /\ NegotiateIsWhole(s, e) /\ VersionsAreOurs(s, e)
                /\ OtherVersionsFail(s, e) /\ FailureIsBlank(s, e) /\ ResponseIsUsable(s, e)
                /\ SendSizeFitsRequest(s, e) /\ ReceiveSizeFitsRequest(s, e)
                /\ GrantIsBacked(s, e) /\ ReceivesAreLargeEnough(s, e)
         [] e.step = "ReceiveResponse" ->
                InPhase(s, e) /\ ReceiveWasPosted(s, e) /\ ResponseIsAcceptable(s, e)
         [] e.step = "RefuseRequest" ->
                InPhase(s, e) /\ ReceiveWasPosted(s, e) /\ AnswersOtherVersions(s, e)
         [] e.step \in {"RefuseResponse", "RefuseData"} ->
                InPhase(s, e) /\ ReceiveWasPosted(s, e)
         [] e.step = "CreateQueues"            -> QueuesAreNew(s, e)
         [] e.step = "Connect"                 -> InRole(s, e) /\ ReadyToNegotiate(s, e)
         [] e.step \in {"Accept", "Reject"}    -> InRole(s, e)
         [] e.step = "Established"             -> NotYetEstablished(s, e)
         [] e.step \in {"Drain", "DrainFailed"} -> DrainInOrder(s, e)
         [] e.step = "Destroy"                 -> EveryBufferIsBack(s, e) /\ NothingToDeliver(s, e)
         [] e.step = "IdleTimeout"             -> TimerInOrder(s, e) /\ AnswersInTime(s, e)
         [] e.step = "KeepaliveTimeout"        -> TimerInOrder(s, e)
         [] e.step = "Deregister"              -> RegionExists(s, e)
         [] e.step \in {"PostRead", "PostWrite"} -> SendQueueHasRoom(s, e) /\ InsideDescriptor(s, e)
         [] e.step \in {"ReadCompleted", "WriteCompleted"} -> OperationWasPosted(s, e)
         [] OTHER -> TRUE

-----------------------------------------------------------------------------
\* The effect of each step.

SendPosted(s)       == [s EXCEPT !.sends = @ + 1]
ReceiveUsed(s)      == [s EXCEPT !.posted = @ - 1]
Moved(s, e, ok)     == [s EXCEPT !.status = StatusAfter(@, e.step, ok)]
Completed(s, e)     == Moved(s, e, e.result = "SUCCESS")

Effect(s, e) ==
    CASE e.step = "SendData" ->
            KeepaliveAfterSend(FragmentsAfterSend(CreditsAfterSend(SendPosted(s), e), e), e)
      [] e.step = "ReceiveData" ->
            KeepaliveAfterReceive(
                FragmentsAfterReceive(CreditsAfterReceive(ReceiveUsed(s), e), e), e)
      [] e.step = "PostReceive"     -> AfterPostReceive(s, e)
      [] e.step = "SendCompleted"   -> Completed([s EXCEPT !.sends = @ - 1], e)
      [] e.step = "Deliver"         -> AfterDeliver(s, e)
      [] e.step \in {"Submit", "Consume", "StartTransfer"} -> s
      [] e.step = "DiscardReceive"  -> Completed(ReceiveUsed(s), e)
      [] e.step = "SendRequest"     -> AfterSendRequest(SendPosted(s), e)
      [] e.step = "ReceiveRequest"  -> AfterReceiveRequest(ReceiveUsed(s), e)
      [] e.step = "SendResponse"    -> Moved(AfterSendResponse(SendPosted(s), e), e, Succeeds(e))
      [] e.step = "ReceiveResponse" -> Moved(AfterReceiveResponse(ReceiveUsed(s), e), e, Succeeds(e))
      [] e.step \in {"RefuseRequest", "RefuseResponse", "RefuseData"} ->
            Moved([ReceiveUsed(s) EXCEPT !.phase = "REFUSED"], e, FALSE)
      [] e.step = "CreateQueues" ->
            [s EXCEPT !.sendDepth = e.sendDepth, !.receiveDepth = e.receiveDepth]
      [] e.step \in {"Connect", "Accept"} ->
            Moved([s EXCEPT !.readDepth = e.outboundReads], e, TRUE)
      [] e.step = "Established" ->
            Moved([s EXCEPT !.established = TRUE, !.readDepth = Min(@, e.peerInboundReads)], e, TRUE)
      [] e.step = "Drain"           -> [s EXCEPT !.drain = "STARTED"]
      [] e.step = "DrainFailed"     -> [s EXCEPT !.drain = "FAILED"]
      [] e.step = "Destroy" ->
            Moved([s EXCEPT !.posted = 0, !.sends = 0, !.reads = 0, !.writes = 0, !.regions = 0],
                  e, TRUE)
      [] e.step = "IdleTimeout"     -> [s EXCEPT !.keepalive = "PENDING"]
      [] e.step = "Register"        -> [s EXCEPT !.regions = @ + 1]
      [] e.step = "Deregister"      -> [s EXCEPT !.regions = @ - 1]
      [] e.step = "PostRead"        -> [s EXCEPT !.reads = @ + 1]
      [] e.step = "PostWrite"       -> [s EXCEPT !.writes = @ + 1]
      [] e.step = "ReadCompleted"   -> Completed([s EXCEPT !.reads = @ - 1], e)
      [] e.step = "WriteCompleted"  -> Completed([s EXCEPT !.writes = @ - 1], e)
      [] OTHER                      -> Moved(s, e, TRUE)
=============================================================================
