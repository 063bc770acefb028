---------------------------- MODULE FirstPolicy -----------------------------
\* The policy of the last lesson of `smbdirect learn'. Change MyGrant, and run
\*
\*     smbdirect prove --policy FirstPolicy.tla
\*
\* s is the state of the end that sends, and p holds its settings.
EXTENDS ReferenceInvariant

\* How many credits the peer lacks, as far as this end knows.
Missing(s, p) == Max(0, Limit(s, p) - s.receiveCredits)

\* How many credits the next Data Transfer grants.
MyGrant(s, p) == Missing(s, p)

-----------------------------------------------------------------------------
\* The rest says that in all else this policy acts as our engine does.

MySends(s, p)    == AbleToSend(s, p) /\ HasSomethingToSay(s, p)
ChosenData(s, p) == [TheData(s, p) EXCEPT !.creditsGranted = MyGrant(s, p)]

ChosenAllowed(s, p, e) ==
    IF e.step = "SendData" THEN MySends(s, p) /\ e = ChosenData(s, p) ELSE ReferenceAllowed(s, p, e)

ChosenProposals(s, p) ==
    {e \in ReferenceProposals(s, p) : e.step # "SendData"} \cup When(MySends(s, p), ChosenData(s, p))

ChosenInit(settings)  == ReferenceInit(settings)
ChosenEffect(s, p, e) == ReferenceEffect(s, p, e)
ChosenPool(p)         == Pool(p)
ChosenInvariant(s, p) == ReferenceInvariant(s, p)
=============================================================================
