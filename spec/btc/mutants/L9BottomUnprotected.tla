-------------------------- MODULE L9BottomUnprotected --------------------------
(* L9. A protocol that plainly leaks, and that the printed Secrecy accepts:   *)
(* a party sends its slow share as soon as it prefinalizes a message.         *)
EXTENDS CheckBtc

\* @type: (Int, VALUE) => Set($share);
SlowShareOfMessage(r, v) ==
    IF v = Bottom THEN {} ELSE {PEval("slow", Input(r, v))}

\* @type: Set(VALUE) => Bool;
SecrecyOver(protected) ==
    \A out \in AllOutputs : out.value \in protected =>
        \A other \in Value \ {out.value} : ~Knows(Input(out.round, other))

PrintedSecrecy == SecrecyOver(Message)
RepairedSecrecy == SecrecyOver(Value)
================================================================================
