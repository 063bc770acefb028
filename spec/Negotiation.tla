---------------------------- MODULE Negotiation -----------------------------
(***************************************************************************)
(* The first two messages (3.1.5.2, 3.1.5.3, 3.1.5.6, 3.1.5.7).            *)
(*                                                                         *)
(*   s.phase:  NEW -> REQUESTED -> NEGOTIATED,  and from each -> REFUSED   *)
(*                                                                         *)
(* An end's own limits are learnt from what it sends, so the rules need no *)
(* knowledge of how it was configured.                                     *)
(***************************************************************************)
EXTENDS Connection

LeastReceiveSize    == 128
LeastFragmentedSize == 131072

Negotiated(s) == s.phase = "NEGOTIATED"

\* RULE negotiate-order (MUST, 3.1.5.5): The initiator's request comes first and
\* the listener's response second, each once. Data follows only a success.
\*
\* Messages have no type field, so one that is out of order is read as something else.
InPhase(s, e) ==
    CASE e.step \in {"SendData", "ReceiveData", "RefuseData"}
                                    -> Negotiated(s)
      [] e.step = "SendRequest"     -> s.role = "initiator" /\ s.phase = "NEW"
      [] e.step = "ReceiveResponse" -> s.role = "initiator" /\ s.phase = "REQUESTED"
      [] e.step = "RefuseResponse"  -> s.role = "initiator" /\ s.phase \in {"NEW", "REQUESTED"}
      [] e.step = "SendResponse"    -> s.role = "listener" /\ s.phase = "REQUESTED"
      [] OTHER                      -> s.role = "listener" /\ s.phase = "NEW"

\* RULE reserved-not-zero (SHOULD, 2.2): Reserved fields are sent as zero.
\*
\* Wireshark does not recognise a Data Transfer whose Reserved field is set.
ReservedIsZero(s, m) == m.reserved = 0

\* RULE negotiate-length (MUST, 2.2): A request has at least 20 bytes, and a
\* response at least 32.
NegotiateIsWhole(s, m) ==
    IF m.step \in {"SendRequest", "ReceiveRequest", "RefuseRequest"}
    THEN RequestLength \preceq m.length
    ELSE ResponseLength \preceq m.length

\* RULE negotiate-version (MUST, 3.1.5.2): MinVersion and MaxVersion are 0x0100.
\*
\* Windows Server refuses a range of versions, even one that includes 0x0100.
VersionsAreOurs(s, m) == m.minVersion = Version /\ m.maxVersion = Version

\* What makes the receiver of either message disconnect (3.1.5.6, 3.1.5.7).
UsableOffer(m) ==
    /\ m.creditsRequested > 0
    /\ LeastReceiveSize \preceq m.maxReceiveSize
    /\ LeastFragmentedSize \preceq m.maxFragmentedSize

-----------------------------------------------------------------------------
\* The request

CoversVersion(m) == m.minVersion <= Version /\ Version <= m.maxVersion

\* RULE request-limits (MUST, 3.1.5.6): A request asks for a credit, and offers to
\* receive 128 bytes and to reassemble 131072.
\*
\* The listener disconnects without a reply, so the user sees only a failed mount. A
\* Linux client's settings in /proc/fs/cifs can cause that.
RequestIsUsable(s, m) == UsableOffer(m)

\* RULE accepted-bad-request (MUST, 3.1.5.6): The listener disconnects over a short
\* or unusable request. One for other versions is owed a failure response first.
\*
\* Before Linux 7.1, ksmbd also refuses exactly 128 and 131072, which are lawful.
RequestIsAcceptable(s, m) ==
    NegotiateIsWhole(s, m) /\ (CoversVersion(m) => UsableOffer(m))

\* RULE version-unanswered (MUST, 3.1.5.6): A whole request for other versions gets a
\* response, and not just a disconnect.
AnswersOtherVersions(s, m) == s.status \in Live /\ NegotiateIsWhole(s, m) => CoversVersion(m)

AfterSendRequest(s, m) ==
    [s EXCEPT !.phase = "REQUESTED",
              !.maxSendSize = m.preferredSendSize,
              !.maxReceiveSize = m.maxReceiveSize,
              !.maxFragmentedRecvSize = m.maxFragmentedSize]

\* Until the response, the two sizes are upper bounds on what it may say.
AfterReceiveRequest(s, m) ==
    [s EXCEPT !.phase = "REQUESTED",
              !.versionAgreed = CoversVersion(m),
              !.receiveCreditTarget = m.creditsRequested,
              !.maxSendSize = m.maxReceiveSize,
              !.maxReceiveSize = UnsignedMax(LeastReceiveSize, m.preferredSendSize),
              !.maxFragmentedSendSize = m.maxFragmentedSize]

-----------------------------------------------------------------------------
\* The response

Succeeds(m) == m.status = StatusSuccess

FailureResponse(status) ==
    [step |-> "SendResponse", length |-> ResponseLength,
     minVersion |-> Version, maxVersion |-> Version, negotiatedVersion |-> 0, reserved |-> 0,
     creditsRequested |-> 0, creditsGranted |-> 0, status |-> status, maxReadWriteSize |-> 0,
     preferredSendSize |-> 0, maxReceiveSize |-> 0, maxFragmentedSize |-> 0]

\* RULE version-not-refused (MUST, 3.1.5.6): A request that leaves out 0x0100 is
\* answered with STATUS_NOT_SUPPORTED.
OtherVersionsFail(s, m) == ~s.versionAgreed => m.status = StatusNotSupported

\* RULE failure-response (MUST, 3.1.5.3): A failure response has zero in every
\* field but the two versions and Status.
FailureIsBlank(s, m) ==
    ~Succeeds(m) => /\ m.negotiatedVersion = 0
                    /\ m.creditsRequested = 0 /\ m.creditsGranted = 0
                    /\ m.maxReadWriteSize = 0 /\ m.preferredSendSize = 0
                    /\ m.maxReceiveSize = 0 /\ m.maxFragmentedSize = 0

\* RULE response-limits (MUST, 3.1.5.7): A success response names version 0x0100,
\* grants a credit, asks for one, and offers to receive 128 bytes and to
\* reassemble 131072.
\*
\* ksmbd offers too little if the request's PreferredSendSize is below 1029.
ResponseIsUsable(s, m) ==
    Succeeds(m) => m.negotiatedVersion = Version /\ m.creditsGranted > 0 /\ UsableOffer(m)

\* RULE response-send-size (MUST, 2.2.2): The response's PreferredSendSize is at most
\* the request's MaxReceiveSize.
SendSizeFitsRequest(s, m) == Succeeds(m) => m.preferredSendSize \preceq s.maxSendSize

\* RULE response-receive-size (SHOULD, 3.1.5.6): The listener lowers its
\* MaxReceiveSize to the request's PreferredSendSize, but not below 128.
\*
\* Before Linux 7.1, ksmbd has no floor of 128.
ReceiveSizeFitsRequest(s, m) == Succeeds(m) => m.maxReceiveSize \preceq s.maxReceiveSize

\* RULE accepted-bad-response (MUST, 3.1.5.7): The initiator disconnects over a
\* response that is short, failed or unusable, or whose Sends would not fit.
ResponseIsAcceptable(s, m) ==
    /\ NegotiateIsWhole(s, m)
    /\ Succeeds(m)
    /\ ResponseIsUsable(s, m)
    /\ m.preferredSendSize \preceq s.maxReceiveSize

\* The negotiate messages cost no credit. The listener has none until the
\* initiator's first Data Transfer grants some.
AfterSendResponse(s, m) ==
    [s EXCEPT !.phase = IF Succeeds(m) THEN "NEGOTIATED" ELSE "REFUSED",
              !.receiveCredits = m.creditsGranted,
              !.maxSendSize = m.preferredSendSize,
              !.maxReceiveSize = m.maxReceiveSize,
              !.maxFragmentedRecvSize = m.maxFragmentedSize,
              !.maxReadWriteSize = m.maxReadWriteSize]

AfterReceiveResponse(s, m) ==
    [s EXCEPT !.phase = IF Succeeds(m) THEN "NEGOTIATED" ELSE "REFUSED",
              !.sendCredits = m.creditsGranted,
              !.receiveCreditTarget = m.creditsRequested,
              !.maxSendSize = UnsignedMin(@, m.maxReceiveSize),
              !.maxReceiveSize = UnsignedMax(LeastReceiveSize,
                                             UnsignedMin(@, m.preferredSendSize)),
              !.maxFragmentedSendSize = m.maxFragmentedSize,
              !.maxReadWriteSize = m.maxReadWriteSize]
=============================================================================
