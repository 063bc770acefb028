----------------------------- MODULE Playground -----------------------------
(***************************************************************************)
(* The playground's games (docs/guides/learn.md). A player picks among     *)
(* System's moves, so each run of a game is a behaviour of System. Routine *)
(* steps happen at once, which keeps a game short and its graph small.     *)
(***************************************************************************)
EXTENDS Catalogue

CONSTANT Played  \* the names of the games that this run of TLC explores

VARIABLES
    game,     \* its name, which never changes
    waiting,  \* all that is routine has happened, and it is the player's turn
    reached,  \* then, the goals that are met
    refused,  \* the moves that the player may try, but the rules forbid
    tried     \* and once the game is over, a Send of each end, to ask the rules about

-----------------------------------------------------------------------------
\* The goals

AllDelivered   == AllIsDone
NoReceiveFound == ~EverySendFindsAReceive
BothMute       == ~NeverBothMute
OverGranted    == ~CreditsAreConserved
StreamStalled  == ~NothingIsStuck
Disconnection  == ~StaysOpen

Meets(goal) ==
    CASE goal = "AllDelivered"   -> AllDelivered
      [] goal = "NoReceiveFound" -> NoReceiveFound
      [] goal = "BothMute"       -> BothMute
      [] goal = "OverGranted"    -> OverGranted
      [] goal = "StreamStalled"  -> StreamStalled
      [] goal = "Disconnection"  -> Disconnection

-----------------------------------------------------------------------------
\* The games

\* Of `bounds', a game takes the ends' code, the limits, the messages and the grain.
GameOf(bounds, goal) ==
    [ends |-> bounds.ends, limits |-> bounds.limits, messages |-> bounds.messages,
     fine |-> bounds.fine, goals |-> {goal}, waived |-> "none"]

\* The player decides all that a policy would, as Liberal does.
ByHand(messages, waived, goals) ==
    [ends |-> Both("player"), limits |-> {<<1, 1>>}, messages |-> {messages},
     fine |-> FALSE, goals |-> goals, waived |-> waived]

OneReply == << <<>>, <<1>> >>

\* B1 goes on until a Send finds no receive. The grant itself needs fewer messages.
UpToTheGrant(bounds) == [bounds EXCEPT !.messages = {<<Singles(3), <<>> >>}]

Games ==
    "free"                :> ByHand(<< <<Train(2)>>, <<1>> >>, "none", {"AllDelivered"}) @@
    "with-all-rules"      :> ByHand(OneReply, "none", {"NoReceiveFound", "BothMute"}) @@
    "without-credit"      :> ByHand(OneReply, "send-without-credit", {"NoReceiveFound"}) @@
    "without-last-credit" :> ByHand(OneReply, "last-credit", {"BothMute"}) @@
    "B1"                  :> GameOf(UpToTheGrant(B1), "OverGranted") @@
    "B1-fixed"            :> GameOf(UpToTheGrant(B1Fixed), "OverGranted") @@
    "B3"                  :> GameOf(B3, "BothMute") @@
    "B3-kernel-fix"       :> GameOf(B3KernelFix, "BothMute") @@
    "B3-fixed"            :> GameOf(B3Fixed, "BothMute") @@
    "B5"                  :> GameOf(B5, "Disconnection") @@
    "B5-fixed"            :> GameOf(B5Fixed, "Disconnection") @@
    "H2"                  :> GameOf(H2, "StreamStalled") @@
    "H2-fixed"            :> GameOf(H2Fixed, "StreamStalled")

Game == Games[game]

\* Unlike in the catalogue, the player says when a Send arrives, and it is then handled at once.
Chores == {"SendCompleted", "ReceiveData", "RefuseData", "Deliver", "Consume", "Submit",
           "FreeBuffer", "PostNothing", "WaitForCredit", "Rest"}

\* One run of TLC explores several games, so Bounds covers them all.
Covering(Part(_)) == UNION {Part(Games[name]) : name \in DOMAIN Games}
AllGames ==
    [Entry EXCEPT !.limits = Covering(LAMBDA g : g.limits), !.messages = Covering(LAMBDA g : g.messages),
                  !.ends = [i \in 1..2 |-> Covering(LAMBDA g : g.ends[i])], !.atOnce = Chores]

-----------------------------------------------------------------------------
\* The policy: the player's own, or one of Pairs.

ByPlayer(p) == p.code = "player"

\* A waiver has a Send judged as if its end had credits to spare. Only payload may go without
\* a credit, or the overdraft would have no end.
AsJudged(s, e) ==
    IF /\ e.step = "SendData"
       /\ \/ Game.waived = "last-credit" /\ s.sendCredits = 1
          \/ Game.waived = "send-without-credit" /\ s.sendCredits = 0 /\ ~IsEmpty(e)
    THEN [s EXCEPT !.sendCredits = 2] ELSE s

PlayInit(settings) ==
    [PairInit(settings) EXCEPT !.fine = Game.fine, !.code = IF Game.ends = Both("player") THEN "player" ELSE @]

PlayProposals(s, p)  == IF ByPlayer(p) THEN LiberalProposals(s, p) ELSE PairProposals(s, p)
PlayAllowed(s, p, e) == IF ByPlayer(p) THEN LiberalAllowed(AsJudged(s, e), p, e) ELSE PairAllowed(s, p, e)
PlayEffect(s, p, e)  == IF ByPlayer(p) THEN LiberalEffect(s, p, e) ELSE PairEffect(s, p, e)

-----------------------------------------------------------------------------
\* Playing

SettingUp == \E side \in Sides : end[side].phase \in {"NEW", "REQUESTED"}

GoalsMet == {goal \in Game.goals : Meets(goal)}

BelongsToGame(move) ==
    /\ move.e.step = "Boot" => move.e.code \in Of(Game.ends, move.side)
    /\ move.e.step = "SendData" => ~SettingUp

\* Each goal but one is a harm, and ends the game.
Over == (IF waiting THEN reached ELSE GoalsMet) \ {"AllDelivered"} # {}

OpenMoves == IF Over THEN {} ELSE {move \in possible : BelongsToGame(move)}

IsRoutine(move) ==
    \/ SettingUp \/ move.e.step \in Chores
    \/ move.e.step = "PostReceive" /\ policy[move.side].code = "Reference"

Forbidden(side) ==
    LET s == end[side]
        p == policy[side]
    IN IF ByPlayer(p) /\ ~Over
       THEN Move(side, "host", {e \in PlayProposals(s, p) : ~PlayAllowed(s, p, e)})
       ELSE {}

\* It grants one if it can, so that a rule objects only where the end has no way to send.
Trial(side) ==
    LET s == end[side]
        grant == IF s.posted > s.receiveCredits THEN 1 ELSE 0
    IN Move(side, "host", {[TheData(s, policy[side]) EXCEPT !.creditsGranted = grant]})

Pair(Part(_)) == <<Part("initiator"), Part("listener")>>

Start ==
    /\ game \in Played \cap DOMAIN Games
    /\ Init
    /\ Pair(LAMBDA side : policy[side].settings.receiveCreditMax) \in Game.limits
    /\ Pair(LAMBDA side : program[side].messages) \in Game.messages
    /\ waiting = FALSE /\ reached = {} /\ refused = {} /\ tried = {}

Take(move) == Do(move) /\ waiting' = FALSE /\ reached' = {} /\ refused' = {} /\ tried' = {}

\* Forgetting the latest move makes one state of all the ways here. This is a step of its own
\* because TLC is very slow to evaluate the recursive goals with a prime.
Wait ==
    /\ waiting' = TRUE /\ reached' = GoalsMet /\ refused' = UNION {Forbidden(side) : side \in Sides}
    /\ tried' = IF Over THEN UNION {Trial(side) : side \in Sides} ELSE {}
    /\ last' = Rest /\ UNCHANGED <<vars, possible>>

Play ==
    /\ UNCHANGED game
    /\ IF waiting THEN \E move \in OpenMoves : Take(move)
       ELSE \E routine \in {{move \in OpenMoves : IsRoutine(move)}} :
                IF routine = {} THEN Wait ELSE \E move \in {CHOOSE move \in routine : TRUE} : Take(move)
=============================================================================
