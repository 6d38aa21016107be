(* The discrete derivative: its recursion, and the dividends. *)

From mathcomp Require Import all_ssreflect all_algebra.
From ShapleyTaylor Require Import Statements Subsets.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Derivatives.
Variables (K : field0) (n : nat).
Implicit Types (F G H : game K n) (R S T U W : coalition n).

Lemma delta_empty F T : delta set0 F T = F T.
Proof. by rewrite /delta sum_subsets0 subnn mul1r setU0. Qed.

Lemma delta_add F S T i : i \notin S -> delta (i |: S) F T = delta S F (i |: T) - delta S F T.
Proof.
move=> i_new; rewrite /delta sum_subsets_pairs // -sumrB; apply: eq_bigr => W W_in_S.
rewrite !cardsU1 i_new (notin_subset i_new W_in_S) !add1n subSS.
rewrite subSn ?subset_leq_card // exprS mulN1r mulNr.
by rewrite addrC setUCA setUA.
Qed.

Lemma delta_peel F S T i : i \in S -> delta S F T = delta (S :\ i) F (i |: T) - delta (S :\ i) F T.
Proof. by move=> i_in_S; rewrite -delta_add ?setD11 // setD1K. Qed.

Lemma delta_linear c F G H S T : (forall U, H U = c * F U + G U) ->
  delta S H T = c * delta S F T + delta S G T.
Proof.
move=> H_is; rewrite /delta mulr_sumr -big_split; apply: eq_bigr => W _ /=.
by rewrite H_is mulrDr mulrCA.
Qed.

(* Newton's forward formula. At T = ∅ it is Moebius inversion. *)
Lemma newton F U T : F (U :|: T) = \sum_(R : coalition n | R \subset U) delta R F T.
Proof.
elim/set_induction: U T => [|i U i_new IH] T.
  by rewrite sum_subsets0 delta_empty set0U.
rewrite -setUA setUCA IH sum_subsets_pairs //; apply: eq_bigr => R R_in_U.
by rewrite delta_add ?(notin_subset i_new) // addrC subrK.
Qed.

Lemma sum_of_dividends F T : F T = \sum_(R : coalition n | R \subset T) dividend F R.
Proof. by rewrite -newton setU0. Qed.

(* If the a(R) add up to F, then δ_S F(T) adds up those whose R is S and a part of T. *)
Lemma delta_of_sums (a : game K n) F S T :
  (forall U, F U = \sum_(R : coalition n | R \subset U) a R) -> T \subset ~: S ->
  delta S F T = \sum_(R | R :\: T == S) a R.
Proof.
move=> F_is; elim/set_induction: S T => [|i S i_new IH] T.
  by rewrite delta_empty F_is => _; apply: eq_bigl => R; rewrite setD_eq0.
rewrite setCU subsetI subsetC sub1set inE => /andP[i_notin_T T_outside].
rewrite delta_add // !IH //; last by rewrite subUset sub1set inE i_new.
rewrite (bigID (fun R => i \in R)) /= -[RHS]addr0 -addrA; congr (_ + _).
  apply: eq_bigl => R; rewrite [i |: T]setUC -setDDl.
  apply/andP/eqP => [[/eqP <- i_in_R] | rest_is].
    by rewrite setD1K // inE i_notin_T.
  by have := setU11 i S; rewrite -{1}rest_is rest_is setU1K // -rest_is => /setDP[].
apply/eqP; rewrite subr_eq0; apply/eqP/eq_bigl => R; rewrite -setDDl.
case: (boolP (i \in R)) => [i_in_R | i_notin_R]; last first.
  by rewrite andbT (setDidPl (_ : [disjoint R & [set i]])) // disjoint_sym disjoints1.
rewrite andbF; apply/esym/negbTE; apply: contraNneq i_new => <-.
by rewrite inE i_notin_T.
Qed.

Lemma dividends_are_unique (a : game K n) F S :
  (forall U, F U = \sum_(R : coalition n | R \subset U) a R) -> dividend F S = a S.
Proof.
move=> F_is; rewrite /dividend (delta_of_sums F_is) ?sub0set //.
by apply: big_pred1 => R; rewrite setD0.
Qed.

Lemma delta_in_dividends F S T : T \subset ~: S -> delta S F T = \sum_(R | R :\: T == S) dividend F R.
Proof. exact/delta_of_sums/sum_of_dividends. Qed.

Lemma dividend_of_unanimity R S : dividend (unanimity K R) S = (S == R)%:R.
Proof.
apply: (@dividends_are_unique (fun S => (S == R)%:R)) => U.
rewrite big_mkcond (bigD1 R) //= eqxx big1 ?addr0 /unanimity; first by case: ifP.
by move=> W /negbTE->; rewrite if_same.
Qed.

(* A player who always adds c has the derivative c, and no interaction. *)
Lemma delta_of_dummy F i c S T : (forall U, i \notin U -> F (i |: U) = F U + c) ->
  i \in S -> i \notin T -> delta S F T = if S == [set i] then c else 0.
Proof.
move=> adds_c i_in_S i_notin_T.
have -> : delta S F T = delta (S :\ i) (fun _ => c) T.
  rewrite (delta_peel _ _ i_in_S) /delta -sumrB; apply: eq_bigr => W.
  rewrite subsetD1 => /andP[_ i_notin_W].
  by rewrite -mulrBr -setUA adds_c ?inE ?negb_or ?i_notin_T // addrC addKr.
have -> : (S == [set i]) = (S :\ i == set0) by rewrite setD_eq0 eqEsubset sub1set i_in_S andbT.
case: ifPn => [/eqP-> | /set0Pn[j j_in_rest]]; first exact: delta_empty.
by rewrite (delta_peel _ _ j_in_rest) subrr.
Qed.
End Derivatives.
