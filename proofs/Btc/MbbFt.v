(** Multi-shot Byzantine broadcast with a finalization threshold: Definition 4, repaired. *)

From Prefin Require Export Btc.Types.

(** What a step of consensus shows to the layer above it. *)
Inductive Event (M : Type) :=
| Internal
| Prefinalize (i : Party) (x : Statement M)
| Finalize (i : Party) (x : Statement M).
Arguments Internal {M}.
Arguments Prefinalize {M}.
Arguments Finalize {M}.

(** Any transition system. Any step may decide any number of rounds. *)
Record Consensus (M : Type) := {
  Host : Type;
  host_init : Host;
  host_step : Host -> Event M -> Host -> Prop;
  decided : Host -> Statement M -> Prop;
}.
Arguments Host {M}.
Arguments host_init {M}.
Arguments host_step {M}.
Arguments decided {M}.

Section MbbFt.
  Context {M : Type} `{Eq M} (stakes : list N) (corrupt : Parties) (c : Consensus M).

  Definition prefins_of (e : Event M) : Log (Statement M) :=
    match e with Prefinalize i x => [(i, x)] | _ => [] end.

  (** [history prefins h]: a run with exactly these prefinalizations ends in [h]. *)
  Inductive history : Log (Statement M) -> Host c -> Prop :=
  | history_init : history [] (host_init c)
  | history_step prefins h e h' :
      history prefins h -> host_step c h e h' -> history (prefins_of e ++ prefins) h'.

  (** t_fin has prefinalized [x], counting every corrupt party. *)
  Definition threshold_met (prefins : Log (Statement M)) (x : Statement M) : Prop :=
    quorum stakes (union corrupt (who prefins x)).

  (** The order of a party's own prefinalizations and finalizations is not asked for here:
      Btc/Protocol.v guards each with the kernel's rule. *)
  Record MbbFt : Prop := {
    decided_once prefins h r v v' :
      history prefins h -> decided c h (r, v) -> decided c h (r, v') -> v = v';
    decided_stays prefins h e h' x :
      history prefins h -> host_step c h e h' -> decided c h x -> decided c h' x;
    threshold_decides prefins h x :
      history prefins h -> threshold_met prefins x -> decided c h x;
    finalizes_decided prefins h i x h' :
      history prefins h -> host_step c h (Finalize i x) h' -> decided c h x;
  }.

  (** The "only if" of Definition 4. The ideal MBB_FT has it, Jolteon does not (L7). *)
  Definition OnlyThresholdDecides : Prop :=
    forall prefins h x, history prefins h -> decided c h x -> threshold_met prefins x.
End MbbFt.
