----------------------------- MODULE Catalogue ------------------------------
(***************************************************************************)
(* The bounds of the models of docs/reference/bugs.md. A twin has the      *)
(* bounds of its entry, with other code and with witnesses. Those of B4    *)
(* and B11 differ further, for the reasons given there.                    *)
(***************************************************************************)
EXTENDS Models, CatalogueProperties

\* Unlike Mechanics, this leaves the posting of receives to its own time.
Background == SetUp \cup {"Arrive", "SendCompleted", "Deliver", "Consume", "Submit", "SendResponse"}

\* Here Reference stands for a peer that keeps to the text, so it overlooks nothing.
Entry ==
    [ends |-> <<{"Reference"}, {"Reference"}>>,  \* the code that each end may run
     fine |-> FALSE] @@                          \* each atomic operation of Linux is a step
    [Smallest EXCEPT !.limits = {<<2, 2>>}, !.atOnce = Background, !.overlooks = FALSE]

Both(code)   == <<{code}, {code}>>
Client(code) == <<{code}, {"Reference"}>>
Server(code) == <<{"Reference"}, {code}>>

Twin(entry, ends, witnesses) == [entry EXCEPT !.ends = ends, !.witnesses = witnesses]

Singles(n) == [i \in 1..n |-> 1]

-----------------------------------------------------------------------------
\* Linux's credits

B1 == [Entry EXCEPT !.ends = Server("Linux 6.18.0"), !.fine = TRUE, !.messages = {<<Singles(4), <<>> >>}]
B1Fixed == Twin(B1, Server("Linux 6.18.0 + counter"), {"arrival during a grant", "every receive used"})

B2 == [B1 EXCEPT !.ends = Server("Linux 6.18.0 + draft counter"),
                 !.messages = {<<Singles(4), Singles(1)>>}, !.atOnce = @ \cup {"FreeBuffer"}]
B2Fixed == Twin(B2, B1Fixed.ends, {"two senders want the same credits", "every receive used"})

B3 == [Entry EXCEPT !.ends = Both("Linux 6.18.0"), !.messages = {<<Singles(2), Singles(1)>>}]
B3Fixed == Twin(B3, Both("Linux repaired"), {"last credit held", "last credit spent"})
B3KernelFix == [B3 EXCEPT !.ends = Both("Linux 7.0")]

\* The upper layer sends the largest message that it is offered. Large fragments let a
\* pool of 4 offer the 131072 bytes that MS-SMBD demands.
Largest(code) ==
    [Entry EXCEPT !.ends = Client(code), !.limits = {<<4, 4>>}, !.offers = {Offer(255, 65560, 65560)},
                  !.messages = {<< <<>>, [i \in 1..2 |-> FragmentedSizeOffered(Generation[code], 4, 65560)] >>}]
B4 == Largest("Linux 7.0 offering 1 MiB")
B4Fixed == [Largest("Linux 7.0 offering half") EXCEPT !.witnesses = {"largest message received"}]

B5 == [Entry EXCEPT !.ends = Server("Linux 6.18.0"), !.limits = {<<3, 3>>},
                    !.messages = {<< <<1>>, <<Train(2)>> >>}]
B5Fixed == Twin(B5, Server("Linux 6.18.0 + train lock"), {"empty message due in mid-train"})

\* The peer asks for fewer credits than there are buffers.
B6 == [Entry EXCEPT !.ends = Server("Linux 6.18.0"), !.limits = {<<3, 3>>}, !.offers = {Offer(2, 128, 128)},
                    !.messages = {<< <<1, Train(3)>>, <<1>> >>}]
B6Fixed == Twin(B6, Server("Linux 6.18.0 + low refill"), {"buffer left free", "refill in mid-train"})
B6Surplus == [B6 EXCEPT !.ends = Server("Linux 7.0")]
B6SurplusCause == [B6 EXCEPT !.ends = Server("Linux 6.18.0 + counter, low refill")]
B6SurplusFixed == Twin(B6, Server("Linux 7.0 + low grant"), {"grant with nothing posted"})

B13 == [Entry EXCEPT !.ends = Client("Linux 6.6"), !.limits = {<<3, 3>>},
                     !.messages = {<< <<Train(3)>>, <<>> >>}]
B13Fixed == Twin(B13, Client("Linux 6.12"), {"message larger than a receive delivered"})

H1 == [Entry EXCEPT !.ends = Both("Linux shared"), !.messages = BothSend(Singles(2))]
H1Fixed == Twin(H1, Both("Linux repaired"), {"last credit held", "last credits cross", "spare receive granted"})

\* The repaired client opens with an empty message, which takes the place of one of its own.
H1Repairs == [H1 EXCEPT !.messages = {<<Singles(1), Singles(2)>>}]
H1Limit1 == [H1Repairs EXCEPT !.ends = Both("Linux repaired, leaving one"), !.limits = {<<1, 1>>}]
H1Limit1Fixed == Twin(H1Limit1, H1Fixed.ends, {"last credit leaves two"})
H1NoSpare == [H1Repairs EXCEPT !.ends = Both("Linux shared + wait, low grant")]

DeepRepairedLimits ==
    [H1Fixed EXCEPT !.limits = {<<2, 3>>, <<3, 2>>, <<3, 3>>, <<4, 4>>},
                    !.messages = BothSend(<<Train(2)>>) \cup {<<Singles(5), <<>> >>}]
DeepRepairedReaders ==
    [H1Fixed EXCEPT !.limits = {<<1, 1>>, <<1, 2>>, <<2, 1>>, <<2, 2>>}, !.messages = BothSend(Singles(2))]
DeepRepairedOperations == [H1Fixed EXCEPT !.fine = TRUE, !.messages = H1Repairs.messages]
DeepEagerOperations == [H1Repairs EXCEPT !.ends = Both("Linux repaired, but eager"), !.fine = TRUE]

H2 == [Entry EXCEPT !.ends = Both("Linux shared"), !.limits = {<<3, 3>>}, !.messages = {<<Singles(4), <<>> >>}]
H2Fixed == Twin(H2, Both("Linux shared + low grant"), {"peer dry, receives posted one by one"})
H2Eager == [H1Limit1 EXCEPT !.ends = DeepEagerOperations.ends]

-----------------------------------------------------------------------------
\* RDMA Read, set-up and teardown

B7 == [Entry EXCEPT !.ends = Server("Linux shared"), !.rdmaBudget = 2, !.inboundReads = 4, !.outboundReads = 4,
                    !.transfers = << <<>>, <<[read |-> TRUE, descriptors |-> 3]>> >>,
                    !.atOnce = (@ \ {"Accept"}) \cup {"Register", "Deregister"}]
Depths == {"more descriptors than rw credits", "Read depth 1", "Read depth above the descriptors"}
B7Fixed == Twin(B7, Server("Linux shared + chunks"), Depths)
B7AnyDepth == Twin(B7, B7.ends, Depths)

B9 == [Entry EXCEPT !.ends = Server("Linux 6.18-rc set-up"), !.limits = {<<1, 1>>}, !.atOnce = {"SendCompleted"}]
B9Fixed == Twin(B9, Server("Linux set-up and teardown"),
                {"request before established", "request after established"})

B11 == [Entry EXCEPT !.ends = Client("Linux 5.14-rc1 set-up"), !.limits = {<<1, 1>>},
                     !.atOnce = Aftermath \cup {"Arrive", "Established", "Fail"}]
\* With the fix nothing ends the set-up, so a fault must, or there would be no drain.
B11Fixed == Twin([B11 EXCEPT !.faults = 1],
                 Client("Linux set-up and teardown"), {"drain before connecting"})

B12 == [B11 EXCEPT !.ends = Client("Linux 5.18 teardown"), !.faults = 1,
                   !.atOnce = Aftermath \cup Mechanics]
B12Fixed == Twin(B12, B11Fixed.ends, {"reconnect after an open connection"})

-----------------------------------------------------------------------------
\* MS-SMBD followed literally

A1 == [Entry EXCEPT !.ends = Both("text with A1"), !.limits = {<<3, 3>>}, !.messages = BothSend(<<1>>),
                    !.atOnce = Background \cup {"PostReceive", "PostNothing"}]
A1Fixed == Twin(A1, Both("text repaired"), {"opening grant"})

A2 == [A1 EXCEPT !.ends = Both("text with A2"), !.messages = BothSend(<<>>)]
A2Fixed == Twin(A2, Both("text repaired"), {"arrival left unanswered"})

A3 == [A2 EXCEPT !.ends = Both("text with A3"), !.probes = 1]
A3Fixed == Twin(A3, Both("text repaired"), {"probe answered"})

A9 == [A3 EXCEPT !.ends = <<{"text with A9"}, {"hung host"}>>, !.messages = {<<Singles(3), <<>> >>}]
A9Fixed == Twin(A9, <<{"text repaired"}, {"hung host"}>>, {"time-out without credit"})

-----------------------------------------------------------------------------
\* Reference against others

Others == {"Linux 6.12", "Linux 6.18.0", "Linux 7.0", "Linux shared", "batch granter"}

\* Trains both ways, and a stream each way that gets no replies. Progress is demanded
\* against the peers in `sound', and the witnesses show how it fails against the rest.
Mixed(ends, sound, failures) ==
    [sound |-> sound] @@
    [Entry EXCEPT !.ends = ends, !.limits = {<<3, 3>>}, !.overlooks = TRUE,
                  !.messages = BothSend(<<Train(2)>>) \cup {<<Singles(4), <<>> >>, << <<>>, Singles(4)>>},
                  !.atOnce = @ \cup {"FreeBuffer", "PostNothing", "WaitForCredit"},
                  !.witnesses = Others \cup failures]

MixedClients ==
    Mixed(<<Others, {"Reference"}>>, {"Linux 7.0", "batch granter"},
          {"Linux 6.12 has B5 overlooked", "Linux 6.12 stalls without a credit",
           "Linux 6.18.0 has B5 overlooked", "Linux 6.18.0 stalls without a credit",
           "Linux shared stalls with a grant unsent"})

MixedServers ==
    Mixed(<<{"Reference"}, Others>>, {"Linux 6.12", "Linux 6.18.0", "Linux 7.0", "batch granter"},
          {"Linux 6.18.0 has B5 overlooked", "Linux shared stalls with a grant unsent"})
=============================================================================
