(* The Shapley-Taylor index obeys the five axioms. Each is read off the definition by orders. *)

From mathcomp Require Import all_ssreflect all_fingroup all_algebra.
From ShapleyTaylor Require Import Statements Subsets Derivatives Integrals Orders.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Axioms.
Variables (K : field0) (n k : nat).
Hypothesis k_gt0 : (0 < k)%N.
Implicit Types (F : game K n) (R S T : coalition n).
Notation I := (@shapley_taylor K n k).

Lemma mean_of_constant (value : seq 'I_n -> K) c :
  {in orders n, forall order, value order = c} -> (\sum_(order <- orders n) value order) / n`!%:R = c.
Proof.
move=> is_constant; rewrite (eq_big_seq (fun _ => c)) //.
rewrite big_const_seq count_predT iter_addr_0 size_orders.
by rewrite -[c *+ _]mulr_natr mulfK ?factorial_neq0.
Qed.

Lemma below_the_order F S : (#|S| < k)%N -> I F S = dividend F S.
Proof. by move=> S_small; apply: mean_of_constant => order _; rewrite /for_one_order S_small. Qed.

(* Efficiency in one sum, with ∅ included. *)
Lemma efficiency_by_total (J : game K n -> coalition n -> K) : (forall F, J F set0 = F set0) ->
  (forall F, \sum_(S : coalition n | (#|S| <= k)%N) J F S = F setT) -> efficiency k J.
Proof.
move=> at_empty total F; split=> //.
by rewrite -total sum_nonempty at_empty addrC addKr.
Qed.

Theorem one_order_is_efficient order : order \in orders n -> efficiency k (@for_one_order K n k order).
Proof.
move=> is_order; apply: efficiency_by_total => F; last exact: one_order_adds_up.
by rewrite /for_one_order cards0 k_gt0 delta_empty.
Qed.

Theorem obeys_efficiency : efficiency k I.
Proof.
apply: efficiency_by_total => F; first by rewrite below_the_order ?cards0 // /dividend delta_empty.
rewrite -mulr_suml exchange_big /=; apply: mean_of_constant => order.
exact: one_order_adds_up.
Qed.

Theorem obeys_linearity : linearity k I.
Proof.
move=> c F G H H_is S _; rewrite /shapley_taylor mulrA -mulrDl mulr_sumr -big_split.
by congr (_ / _); apply: eq_bigr => order _; apply: delta_linear.
Qed.

Theorem obeys_dummy : dummy k I.
Proof.
move=> F i c adds_c S _ i_in_S; apply: mean_of_constant => order _.
apply: delta_of_dummy => //.
by case: ifP => _; [rewrite inE | apply: member_is_no_predecessor].
Qed.

Theorem obeys_symmetry : symmetry k I.
Proof.
move=> relabel F G G_is S _; rewrite /shapley_taylor (perm_big _ (relabelled_orders relabel)) big_map.
congr (_ / _); apply: eq_bigr => order _.
rewrite /for_one_order -(relabelled_delta _ _ G_is) relabelled_card relabelled_predecessors.
by case: ifP; rewrite ?imset0.
Qed.

Theorem obeys_distribution : interaction_distribution k I.
Proof.
by move=> R S /proper_neq/negbTE S_neq_R S_small; rewrite below_the_order // dividend_of_unanimity S_neq_R.
Qed.

Theorem obeys_all : five_axioms k I.
Proof.
split; [exact: obeys_linearity | exact: obeys_dummy | exact: obeys_symmetry | exact: obeys_efficiency |].
exact: obeys_distribution.
Qed.
End Axioms.
