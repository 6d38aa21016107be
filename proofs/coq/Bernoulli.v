(* k-SII is efficient. Bernoulli's recurrence cancels every SII but those of single players. *)

From mathcomp Require Import all_ssreflect all_algebra.
From ShapleyTaylor Require Import Statements Subsets Integrals Axioms Weights.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Bernoulli.
Variable K : field0.

(* Solve the recurrence for B_m. Any depth above m gives the same number. *)
Fixpoint solved depth m : K :=
  if depth is less.+1 then ((m == 0%N)%:R - \sum_(j < m) 'C(m.+1, j)%:R * solved less j) / m.+1%:R else 0.

Lemma depth_is_immaterial depth other m : (m < depth)%N -> (m < other)%N -> solved depth m = solved other m.
Proof.
elim: depth other m => // depth IH [|other] // m deep_enough other_too /=.
congr ((_ - _) / _); apply: eq_bigr => j _.
by rewrite (IH other) // (leq_trans (ltn_ord j)).
Qed.

Theorem bernoulli_numbers_exist : are_bernoulli (fun m => solved m.+1 m).
Proof.
case=> [|m]; first by rewrite big_ord0.
rewrite big_ord_recr; under eq_bigr => j _ do rewrite (@depth_is_immaterial _ m) //=.
by rewrite /= binSn mulrC divfK ?positive_neq0 // addrC subrK.
Qed.

Variables (B : nat -> K) (n : nat).
Hypothesis B_is_bernoulli : are_bernoulli B.
Implicit Types R S : coalition n.

(* Σ_{∅ ≠ S ⊆ R} B_(|R| − |S|) is the left side of the recurrence, since C(r, s) = C(r, r − s). *)
Lemma sum_over_subsets R :
  \sum_(S : coalition n | (S \subset R) && (0 < #|S|)%N) B (#|R| - #|S|) = (#|R| == 1%N)%:R.
Proof.
pose term s := if (0 < s)%N then B (#|R| - s) else 0.
transitivity (\sum_(S : coalition n | (S \subset R) && (#|S| < #|R|.+1)%N) term #|S|).
  by rewrite big_mkcondr; apply: eq_bigl => S; apply/esym/andb_idr/subset_leq_card.
rewrite sum_by_size; under eq_bigr => s _.
  rewrite (eq_bigr (fun _ => term s)) => [|S /andP[_ /eqP-> //]].
  by rewrite sum_subsets_of_size; over.
rewrite big_ord_recl {1}/term /= mul0rn add0r -B_is_bernoulli [RHS](reindex_inj rev_ord_inj) /=.
by apply: eq_bigr => s _; rewrite bin_sub // mulr_natl.
Qed.

Theorem k_SII_is_efficient k : (0 < k)%N -> efficiency k (@k_SII K n B k).
Proof.
move=> k_gt0 F; split; first by rewrite /k_SII eqxx.
have [_ <-] := obeys_efficiency (ltn0Sn 0) F.
under eq_bigr => S /andP[S_nonempty _] do rewrite /k_SII -cards_eq0 eqn0Ngt S_nonempty /=.
rewrite (exchange_big_dep (fun R => #|R| <= k)%N) /=; last by move=> S R _ /andP[].
rewrite big_mkcond [RHS]big_mkcond; apply: eq_bigr => R _ /=.
rewrite andbC -eqn_leq; case: ifPn => [R_fits | R_large]; last first.
  by rewrite ifN //; apply: contraNneq R_large => ->.
rewrite -mulr_suml (eq_bigl (fun S => (S \subset R) && (0 < #|S|)%N)); last first.
  move=> S; rewrite R_fits andbT andbC; case S_in_R: (S \subset R) => //=.
  by rewrite (leq_trans (subset_leq_card S_in_R) R_fits) andbT.
rewrite sum_over_subsets; case: cards1P => [[i ->] | _]; last by rewrite mul0r.
by rewrite mul1r index_of_order_1 shapley_value_is_SII.
Qed.
End Bernoulli.
