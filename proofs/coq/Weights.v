(* An index that averages g_S has one weight on each derivative and one on each dividend.
   This gives Theorem 3, the closed forms, and the weights of SV, BV, SII, BII and CHII. *)

From mathcomp Require Import all_ssreflect all_algebra zify ring.
From ShapleyTaylor Require Import Statements Subsets Derivatives Integrals Extension Axioms Uniqueness.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Weights.
Variables (K : field0) (n : nat) (F : game K n).
Implicit Types (R S T : coalition n) (m p : nat -> nat -> K).

Section Average.
Variables (S : coalition n) (average : {poly K} -> K).
Hypothesis average_is_linear : scalar average.
Let linear_average := Linear average_is_linear.

Lemma average_of_sum (P : pred (coalition n)) c (q : coalition n -> {poly K}) :
  average (\sum_(T | P T) c T *: q T) = \sum_(T | P T) average (q T) * c T.
Proof.
rewrite -[average]/(linear_average : _ -> _) linear_sum.
by apply: eq_bigr => T _; rewrite linearZ mulrC.
Qed.

Lemma average_by_dividends m : (forall j, average 'X^j = m #|S| (#|S| + j)%N) ->
  average (diagonal F S) = by_dividends m F S.
Proof.
move=> weight_is; rewrite diagonal_in_dividends average_of_sum.
by apply: eq_bigr => R S_in_R; rewrite weight_is subnKC // subset_leq_card.
Qed.

Lemma average_by_derivatives p :
  (forall t rest, (#|S| + t + rest)%N = n -> average ('X^t * (1 - 'X) ^+ rest) = p #|S| t) ->
  average (diagonal F S) = by_derivatives p F S.
Proof.
move=> weight_is; rewrite diagonal_in_derivatives average_of_sum.
apply: eq_bigr => T /card_outside sizes; rewrite weight_is //.
by move: #|S| #|T| #|_| sizes => s t rest; lia.
Qed.
End Average.

(* The average against c u^a (1 − u)^b. *)
Definition beta_average c a b (q : {poly K}) : K := c%:R * integral ('X^a * (1 - 'X) ^+ b * q).

Lemma beta_average_is_linear c a b : scalar (beta_average c a b).
Proof. by move=> x q1 q2; rewrite /beta_average mulrDr -scalerAr integral_is_linear mulrDr mulrCA. Qed.

Lemma beta_average_is c a b t rest :
  beta_average c a b ('X^t * (1 - 'X) ^+ rest) = (c * ((a + t)`! * (b + rest)`!))%:R / (a + t + (b + rest)).+1`!%:R.
Proof. by rewrite /beta_average mulrACA -!exprD beta_integral mulrA -natrM. Qed.

Lemma beta_average_of_power c a b j : beta_average c a b 'X^j = (c * ((a + j)`! * b`!))%:R / (a + j + b).+1`!%:R.
Proof. by have := beta_average_is c a b j 0; rewrite mulr1 !addn0. Qed.

Lemma binomial_times_factorials a b : ('C(a + b, a) * (a`! * b`!) = (a + b)`!)%N.
Proof. by rewrite -(bin_fact (leq_addr b a)) addKn. Qed.

Section ShapleyTaylor.
Variables (k : nat) (S : coalition n).
Hypothesis size_S : #|S| = k.+1.

Theorem index_in_dividends : shapley_taylor k.+1 F S = by_dividends (fun _ r => 'C(r, k.+1)%:R^-1) F S.
Proof.
rewrite (axioms_fix_the_weights (obeys_all K n (ltn0Sn k))) ?size_S //.
by apply: eq_bigr => R _; rewrite /dividend_weight size_S ltnn.
Qed.

Theorem index_as_integral : shapley_taylor k.+1 F S = beta_average k.+1 0 k (diagonal F S).
Proof.
rewrite index_in_dividends; apply/esym/average_by_dividends => [|j]; first exact: beta_average_is_linear.
rewrite beta_average_of_power size_S -[RHS]div1r.
apply: (@equal_fractions _ _ _ 1); rewrite ?fact_gt0 ?bin_gt0 ?leq_addr //.
rewrite add0n -addnS [(j + _)%N]addnC -binomial_times_factorials factS; lia.
Qed.

Theorem index_in_derivatives :
  shapley_taylor k.+1 F S = by_derivatives (fun _ t => k.+1%:R / (n * 'C(n.-1, t))%:R) F S.
Proof.
rewrite index_as_integral; apply: average_by_derivatives => [|t rest]; first exact: beta_average_is_linear.
rewrite size_S beta_average_is add0n => sizes; have -> : n = (t + (k + rest)).+1 by lia.
apply: equal_fractions; rewrite ?fact_gt0 ?muln_gt0 ?bin_gt0 ?leq_addr //=.
by rewrite factS -(binomial_times_factorials t); lia.
Qed.
End ShapleyTaylor.

(* SII is the plain integral of g_S. *)
Theorem SII_in_dividends S : SII F S = by_dividends (fun s r => (r - s).+1%:R^-1) F S.
Proof.
transitivity (integral (diagonal F S)).
  apply/esym/average_by_derivatives => [|t rest sizes]; first exact: integral_is_linear.
  by rewrite beta_integral; congr ((_ * _`!)%:R / _.+1`!%:R); move: #|S| sizes => s; lia.
apply: average_by_dividends => [|j]; first exact: integral_is_linear.
by rewrite integral_of_power addKn.
Qed.

(* BII is g_S(1/2). *)
Theorem BII_in_dividends S : BII F S = by_dividends (fun s r => (2 ^ (r - s))%:R^-1) F S.
Proof.
pose at_half (q : {poly K}) := q.[2%:R^-1].
have at_half_is_linear : scalar at_half by move=> c q1 q2; rewrite /at_half hornerD hornerZ.
have other_half : 1 - 2%:R^-1 = 2%:R^-1 :> K by field; apply: positive_neq0.
transitivity (at_half (diagonal F S)).
  apply/esym/average_by_derivatives => // t rest sizes.
  rewrite /at_half hornerM !horner_exp hornerD hornerN hornerC hornerX other_half -exprD exprVn -natrX.
  by congr ((2 ^ _)%:R^-1); move: #|S| sizes => s; lia.
by apply: average_by_dividends => // j; rewrite /at_half hornerXn addKn exprVn natrX.
Qed.

(* CHII is the average of g_S against s u^(s − 1). *)
Theorem CHII_in_dividends S : S != set0 -> CHII F S = by_dividends (fun s r => s%:R / r%:R) F S.
Proof.
rewrite -card_gt0; case size_S: #|S| => [//|s] _.
transitivity (beta_average s.+1 s 0 (diagonal F S)).
  apply/esym/average_by_derivatives => [|t rest]; first exact: beta_average_is_linear.
  rewrite size_S beta_average_is add0n => <-.
  apply: equal_fractions; rewrite ?fact_gt0 ?muln_gt0 ?bin_gt0 ?leq_addr //.
  by rewrite -!addSn -(binomial_times_factorials (s.+1 + t)) [in (s.+1 + t)`!]addSn factS; lia.
apply: average_by_dividends => [|j]; first exact: beta_average_is_linear.
rewrite size_S beta_average_of_power; apply: equal_fractions; rewrite ?fact_gt0 //.
by rewrite addn0 factS fact0; lia.
Qed.

Lemma single_player p i :
  by_derivatives p F [set i] = \sum_(T : coalition n | i \notin T) p 1%N #|T| * (F (i |: T) - F T).
Proof.
apply: eq_big => [T | T _]; first by rewrite subsetC sub1set inE.
by rewrite cards1 (delta_peel _ _ (set11 i)) setDv !delta_empty.
Qed.

Lemma shapley_value_is_SII i : shapley_value F i = SII F [set i].
Proof.
rewrite /SII single_player; apply: eq_bigr => T _.
by rewrite subnAC subn1 prednK // (leq_ltn_trans _ (ltn_ord i)).
Qed.

Theorem SV_in_dividends i : shapley_value F i = by_dividends (fun _ r => r%:R^-1) F [set i].
Proof.
rewrite shapley_value_is_SII SII_in_dividends; apply: eq_bigr => R /subset_leq_card.
by rewrite cards1 subn1 => /prednK->.
Qed.

Theorem BV_in_dividends i : banzhaf_value F i = by_dividends (fun _ r => (2 ^ (r - 1))%:R^-1) F [set i].
Proof.
transitivity (BII F [set i]); first by rewrite /BII single_player.
by rewrite BII_in_dividends /by_dividends cards1.
Qed.

Theorem index_of_order_1 i : shapley_taylor 1 F [set i] = shapley_value F i.
Proof.
rewrite index_in_dividends ?cards1 // SV_in_dividends.
by apply: eq_bigr => R _; rewrite bin1.
Qed.
End Weights.
