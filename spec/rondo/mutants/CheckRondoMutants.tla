--------------------------- MODULE CheckRondoMutants ---------------------------
(* CheckRondo with the rules at hand that the replays use too, and that       *)
(* therefore extend no wrapper.                                               *)
EXTENDS CheckRondo, R10EarlyRelease, R11StaleDealers, FramedDealer
================================================================================
