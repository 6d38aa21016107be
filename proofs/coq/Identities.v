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

Section Recursion.
Variables (K : field0) (n : nat) (F : game K n.+1) (j : 'I_n.+1).
Implicit Types (R S T : coalition n).
Let one_to_one := @lift_inj _ j.

Lemma j_is_new R : j \notin lift j @: R.
Proof. by apply/imsetP => [[i _ /eqP]]; rewrite (negbTE (neq_lift j i)). Qed.

(* A derivative in the smaller game is one of F. A constant shows only in δ_∅. *)
Lemma lifted_delta (G : game K n) (A : coalition n.+1) c R T : (forall U, G U = F (A :|: lift j @: U) - c) ->
  delta R G T = delta (lift j @: R) F (A :|: lift j @: T) - (if R == set0 then c else 0).
Proof.
move=> G_is; elim/set_induction: R T => [|i R i_new IH] T; first by rewrite imset0 !delta_empty eqxx.
rewrite imsetU1 !delta_add ?(mem_imset _ _ one_to_one) // !IH imsetU1 setUCA opprB addrA subrK.
by rewrite ifN ?subr0 //; apply/set0Pn; exists i; rewrite setU11.
Qed.

Lemma dividend_with_j R : R != set0 ->
  dividend F (j |: lift j @: R) = dividend (joined_by j F) R - dividend (without j F) R.
Proof.
move=> /negbTE R_nonempty; rewrite /dividend delta_add ?j_is_new //.
rewrite (@lifted_delta _ [set j] (F [set j])) // (@lifted_delta (without j F) set0 0) => [|U].
  by rewrite R_nonempty !subr0 imset0 set0U.
by rewrite set0U subr0.
Qed.

Lemma lifted_back R : lift j @^-1: (j |: lift j @: R) = R.
Proof. by apply/setP => i; rewrite !inE eq_sym (negbTE (neq_lift j i)) (mem_imset _ _ one_to_one). Qed.

Lemma lifted_again (U : coalition n.+1) : j \in U -> j |: lift j @: (lift j @^-1: U) = U.
Proof.
move=> j_in_U; apply/setP => i; rewrite in_setU1; case: (unliftP j i) => [i' -> | ->]; last by rewrite eqxx.
by rewrite eq_sym (negbTE (neq_lift j i')) (mem_imset _ _ one_to_one) inE.
Qed.

Theorem recursion_from_identity m m' S : S != set0 ->
  (forall r, (#|S| <= r <= n)%N -> m #|S|.+1 r.+1 = m' #|S| r) ->
  by_dividends m F (j |: lift j @: S) = by_dividends m' (joined_by j F) S - by_dividends m' (without j F) S.
Proof.
move=> S_nonempty identity; rewrite /by_dividends -sumrB.
rewrite (reindex_onto (fun R => j |: lift j @: R) (fun U => lift j @^-1: U)) /=; last first.
  by move=> U /subsetP inside; apply/lifted_again/inside/setU11.
have same_subsets R : (j |: lift j @: S \subset j |: lift j @: R) = (S \subset R).
  apply/idP/idP => [/(preimsetS (lift j)) | inside]; first by rewrite !lifted_back.
  exact/setUS/imsetS.
apply: eq_big => R; rewrite lifted_back eqxx andbT same_subsets // => S_in_R.
rewrite !cardsU1 !j_is_new !(card_imset _ one_to_one) !add1n -mulrBr identity.
  by rewrite dividend_with_j //; apply: contra S_nonempty => /eqP R_empty; rewrite -subset0 -R_empty.
by rewrite subset_leq_card //= -[X in (_ <= X)%N]card_ord max_card.
Qed.
End Recursion.

(* Let the average of u^t be p(s + t, s, t). By the recurrence, that of u^t (1 − u)^rest is p(s + t + rest, s, t). *)
Theorem derivative_weights_from_identity (K : field0) n (F : game K n) (p : nat -> nat -> nat -> K) (S : coalition n) :
  (forall n' t, (#|S| + t <= n')%N -> p n' #|S| t = p n'.+1 #|S| t + p n'.+1 #|S| t.+1) ->
  by_derivatives (p n) F S = by_dividends (fun s r => p r s (r - s)%N) F S.
Proof.
move=> recurrence; pose moment t := p (#|S| + t)%N #|S| t.
pose average (q : {poly K}) := \sum_(t < size q) q`_t * moment t.
have padded (q : {poly K}) length : (size q <= length)%N -> average q = \sum_(t < length) q`_t * moment t.
  move=> fits; rewrite /average (big_ord_widen _ (fun t => q`_t * moment t) fits) big_mkcond.
  by apply: eq_bigr => t _; case: ltnP => // /(nth_default 0)->; rewrite mul0r.
have is_linear : scalar average.
  move=> c q1 q2; pose length := maxn (size (c *: q1 + q2)) (maxn (size q1) (size q2)).
  rewrite !(padded _ length) /length ?leq_max ?leqnn ?orbT // mulr_sumr -big_split; apply: eq_bigr => t _.
  by rewrite coefD coefZ mulrDl mulrA.
have of_power t : average 'X^t = moment t.
  rewrite /average size_polyXn big_ord_recr /= coefXn eqxx mul1r big1 ?add0r // => i _.
  by rewrite coefXn ltn_eqF ?mul0r.
have of_product rest t : average ('X^t * (1 - 'X) ^+ rest) = p (#|S| + t + rest)%N #|S| t.
  elim: rest t => [|rest IH] t; first by rewrite mulr1 addn0 of_power.
  rewrite exprS mulrA mulrBr mulr1 -exprSr mulrBl addrC -scaleN1r is_linear !IH mulN1r.
  by rewrite (recurrence (#|S| + t + rest)%N) ?leq_addr // !addnS addSn addrC addrK.
rewrite -(@average_by_derivatives K n F S average is_linear) => [|t rest all_players]; last first.
  by rewrite of_product all_players.
by apply: average_by_dividends => // t; rewrite addKn of_power.
Qed.
