---------------------------- MODULE ForgetfulLeader ----------------------------
(* A new leader ignores the prepareQCs that it is told of.                    *)
EXTENDS CheckRondoProgress

\* @type: (Int, Set(NODE)) => Bool;
IsAnyView(qcView, reporters) == TRUE
================================================================================
