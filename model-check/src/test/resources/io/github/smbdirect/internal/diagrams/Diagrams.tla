------------------------------ MODULE Diagrams ------------------------------
(***************************************************************************)
(* The state machines of docs/internals/spec.md. Each takes every step     *)
(* that its rules allow, and keeps only its own fields of Effect's result. *)
(***************************************************************************)
EXTENDS Endpoint, LinuxSocket, Sequences

VARIABLES
    machine,
    s,
    shown,  \* the name of s in the diagram
    by      \* and that of the step which led there

Roles == {"initiator", "listener"}

\* The rules and effects used here depend only on the fields in the first two lines.
Sample(step, ok, flags) ==
    [step |-> step, flags |-> flags, result |-> IF ok THEN "SUCCESS" ELSE "FAILED",
     status |-> IF ok THEN StatusSuccess ELSE StatusNotSupported,
     count |-> 1, size |-> 1, sendDepth |-> 1, receiveDepth |-> 1, outboundReads |-> 1, peerInboundReads |-> 1,
     minVersion |-> Version, maxVersion |-> Version, creditsRequested |-> 1, creditsGranted |-> 1,
     preferredSendSize |-> 1, maxReceiveSize |-> 1, maxFragmentedSize |-> 1, maxReadWriteSize |-> 1,
     remainingDataLength |-> 0, dataLength |-> 0, invalidate |-> FALSE, token |-> 0]

Messages == {verb \o kind : verb \in {"Send", "Receive", "Refuse"}, kind \in {"Request", "Response", "Data"}}

MayTake(e) ==
    CASE machine = "status" -> InStatus(s, e)
      [] machine = "phase"  -> e.step \in Messages /\ InPhase(s, e)
      [] machine = "keepalive" ->
            /\ InStatus(s, e) /\ s.status = "CONNECTED"
            /\ \/ e.step = "ReceiveData"
               \/ e.step = "SendData" /\ ProbesWhenDue(s, e)
               \/ e.step \in {"IdleTimeout", "KeepaliveTimeout"} /\ TimerInOrder(s, e)

Kept ==
    CASE machine = "phase"     -> {"phase"}
      [] machine = "keepalive" -> {"status", "keepalive", "answerOwed"}
      [] OTHER                 -> {"status"}

After(e) == [field \in DOMAIN s |-> IF field \in Kept THEN Effect(s, e)[field] ELSE s[field]]

Name(t) ==
    CASE machine = "phase" -> t.phase
      [] machine = "keepalive" /\ t.status = "CONNECTED" -> t.keepalive
      [] OTHER -> t.status

\* A failure or a flag is named only where it makes the difference.
Label(step, ok, flags) ==
    LET Same(e) == MayTake(e) /\ Name(After(e)) = Name(After(Sample(step, ok, flags)))
    IN step \o (IF Same(Sample(step, TRUE, flags)) THEN "" ELSE " (failed)")
            \o (IF Same(Sample(step, ok, 0)) THEN "" ELSE " (keepalive)")

EndpointMoves ==
    \E step \in DOMAIN StepFields, ok \in BOOLEAN, flags \in {0, ResponseRequested} :
        /\ MayTake(Sample(step, ok, flags))
        /\ s' = After(Sample(step, ok, flags))
        /\ by' = Label(step, ok, flags)

LinuxMoves ==
    \E to \in LinuxStatus :
        /\ LinuxMayChange(s.role, s.status, to)
        /\ s' = [s EXCEPT !.status = to]
        /\ by' = IF \A role \in Roles : LinuxMayChange(role, s.status, to) THEN "" ELSE s.role

Init ==
    /\ machine \in {"status", "phase", "keepalive", "linux"}
    /\ s \in {[EndpointInit(role) EXCEPT !.status = IF machine = "keepalive" THEN "CONNECTED" ELSE @] :
                role \in Roles}
    /\ shown = Name(s) /\ by = ""

Next ==
    /\ IF machine = "linux" THEN LinuxMoves ELSE EndpointMoves
    /\ shown' = Name(s') /\ UNCHANGED machine
=============================================================================
