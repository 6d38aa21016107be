(* Each statement of Statements.v, proved from the other files. *)

From mathcomp Require Import all_ssreflect all_algebra.
From SsrMultinomials Require Import mpoly.
From ShapleyTaylor Require Import Statements Subsets Derivatives Integrals Extension.
From ShapleyTaylor Require Import Axioms Uniqueness Weights Bernoulli Identities.
From ShapleyTaylor Require RealIntegral.
Import GRing.Theory.
Local Open Scope ring_scope.

Theorem delta_recursion_holds : delta_recursion.
Proof. by move=> K n F T; split=> [|S i]; [apply: delta_empty | apply: delta_peel]. Qed.

Theorem moebius_inversion_holds : moebius_inversion.
Proof.
move=> K n F a; split=> [F_is R | a_is T]; first exact/esym/dividends_are_unique.
by rewrite sum_of_dividends; apply: eq_bigr => R _.
Qed.

Theorem corners_holds : corners.
Proof. exact: extension_at_corner. Qed.

Theorem coefficients_holds : coefficients.
Proof. exact: extension_in_dividends. Qed.

Theorem chain_rule_holds : chain_rule.
Proof. exact: derivatives_of_diagonal. Qed.

Theorem taylor_formula_holds : taylor_formula.
Proof. by move=> K n F [|k] t // _; apply: taylor. Qed.

(* Put the chain rule into Taylor's formula. The factorials cancel. *)
Theorem taylor_by_coalition_holds : taylor_by_coalition.
Proof.
move=> K n F [|k] t // _; rewrite (taylor _ k); congr (_ + _).
  rewrite (sum_by_size predT); apply: eq_bigr => j _.
  rewrite derivatives_of_diagonal hornerZ mulrA divfK ?factorial_neq0 // horner_sum mulr_sumr.
  by apply: eq_bigr => S /eqP->.
rewrite derivatives_of_diagonal comp_polyZ -scalerAr integral_scale mulrA.
rewrite factS natrM mulrA [_ * k.+1%:R]mulrAC divfK ?factorial_neq0 //.
rewrite [_ \Po _]raddf_sum [_ ^+ k * _]mulr_sumr [integral _]raddf_sum /=.
by rewrite mulr_sumr.
Qed.

Theorem theorem_3_lower_holds : theorem_3_lower.
Proof.
move=> K n F k S S_small.
by rewrite -diagonal_at diagonal_at_0 below_the_order // (leq_ltn_trans _ S_small).
Qed.

Theorem theorem_3_top_holds : theorem_3_top.
Proof. by move=> K n F [|k] S // _ size_S; rewrite index_as_integral // /beta_average mul1r. Qed.

Theorem theorem_3_real_holds : theorem_3_real.
Proof.
move=> n F k S k_gt0 size_S; rewrite theorem_3_top_holds // -integral_scale.
apply: RealIntegral.integral_is_riemann => u.
by rewrite hornerZ hornerM horner_exp diagonal_at hornerD hornerN hornerC hornerX.
Qed.

Theorem closed_form_in_derivatives_holds : closed_form_in_derivatives.
Proof. by move=> K n F [|k] S // _; apply: index_in_derivatives. Qed.

Theorem closed_form_in_dividends_holds : closed_form_in_dividends.
Proof. by move=> K n F [|k] S // _; apply: index_in_dividends. Qed.

Theorem efficiency_of_each_order_holds : efficiency_of_each_order.
Proof. by move=> K n k order k_gt0; apply: one_order_is_efficient. Qed.

Theorem efficiency_on_average_holds : efficiency_on_average.
Proof. exact: obeys_efficiency. Qed.

Theorem the_five_axioms_holds : the_five_axioms.
Proof. exact: obeys_all. Qed.

(* Both indices obey the axioms, so both have the weights that the axioms fix. *)
Theorem uniqueness_holds : uniqueness.
Proof.
move=> K n k I k_gt0 I_obeys F S S_fits.
by rewrite (axioms_fix_the_weights I_obeys) // (axioms_fix_the_weights (obeys_all K n k_gt0)).
Qed.

Theorem order_1_is_shapley_holds : order_1_is_shapley.
Proof. exact: index_of_order_1. Qed.

Theorem weights_of_SV_holds : weights_of_SV.
Proof. exact: SV_in_dividends. Qed.

Theorem weights_of_BV_holds : weights_of_BV.
Proof. exact: BV_in_dividends. Qed.

Theorem weights_of_SII_holds : weights_of_SII.
Proof. exact: SII_in_dividends. Qed.

Theorem weights_of_BII_holds : weights_of_BII.
Proof. exact: BII_in_dividends. Qed.

Theorem weights_of_CHII_holds : weights_of_CHII.
Proof. exact: CHII_in_dividends. Qed.

Theorem efficiency_of_k_SII_holds : efficiency_of_k_SII.
Proof.
move=> K; split; first by eexists; apply: bernoulli_numbers_exist.
by move=> n k B k_gt0 B_is_bernoulli; apply: k_SII_is_efficient.
Qed.

Theorem weights_give_linearity_and_symmetry_holds : weights_give_linearity_and_symmetry.
Proof. by move=> K n k m; split; [apply: weights_are_linear | apply: weights_are_symmetric]. Qed.

Theorem weights_give_null_player_holds : weights_give_null_player.
Proof. by move=> K n F m i S; apply: null_player_gets_nothing. Qed.

Theorem identity_for_dummy_holds : identity_for_dummy.
Proof. exact: dummy_from_identity. Qed.

Theorem identity_for_efficiency_holds : identity_for_efficiency.
Proof. exact: efficiency_from_identity. Qed.

Theorem identities_for_each_half_holds : identities_for_each_half.
Proof. by move=> K n F k m; split; [apply: sum_from_identity | apply: empty_set_from_identity]. Qed.

Theorem identity_for_distribution_holds : identity_for_distribution.
Proof. exact: distribution_from_identity. Qed.

Theorem identity_for_shapley_value_holds : identity_for_shapley_value.
Proof. by move=> K n F m i; apply: shapley_value_from_identity. Qed.

Theorem identity_for_equality_holds : identity_for_equality.
Proof. by move=> K n F m m' S; apply: equality_from_identity. Qed.

Theorem identity_for_recursion_holds : identity_for_recursion.
Proof. by move=> K n F m m' j S; apply: recursion_from_identity. Qed.

Theorem identity_for_derivative_weights_holds : identity_for_derivative_weights.
Proof. exact: derivative_weights_from_identity. Qed.
