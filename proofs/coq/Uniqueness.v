(* The five axioms fix an index on the unanimity games, and so on every game. *)

From mathcomp Require Import all_ssreflect all_fingroup all_algebra.
From ShapleyTaylor Require Import Statements Subsets Derivatives Integrals Orders.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

(* The weight of a dividend of r players in the value of s of them. *)
Definition dividend_weight (K : field0) k s r : K := if (s < k)%N then (r == s)%:R else 'C(r, k)%:R^-1.

Section Uniqueness.
Variables (K : field0) (n k : nat) (I : game K n -> coalition n -> K).
Hypothesis axioms : five_axioms k I.
Implicit Types (F : game K n) (R S T : coalition n).
Notation u := (unanimity K).

(* Linearity: a game is the sum of its dividends times the unanimity games. *)
Lemma from_unanimity_games F S : (#|S| <= k)%N -> I F S = \sum_R dividend F R * I (u R) S.
Proof.
have [linear _ _ _ _] := axioms; move=> S_fits.
have : forall T, F T = \sum_R dividend F R * u R T.
  move=> T; rewrite sum_of_dividends big_mkcond; apply: eq_bigr => R _.
  by rewrite /unanimity; case: ifP; rewrite ?mulr1 ?mulr0.
move: (dividend F) (index_enum _) => a carriers; elim: carriers F => [|R carriers IH] F F_is.
  rewrite big_nil (linear (-1) F F F) ?mulN1r ?addNr // => T.
  by rewrite F_is big_nil mulr0 addr0.
rewrite big_cons -(IH (fun T => \sum_(R <- carriers) a R * u R T)) //.
by apply: linear => // T; rewrite F_is big_cons.
Qed.

(* Dummy: a player outside R always adds 0. *)
Lemma zero_outside R S : (#|S| <= k)%N -> ~~ (S \subset R) -> I (u R) S = 0.
Proof.
have [_ obeys_dummy _ _ _] := axioms; move=> S_fits /subsetPn[i i_in_S i_notin_R].
rewrite (obeys_dummy _ i 0) ?if_same // => T _; rewrite addr0 /unanimity -subDset.
by rewrite (setDidPl _) // disjoint_sym disjoints1.
Qed.

(* With interaction distribution, only R itself is left below the order. *)
Lemma zero_below R S : (#|S| < k)%N -> S != R -> I (u R) S = 0.
Proof.
have [_ _ _ _ distribution] := axioms; move=> S_small S_neq_R.
have [S_in_R | S_outside] := boolP (S \subset R); last by rewrite zero_outside // ltnW.
by rewrite distribution // properEneq S_neq_R.
Qed.

(* Symmetry: swap a member of S − T for one of T − S, until S is T. No such swap changes R. *)
Lemma equal_inside R S T : S \subset R -> T \subset R -> #|S| = k -> #|T| = k -> I (u R) S = I (u R) T.
Proof.
have [_ _ symmetric _ _] := axioms; move=> + T_in_R + size_T.
have [m] := ubnP #|S :\: T|; elim: m S => // m IH S few_differ S_in_R size_S.
have [-> // | S_neq_T] := eqVneq S T.
have /subsetPn[i i_in_S i_notin_T] : ~~ (S \subset T).
  by move: S_neq_T; rewrite eqEcard size_S size_T leqnn andbT.
have /subsetPn[j j_in_T j_notin_S] : ~~ (T \subset S).
  by move: S_neq_T; rewrite eq_sym eqEcard size_S size_T leqnn andbT.
pose swap := tperm i j.
have in_swapped (U : coalition n) x : (x \in swap @: U) = (swap x \in U).
  by rewrite -{1}(tpermK i j x) mem_imset //; apply: perm_inj.
have R_is_kept : swap @: R = R.
  apply/setP => x; rewrite in_swapped.
  by case: tpermP => // ->; rewrite (subsetP S_in_R i) // (subsetP T_in_R j).
rewrite -(symmetric swap (u R) (u R)) ?size_S //; last first.
  by move=> U; rewrite /unanimity -{1}R_is_kept relabelled_subset.
apply: IH; rewrite ?relabelled_card //; last by rewrite -R_is_kept relabelled_subset.
rewrite ltnS in few_differ; apply: leq_trans few_differ; apply/proper_card/properP; split.
  apply/subsetP => x; rewrite !inE in_swapped.
  by case: tpermP => // ->; rewrite ?j_in_T ?(negbTE j_notin_S) ?andbF.
by exists i; rewrite !inE ?in_swapped ?tpermL ?i_in_S ?i_notin_T.
Qed.

(* Efficiency: the values add up to 1. *)
Lemma total_is_1 R : \sum_(S : coalition n | (#|S| <= k)%N) I (u R) S = 1.
Proof.
have [_ _ _ /(_ (u R))[at_empty others] _] := axioms.
by rewrite sum_nonempty at_empty others addrC subrK /unanimity subsetT.
Qed.

(* So a small R keeps the 1 for itself, and a large one shares it among its C(|R|, k) subsets of size k. *)
Lemma on_unanimity_game R S : (#|S| <= k)%N -> S \subset R -> I (u R) S = dividend_weight K k #|S| #|R|.
Proof.
move=> S_fits S_in_R; rewrite /dividend_weight; case: ltnP => [S_small | S_large].
  have -> : (#|R| == #|S|) = (S == R) by rewrite eq_sym (subset_leqif_cards S_in_R).
  have [<- | S_neq_R] := eqVneq S R; last exact: zero_below.
  rewrite -[RHS](total_is_1 S) (bigD1 S) //= big1 ?addr0 // => T /andP[T_fits T_neq_S].
  have [/subset_leq_card T_smaller | T_outside] := boolP (T \subset S); last exact: zero_outside.
  by rewrite zero_below // (leq_ltn_trans T_smaller).
have size_S : #|S| = k by apply/eqP; rewrite eqn_leq S_fits.
have R_large : (k <= #|R|)%N by rewrite -size_S subset_leq_card.
apply/esym/mulr1_eq; rewrite mulr_natl -sum_subsets_of_size -(total_is_1 R).
rewrite big_mkcond [RHS]big_mkcond; apply: eq_bigr => T _ /=.
case: (ltngtP #|T| k) => [T_small | _ | size_T]; rewrite ?andbF ?andbT //.
  by rewrite zero_below //; apply: contraTneq T_small => ->; rewrite -leqNgt.
by case: ifPn => [T_in_R | T_outside]; [apply: equal_inside | rewrite zero_outside ?size_T].
Qed.

Theorem axioms_fix_the_weights F S : (#|S| <= k)%N -> I F S = by_dividends (dividend_weight K k) F S.
Proof.
move=> S_fits; rewrite from_unanimity_games // /by_dividends [RHS]big_mkcond; apply: eq_bigr => R _ /=.
case: ifPn => [S_in_R | S_outside]; last by rewrite zero_outside // mulr0.
by rewrite on_unanimity_game // mulrC.
Qed.
End Uniqueness.
