(* The integral of a polynomial over [0, 1]: the fundamental theorem, the Beta integral and Taylor's formula. *)

From mathcomp Require Import all_ssreflect all_algebra zify ring.
From ShapleyTaylor Require Import Statements.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Integrals.
Variable K : field0.
Implicit Types p q : {poly K}.

Lemma positive_neq0 m : (0 < m)%N -> m%:R != 0 :> K.
Proof. by rewrite ((charf0P _).1 (characteristic_0 K)) lt0n. Qed.

Lemma factorial_neq0 m : m`!%:R != 0 :> K.
Proof. exact/positive_neq0/fact_gt0. Qed.

(* Equal fractions of whole numbers, by cross-multiplying. *)
Lemma equal_fractions a b c d : (0 < b)%N -> (0 < d)%N -> (a * d = c * b)%N -> a%:R / b%:R = c%:R / d%:R :> K.
Proof.
move=> b_gt0 d_gt0 crossed; apply/eqP.
by rewrite eqr_div ?positive_neq0 // -!natrM crossed.
Qed.

Lemma integral_padded m p : (size p <= m)%N -> integral p = \sum_(j < m) p`_j / j.+1%:R.
Proof.
move=> p_is_short; rewrite /integral (big_ord_widen m (fun j => p`_j / j.+1%:R)) //.
rewrite big_mkcond; apply: eq_bigr => j _ /=.
by case: ltnP => // /(nth_default 0)->; rewrite mul0r.
Qed.

Lemma integral_is_linear : scalar (@integral K).
Proof.
move=> c p q; set r := c *: p + q.
rewrite !(@integral_padded (size p + size q + size r)) ?leq_addl -?addnA ?leq_addr //; last first.
  by rewrite addnCA leq_addr.
rewrite mulr_sumr -big_split; apply: eq_bigr => j _ /=.
by rewrite coefD coefZ mulrDl mulrA.
Qed.
Canonical integral_additive := Additive integral_is_linear.
Canonical integral_linear := Linear integral_is_linear.

Lemma integral_scale c p : integral (c *: p) = c * integral p.
Proof. exact: linearZ. Qed.

Theorem fundamental_theorem p : integral p^`() = p.[1] - p.[0].
Proof.
rewrite (@integral_padded (size p)); last exact: leq_trans (size_poly _ _) (leq_pred _).
rewrite horner_coef0 (horner_coef_wide 1 (leqnSn _)) big_ord_recl.
rewrite expr0 mulr1 addrC addKr; apply: eq_bigr => j _.
by rewrite coef_deriv expr1n mulr1 -[_ *+ j.+1]mulr_natr mulfK ?positive_neq0.
Qed.

(* Integration by parts against the kernel (1 − u)^b. *)
Lemma by_parts b p : b.+1%:R * integral ((1 - 'X) ^+ b * p) = p.[0] + integral ((1 - 'X) ^+ b.+1 * p^`()).
Proof.
have := fundamental_theorem ((1 - 'X) ^+ b.+1 * p).
have -> : ((1 - 'X) ^+ b.+1 * p)^`() = - b.+1%:R *: ((1 - 'X) ^+ b * p) + (1 - 'X) ^+ b.+1 * p^`().
  rewrite derivM deriv_exp derivB derivX -{1}polyC1 derivC sub0r mulN1r.
  by rewrite scaleNr scaler_nat mulrnAl mulNr mulNrn.
rewrite integral_is_linear !hornerM !horner_exp !hornerD !hornerN !hornerC !hornerX.
rewrite subrr subr0 expr0n expr1n mul0r mul1r sub0r mulNr.
by move=> /(canRL (addNKr _))->; rewrite addrCA subrr addr0.
Qed.

Lemma integral_of_power a : integral ('X^a : {poly K}) = a.+1%:R^-1.
Proof.
apply: (mulfI (positive_neq0 (ltn0Sn a))); rewrite divff ?positive_neq0 //.
rewrite -integral_scale scaler_nat -(derivXn _ a.+1) fundamental_theorem.
by rewrite !hornerXn expr1n expr0n subr0.
Qed.

(* Each integration by parts moves one power from 1 − u to u. *)
Theorem beta_integral a b : integral ('X^a * (1 - 'X) ^+ b) = (a`! * b`!)%:R / (a + b).+1`!%:R :> K.
Proof.
elim: b a => [|b IH] a.
  rewrite mulr1 integral_of_power -[LHS]div1r (@equal_fractions 1 _ (a`! * 0`!) (a + 0).+1`!) ?fact_gt0 //.
  by rewrite addn0 factS fact0; lia.
have := by_parts b 'X^(a.+1); rewrite hornerXn expr0n add0r derivXn mulrnAr raddfMn /=.
rewrite ![_ * 'X^_]mulrC IH -[integral _ *+ _]mulr_natr.
move=> /(canLR (mulfK (positive_neq0 (ltn0Sn a)))) <-.
rewrite mulrA -natrM -mulrA -invfM -natrM; apply: equal_fractions; rewrite ?muln_gt0 ?fact_gt0 //.
by rewrite addSn addnS (factS a) (factS b); lia.
Qed.

(* Each integration by parts splits one term off the remainder. *)
Theorem taylor p k t : p.[t] = \sum_(j < k.+1) t ^+ j / j`!%:R * p^`(j).[0]
  + t ^+ k.+1 / k`!%:R * integral ((1 - 'X) ^+ k * (p^`(k.+1) \Po (t *: 'X))).
Proof.
have stretched q : (q \Po (t *: 'X))^`() = t *: (q^`() \Po (t *: 'X)).
  by rewrite deriv_comp derivZ derivX -scalerAr mulr1.
have at_point q u : (q \Po (t *: 'X)).[u] = q.[t * u] by rewrite horner_comp hornerZ hornerX.
elim: k => [|k ->].
  rewrite big_ord1 /= !expr0 fact0 !divr1 !mul1r -integral_scale -stretched.
  by rewrite fundamental_theorem !at_point mulr1 mulr0 addrC subrK.
rewrite [in RHS]big_ord_recr -[RHS]addrA; congr (_ + _).
rewrite -[integral _](mulKf (positive_neq0 (ltn0Sn k))) by_parts.
rewrite at_point mulr0 stretched -scalerAr integral_scale -derivnS.
rewrite [nat_of_ord _]/= factS natrM invfM (exprS t k.+1).
by move: (_.[0]) (integral _) (t ^+ _) (k`!%:R^-1) (k.+1%:R^-1) => *; ring.
Qed.
End Integrals.
