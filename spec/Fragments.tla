----------------------------- MODULE Fragments ------------------------------
(***************************************************************************)
(* Fragmentation and reassembly (2.2.3, 3.1.5.4, 3.1.5.8).                 *)
(*                                                                         *)
(* A message of the upper layer travels as a "train" of fragments. Each    *)
(* says how many bytes are still to follow, and 0 ends the train.          *)
(***************************************************************************)
EXTENDS Credits

\* A message that is only a grant or a keepalive. An empty fragment that announces
\* the bytes to follow is part of a train, and is not such a message (A6).
IsEmpty(m) == m.dataLength = 0 /\ m.remainingDataLength = 0

-----------------------------------------------------------------------------
\* Sending

\* RULE oversize-submit (MUST, 3.1.4.2): A message larger than the peer's
\* MaxFragmentedSize is refused locally.
PayloadFitsPeer(s, e) == e.length \preceq s.maxFragmentedSendSize

\* RULE short-message (MUST, 2.2.3): A Data Transfer has at least 20 bytes.
HasHeader(s, m) == HeaderLength \preceq m.length

\* RULE empty-length (MUST, 3.1.5.4): An empty message is the 20-byte header and no more.
\*
\* Wireshark recognises an empty message only if it has exactly 20 bytes.
EmptyIsBare(s, m) == IsEmpty(m) => m.length \preceq HeaderLength

\* RULE oversize-send (MUST, 3.1.5.4): A Send is no longer than the negotiated
\* MaxSendSize.
\*
\* The peer's receives hold no more, so its adapter ends the connection.
FitsSendSize(s, m) == m.length \preceq s.maxSendSize

\* RULE data-offset (MUST, 2.2.3): DataOffset is a multiple of 8 beyond the header,
\* or 0 when there is no payload.
\*
\* Linux checks the alignment only from 7.1 on, and accepts payload that overlaps the
\* header.
OffsetIsAligned(s, m) ==
    IF m.dataLength = 0
    THEN m.dataOffset = 0
    ELSE m.dataOffset % 8 = 0 /\ HeaderLength \preceq m.dataOffset

\* RULE data-bounds (MUST, 3.1.5.8): The payload lies within the message.
PayloadIsInside(s, m) == SumAtMost(m.dataOffset, m.dataLength, m.length)

\* RULE oversize-message (MUST, 3.1.5.4): A train carries no more than the peer's
\* MaxFragmentedSize.
TrainFitsPeer(s, m) == SumAtMost(m.dataLength, m.remainingDataLength, s.maxFragmentedSendSize)

\* RULE empty-in-train (MUST, 3.1.5.4): No empty message comes between two fragments.
\* Its RemainingDataLength of 0 would end the train early.
\*
\* A conforming receiver then disconnects (our reading A6). Linux skips the message, so
\* the fault stays hidden between two Linux ends.
NoEmptyInTrain(s, m) == IsEmpty(m) => s.sendRemaining = 0

\* RULE fragment-length (MUST, 3.1.5.4): DataLength and RemainingDataLength add up to
\* what the fragment before left to follow.
\*
\* This is our reading A8.
\* Linux keeps no running count, so it would not notice. Short fragments in the middle
\* of a train are lawful.
ContinuesTrain(s, m) ==
    ~IsEmpty(m) /\ s.sendRemaining # 0 =>
        SumIs(m.dataLength, m.remainingDataLength, s.sendRemaining)

\* RULE invalidate-twice (MUST, 3.1.5.4): One fragment of a train, at most, carries
\* a token to invalidate.
\*
\* Any fragment may carry it. Linux used the last until October 2025, and has used the
\* first since.
InvalidatesOnce(s, m) == m.invalidate => ~s.trainInvalidated

FragmentsAfterSend(s, m) ==
    [s EXCEPT !.sendRemaining = IF IsEmpty(m) THEN @ ELSE m.remainingDataLength,
              !.trainInvalidated = IF IsEmpty(m) THEN @
                                   ELSE m.remainingDataLength # 0 /\ (m.invalidate \/ @)]

-----------------------------------------------------------------------------
\* Receiving

HasWholeMessage(s) == s.trainEnded /\ s.reassembled # 0

\* The limit is this end's own MaxFragmentedSize (A7).
TrainFitsUs(s, m) == SumAtMost(m.dataLength, m.remainingDataLength, s.maxFragmentedRecvSize)

\* RULE accepted-bad-data (MUST, 3.1.5.8): An end disconnects over a Data Transfer
\* that is malformed, asks for no credit, is too large, or ends its train early.
\*
\* No kernel is known to refuse a train that ends early.
DataIsAcceptable(s, m) ==
    /\ HasHeader(s, m)
    /\ AsksForCredit(s, m)
    /\ m.dataOffset % 8 = 0
    /\ PayloadIsInside(s, m)
    /\ TrainFitsUs(s, m)
    /\ m.remainingDataLength = 0 => s.receiveRemaining \preceq m.dataLength

\* RULE message-not-delivered (MUST, 3.1.5.8): A whole message is handed up before
\* the next Data Transfer is handled or the connection is destroyed.
NothingToDeliver(s, m) == ~HasWholeMessage(s)

\* RULE deliver-whole (MUST, 3.1.5.8): Each message is handed up once, whole, with
\* the token that its train invalidated.
\*
\* Linux's client does not check the token: it trusts that the server invalidated it.
DeliversWhatCame(s, e) ==
    /\ HasWholeMessage(s)
    /\ e.length = s.reassembled
    /\ e.invalidate = s.invalidated
    /\ e.token = s.invalidatedToken

\* The receiver counts down from the first fragment's figure, whatever later ones say.
\* If it takes an empty message inside a train, which it must not, the train goes on.
FragmentsAfterReceive(s, m) ==
    [s EXCEPT !.receiveRemaining = IF @ = 0 THEN m.remainingDataLength ELSE Less(@, m.dataLength),
              !.trainEnded = (m.remainingDataLength = 0 /\ ~(IsEmpty(m) /\ s.receiveRemaining # 0)),
              !.reassembled = @ \oplus m.dataLength,
              !.invalidated = m.invalidate \/ @,
              !.invalidatedToken = IF m.invalidate THEN m.token ELSE @]

AfterDeliver(s, e) ==
    [s EXCEPT !.reassembled = 0, !.invalidated = FALSE, !.invalidatedToken = 0]
=============================================================================
