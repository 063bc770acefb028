----------------------------- MODULE ReadWrite ------------------------------
(***************************************************************************)
(* Registration, RDMA Read and RDMA Write (3.1.4.3 to 3.1.4.6).            *)
(*                                                                         *)
(* These cost no credit. They are limited locally: by the send queue, and  *)
(* for Reads by the depth agreed while connecting.                         *)
(***************************************************************************)
EXTENDS Connection

\* RULE deregister-twice (MUST, 3.1.4.4): A region is deregistered once, after it
\* was registered.
RegionExists(s, e) == s.regions > 0

\* RULE outside-descriptor (MUST, 3.1.4.5): An RDMA Read or Write stays within the
\* buffer that its descriptor names.
\*
\* The peer's adapter would end the connection, or expose other memory of the same
\* registration.
InsideDescriptor(s, e) == e.length = 0 \/ SumAtMost(e.offset, e.length, e.descriptorLength)

\* RULE read-depth (MUST, 6): No more RDMA Reads are on the wire than this end offered
\* (ORD) and the peer agreed to serve (IRD).
\*
\* Only a capture that includes the connection's set-up can show this.
WithinReadDepth(s) == s.reads < s.readDepth

\* For evidence of the wire alone. Posting more is allowed: an adapter holds them back.
MayStartRead(s) == WithinReadDepth(s)

\* RULE rdma-not-posted (MUST, 2.1): Each RDMA Read or Write completes once, after it
\* was posted.
OperationWasPosted(s, e) == IF e.step = "ReadCompleted" THEN s.reads > 0 ELSE s.writes > 0

-----------------------------------------------------------------------------
\* Tokens are the upper layer's business: it passes descriptors in its messages
\* (SMB2 in READ and WRITE requests). Where evidence shows those, this is what
\* it tells of the token that an RDMA Read or Write uses.
TokenUse ==
    [read           : BOOLEAN,  \* the operation is a Read
     empty          : BOOLEAN,  \* it moves no bytes, so adapters do not look at its token
     offered        : BOOLEAN,  \* the peer has passed a descriptor with this token
     offeredForRead : BOOLEAN,  \* to be read, and not to be written
     invalidated    : BOOLEAN]  \* this end has since sent an Invalidate for it

\* RULE unknown-token (MUST, 3.1.4.5): An RDMA Read or Write uses the token of a
\* descriptor that the peer has passed.
TokenWasOffered(t) == ~t.empty => t.offered

\* RULE wrong-direction (MUST, 3.1.4.3): A buffer that was offered for reading is only
\* read, and one that was offered for writing is only written.
UsedAsOffered(t) == ~t.empty /\ t.offered => t.read = t.offeredForRead

\* RULE invalidated-token (MUST, 3.1.4.4): A token is not used after a Send has
\* invalidated it.
TokenIsValid(t) == ~t.empty /\ t.offered => ~t.invalidated

MayUseToken(t) == TokenWasOffered(t) /\ UsedAsOffered(t) /\ TokenIsValid(t)
=============================================================================
