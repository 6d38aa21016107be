(* For an index that weighs dividends by their sizes, each axiom follows from an identity in the weights.
   The package decides those identities with r as a symbol. *)

From mathcomp Require Import all_ssreflect all_fingroup all_algebra.
From ShapleyTaylor Require Import Statements Subsets Derivatives Orders Axioms Weights.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Identities.
Variables (K : field0) (n k : nat) (m : nat -> nat -> K).
Implicit Types (F : game K n) (R S T : coalition n).
Notation I := (@by_dividends K n m).

Theorem weights_are_linear : linearity k I.
Proof.
move=> c F G H H_is S _; rewrite /by_dividends mulr_sumr -big_split; apply: eq_bigr => R _ /=.
by rewrite /dividend (delta_linear _ _ H_is) mulrDr mulrCA.
Qed.

Theorem weights_are_symmetric : symmetry k I.
Proof.
move=> relabel F G G_is S _; have one_to_one := @perm_inj _ relabel.
rewrite /by_dividends (reindex_inj (imset_inj one_to_one)) /=; apply: eq_big => [R | R _].
  apply/idP/idP => [/subsetP inside | /imsetS //]; apply/subsetP => i i_in_S.
  by rewrite -(mem_imset _ _ one_to_one) inside ?imset_f.
by rewrite !relabelled_card /dividend -(relabelled_delta _ _ G_is) imset0.
Qed.

(* A player who always adds c is in one dividend only, their own. *)
Lemma value_with_dummy F i c S : (forall T, i \notin T -> F (i |: T) = F T + c) -> i \in S ->
  I F S = if S == [set i] then m 1%N 1%N * c else 0.
Proof.
move=> adds_c i_in_S.
have dividend_is R : S \subset R -> dividend F R = if R == [set i] then c else 0.
  by move=> /subsetP S_in_R; apply: delta_of_dummy; rewrite ?inE ?S_in_R.
rewrite /by_dividends (bigD1 S) //= big1 ?addr0 => [|R /andP[S_in_R R_neq_S]].
  by rewrite dividend_is //; case: eqP => [-> | _]; rewrite ?cards1 ?mulr0.
rewrite dividend_is // ifN ?mulr0 //; apply: contra R_neq_S => /eqP R_is.
by rewrite eqEsubset S_in_R R_is sub1set i_in_S.
Qed.

Theorem null_player_gets_nothing F i S : (forall T, i \notin T -> F (i |: T) = F T) -> i \in S -> I F S = 0.
Proof.
move=> adds_nothing i_in_S; rewrite (@value_with_dummy F i 0) ?mulr0 ?if_same // => T.
by rewrite addr0; apply: adds_nothing.
Qed.

Theorem dummy_from_identity : m 1%N 1%N = 1 -> dummy k I.
Proof. by move=> own_weight F i c adds_c S _ i_in_S; rewrite (value_with_dummy adds_c) // own_weight mul1r. Qed.

(* In the sum of all values, the dividend of R comes once for each of its subsets. *)
Lemma total_in_dividends F : \sum_(S : coalition n | (#|S| <= k)%N) I F S
  = \sum_(R : coalition n) (\sum_(0 <= s < k.+1) 'C(#|R|, s)%:R * m s #|R|) * dividend F R.
Proof.
rewrite (exchange_big_dep predT) //=; apply: eq_bigr => R _; rewrite -mulr_suml big_mkord; congr (_ * _).
rewrite (eq_bigl (fun S => (S \subset R) && (#|S| < k.+1)%N)) => [|S]; last exact: andbC.
rewrite sum_by_size; apply: eq_bigr => s _; rewrite mulr_natl -sum_subsets_of_size.
by apply: eq_bigr => S /andP[_ /eqP->].
Qed.

Theorem empty_set_from_identity F : m 0%N 0%N = 1 -> (forall r, (0 < r)%N -> m 0%N r = 0) -> I F set0 = F set0.
Proof.
move=> baseline others; rewrite /by_dividends (bigD1 set0) //= cards0 baseline mul1r big1 ?addr0.
  exact: delta_empty.
by move=> R /andP[_]; rewrite -card_gt0 => /others->; rewrite mul0r.
Qed.

Theorem efficiency_from_identity : m 0%N 0%N = 1 ->
  (forall r, (0 < r)%N -> m 0%N r = 0 /\ \sum_(1 <= s < k.+1) 'C(r, s)%:R * m s r = 1) -> efficiency k I.
Proof.
move=> baseline identity; apply: efficiency_by_total => F.
  by apply: empty_set_from_identity => // r /identity[].
rewrite total_in_dividends (sum_of_dividends F setT); apply: eq_big => [R | R _]; first by rewrite subsetT.
rewrite big_ltn // bin0 mul1r; have [-> | /identity[-> ->]] := posnP #|R|; last by rewrite add0r mul1r.
by rewrite baseline big_add1 big1 ?addr0 ?mul1r // => s _; rewrite bin0n mul0r.
Qed.

Theorem distribution_from_identity :
  (forall s r, (s < k)%N -> (s < r)%N -> m s r = 0) -> interaction_distribution k I.
Proof.
move=> identity R S /proper_card S_smaller S_small; apply: big1 => T _.
by rewrite dividend_of_unanimity; case: eqP => [-> | _]; rewrite ?mulr0 // identity // mul0r.
Qed.

Theorem equality_from_identity m' F S :
  (forall r, (#|S| <= r)%N -> m #|S| r = m' #|S| r) -> I F S = by_dividends m' F S.
Proof. by move=> identity; apply: eq_bigr => R /subset_leq_card/identity->. Qed.

Theorem shapley_value_from_identity F i :
  (forall r, (0 < r)%N -> m 1%N r = r%:R^-1) -> I F [set i] = shapley_value F i.
Proof. by move=> identity; rewrite SV_in_dividends; apply: equality_from_identity; rewrite cards1. Qed.
End Identities.

(* The sum does not see the weights of ∅, so they may be replaced by those that efficiency asks for. *)
Theorem sum_from_identity (K : field0) n (F : game K n) k (m : nat -> nat -> K) :
  (forall r, (0 < r)%N -> \sum_(1 <= s < k.+1) 'C(r, s)%:R * m s r = 1) ->
  \sum_(S : coalition n | (0 < #|S| <= k)%N) by_dividends m F S = F setT - F set0.
Proof.
move=> identity; pose m' s r := if s is 0%N then (r == 0%N)%:R else m s r.
have efficient : efficiency k (@by_dividends K n m').
  apply: efficiency_from_identity => // r r_gt0; split; first by case: r r_gt0.
  by rewrite -[RHS](identity r r_gt0); apply: eq_big_nat; case.
have [_ <-] := efficient F; apply: eq_bigr => S /andP[S_nonempty _].
by apply: equality_from_identity => r _; case: #|S| S_nonempty.
Qed.
