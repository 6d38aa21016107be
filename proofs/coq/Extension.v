(* The multilinear extension f, and g_S in the dividends and in the derivatives. *)

From mathcomp Require Import all_ssreflect all_algebra zify.
From SsrMultinomials Require Import mpoly.
From ShapleyTaylor Require Import Statements Subsets Derivatives.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Extension.
Variables (K : field0) (n : nat).
Implicit Types (F : game K n) (R S T U : coalition n).

Definition monomial R : {mpoly K[n]} := \prod_(i in R) 'X_i.

(* Write F(T) as a sum of dividends. That of R then comes with the chance that T holds R. *)
Theorem extension_in_dividends F : extension F = \sum_R dividend F R *: monomial R.
Proof.
rewrite /extension; under eq_bigr do rewrite sum_of_dividends scaler_suml.
rewrite (exchange_big_dep predT) //=; apply: eq_bigr => R _.
rewrite -scaler_sumr /monomial -(chance_of_superset _ (subsetT R)).
by congr (_ *: _); apply: eq_big => T; rewrite ?subsetT ?setTD.
Qed.

Theorem extension_at_corner F T : (extension F).@[fun i => (i \in T)%:R] = F T.
Proof.
rewrite extension_in_dividends raddf_sum sum_of_dividends [RHS]big_mkcond.
apply: eq_bigr => R _ /=; rewrite mevalZ rmorph_prod /=.
case: ifPn => [/subsetP R_in_T | /subsetPn[i i_in_R /negbTE i_notin_T]].
  by rewrite big1 ?mulr1 // => i /R_in_T; rewrite mevalXU => ->.
by rewrite (bigD1 i) //= mevalXU i_notin_T mul0r mulr0.
Qed.

Lemma derivative_of_variable (i j : 'I_n) : mderiv i ('X_j : {mpoly K[n]}) = (j == i)%:R.
Proof.
rewrite mderivX mnm1E; case: eqP => [-> | _]; last by rewrite scale0r.
by rewrite scale1r -[X in (X - _)%MM]add0m addmK mpolyX0.
Qed.

Lemma derivative_of_monomial i R : mderiv i (monomial R) = if i \in R then monomial (R :\ i) else 0.
Proof.
have without_i U : i \notin U -> mderiv i (monomial U) = 0.
  elim/set_induction: U => [_ | j U j_new IH].
    by rewrite /monomial big_set0 -mpolyC1 mderivC.
  rewrite in_setU1 negb_or eq_sym => /andP[/negbTE j_neq_i /IH rest_is_0].
  by rewrite /monomial big_setU1 //= mderivM rest_is_0 derivative_of_variable j_neq_i mul0r mulr0 addr0.
case: ifPn => [i_in_R | /without_i //].
rewrite {1}/monomial (big_setD1 i) //= mderivM without_i ?setD11 //.
by rewrite derivative_of_variable eqxx mul1r mulr0 addr0.
Qed.

Lemma partial_of_monomial S R : partial S (monomial R) = if S \subset R then monomial (R :\: S) else 0.
Proof.
rewrite /partial -[in RHS](set_enum S); elim: (enum S) (enum_uniq (mem S)) => [_ | i s IH] /=.
  have -> : [set x in [::]] = set0 :> coalition n by apply/setP => j; rewrite !inE.
  by rewrite sub0set setD0.
move=> /andP[i_new /IH->]; rewrite set_cons subUset sub1set.
case: ifP => _; last by rewrite andbF raddf0.
by rewrite derivative_of_monomial !inE i_new andbT setDDl setUC.
Qed.

Lemma partial_of_sum S (c : coalition n -> K) (f : coalition n -> {mpoly K[n]}) :
  partial S (\sum_R c R *: f R) = \sum_R c R *: partial S (f R).
Proof.
rewrite /partial; elim: (enum S) => //= i s ->.
by rewrite linear_sum; apply: eq_bigr => R _; rewrite linearZ.
Qed.

(* g_S(u) = Σ_{R ⊇ S} δ_R F(∅) u^(|R| − |S|). *)
Theorem diagonal_in_dividends F S :
  diagonal F S = \sum_(R : coalition n | S \subset R) dividend F R *: 'X^(#|R| - #|S|).
Proof.
rewrite /diagonal extension_in_dividends partial_of_sum raddf_sum [RHS]big_mkcond.
apply: eq_bigr => R _ /=; rewrite partial_of_monomial.
case: ifP => [S_in_R | _]; last by rewrite scaler0 raddf0.
rewrite mmapZ /= mul_polyC rmorph_prod /=; under eq_bigr do rewrite mmapX mmap1U.
by rewrite prodr_const cardsDS.
Qed.

Lemma card_outside S T : T \subset ~: S -> (#|S| + #|T| + #|~: S :\: T| = n)%N.
Proof.
by move=> T_outside; rewrite cardsDS // -addnA subnKC ?subset_leq_card // cardsC card_ord.
Qed.

(* g_S(u) = Σ_{T ⊆ N − S} δ_S F(T) u^|T| (1 − u)^(n − |S| − |T|). Write each derivative in the dividends. *)
Theorem diagonal_in_derivatives F S : diagonal F S =
  \sum_(T : coalition n | T \subset ~: S) delta S F T *: ('X^#|T| * (1 - 'X) ^+ (n - #|S| - #|T|)).
Proof.
have holds_dividend R T : T \subset ~: S -> (R :\: T == S) = (S \subset R) && (R :\: S \subset T).
  move=> T_outside; rewrite eqEsubset andbC !subDset setUC subsetD disjoints_subset.
  by rewrite subsetC T_outside andbT.
under [RHS]eq_bigr => T T_outside do rewrite delta_in_dividends // scaler_suml.
rewrite (exchange_big_dep (fun R => S \subset R)) /=; last first.
  by move=> T R /holds_dividend-> /andP[].
rewrite diagonal_in_dividends; apply: eq_bigr => R S_in_R.
rewrite -scaler_sumr -cardsDS // -prodr_const -(chance_of_superset _ (subsetDr R S)).
congr (_ *: _); apply: eq_big => T.
  by case T_outside: (T \subset _); rewrite // holds_dividend // S_in_R.
move=> /andP[/card_outside sizes _]; rewrite !prodr_const; congr (_ * _ ^+ _).
by move: #|S| #|T| #|_| sizes => s t rest; lia.
Qed.

Lemma diagonal_at F S u : (diagonal F S).[u] = (partial S (extension F)).@[fun _ => u].
Proof.
rewrite mevalE horner_sum; apply: eq_bigr => powers _.
by rewrite hornerCM horner_prod; congr (_ * _); apply: eq_bigr => i _; rewrite hornerXn.
Qed.

Lemma diagonal_at_0 F S : (diagonal F S).[0] = dividend F S.
Proof.
rewrite diagonal_in_dividends horner_sum (bigD1 S) //= subnn hornerZ hornerXn mulr1.
rewrite big1 ?addr0 // => R /andP[S_in_R R_neq_S]; rewrite hornerZ hornerXn expr0n.
by rewrite subn_eq0 leqNgt proper_card ?mulr0 // properEneq eq_sym R_neq_S.
Qed.

(* On both sides the dividend of R comes with j! C(|R|, j) u^(|R| − j). *)
Theorem derivatives_of_diagonal F j :
  (diagonal F set0)^`(j) = j`!%:R *: \sum_(S : coalition n | #|S| == j) diagonal F S.
Proof.
under eq_bigr => S /eqP size_S do rewrite diagonal_in_dividends size_S.
rewrite diagonal_in_dividends raddf_sum (exchange_big_dep predT) //= scaler_sumr.
apply: eq_big => [R | R _]; first exact: sub0set.
under eq_bigl do rewrite andbC.
rewrite sum_subsets_of_size cards0 subn0 derivnZ derivnXn -scalerMnr.
by rewrite scaler_nat -mulrnA bin_ffact.
Qed.
End Extension.
