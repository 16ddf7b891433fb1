------------------------------- MODULE Counter -------------------------------
(* A toy with one of everything that the driver must tell apart.             *)
EXTENDS Integers

VARIABLE x

Init == x = 0
Up == x < 3 /\ x' = x + 1
Reset == x = 3 /\ x' = 0
Planted ==
  /\ x > 9
  /\ x' = 0

Next == Up \/ Reset
Spec == Init /\ [][Next]_x
FairSpec == Spec /\ WF_x(Next)
StuckSpec == Init /\ [][Up]_x
EmptySpec == (x \in {}) /\ [][Next]_x

PlainDead == Init /\ [][Next \/ Planted]_x
HiddenNext == x >= 0 /\ (Next \/ Planted)
HiddenDead == Init /\ [][HiddenNext]_x
InlineNext == Next \/ (x < 0 /\ Up)
InlineDead == Init /\ [][InlineNext]_x
HungrySpec == Init /\ [][x' = [i \in 1..900000 |-> [j \in 1..900000 |-> j]]]_x

Bounded == x <= 3
Small == x < 2
Positive == x > 0
Broken == <<TRUE>>[x + 1]
Grows == [][x' > x]_x
Returns == []<>(x = 0)
Escapes == <>(x = 9)

Doubled == INSTANCE Even WITH y <- 2 * x
RefinesEven == Doubled!Spec
==============================================================================
