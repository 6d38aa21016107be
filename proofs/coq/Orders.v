(* Orders of arrival: each single order is efficient, and relabelling the players permutes the orders. *)

From mathcomp Require Import all_ssreflect all_fingroup all_algebra.
From ShapleyTaylor Require Import Statements Subsets Derivatives.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Orders.
Variables (K : field0) (n : nat).
Implicit Types (F : game K n) (R S T : coalition n) (order : seq 'I_n).

Lemma size_orders : size (orders n) = n`!.
Proof. by rewrite size_permutations ?enum_uniq // size_enum_ord. Qed.

Lemma member_is_no_predecessor S order i : i \in S -> i \notin predecessors S order.
Proof. by move=> i_in_S; rewrite inE; apply/forall_inP => /(_ i i_in_S); rewrite ltnn. Qed.

Lemma first_arrival S i order :
  predecessors S (i :: order) = if i \in S then set0 else i |: predecessors S order.
Proof.
apply/setP => j; case: ifP => i_in_S; rewrite !inE.
  by apply/forall_inP => /(_ i i_in_S); rewrite /= eqxx.
have other_than_i m : m \in S -> (i == m) = false by apply: contraTF => /eqP<-; rewrite i_in_S.
rewrite /= [j == i]eq_sym; case: (i == j) => /=.
  by apply/forall_inP => m /other_than_i->.
by apply: eq_forallb_in => m /other_than_i->.
Qed.

Section OneOrder.
Variables (F : game K n) (k : nat).
Hypothesis k_gt0 : (0 < k)%N.

(* What S gets if the players of T have come already, and the others come in this order. *)
Let share order T S :=
  if (#|S| < k)%N then delta S F T else if #|S| == k then delta S F (predecessors S order :|: T) else 0.

(* When i comes first, S and S ∪ {i} together get what S would get had i come already. *)
Lemma share_of_pair i order T S : i \notin S ->
  share (i :: order) T S + share (i :: order) T (i |: S) = share order (i |: T) S.
Proof.
move=> i_new; rewrite /share !first_arrival setU11 (negbTE i_new) set0U cardsU1 i_new add1n.
case: (ltngtP #|S| k) => [below | above | ->].
- move: below; rewrite leq_eqVlt => /orP[] ->;
    by rewrite ?if_same delta_add // addrC subrK.
- by rewrite ltnNge (leqW (ltnW above)) gtn_eqF ?addr0 // leqW.
by rewrite ltnNge leqnSn gtn_eqF // addr0 setUCA setUA.
Qed.

Lemma shares_add_up order T : uniq order ->
  \sum_(S : coalition n | S \subset [set i in order]) share order T S = F ([set i in order] :|: T).
Proof.
elim: order T => [T _ | i order IH T /andP[i_new order_uniq]].
  have -> : [set i in [::]] = set0 :> coalition n by apply/setP => j; rewrite !inE.
  by rewrite sum_subsets0 /share cards0 k_gt0 delta_empty set0U.
have i_notin_rest : i \notin [set j in order] by rewrite inE.
rewrite set_cons sum_subsets_pairs // -setUA setUCA -IH //.
by apply: eq_bigr => S /(notin_subset i_notin_rest); apply: share_of_pair.
Qed.

Theorem one_order_adds_up order : order \in orders n ->
  \sum_(S : coalition n | (#|S| <= k)%N) for_one_order k order F S = F setT.
Proof.
rewrite mem_permutations => is_order.
have everyone : [set i in order] = setT by apply/setP => i; rewrite !inE (perm_mem is_order) mem_enum.
rewrite -[setT]setU0 -everyone -shares_add_up ?(perm_uniq is_order) ?enum_uniq //.
rewrite big_mkcond everyone; apply: eq_big => [S | S _]; first by rewrite subsetT.
by rewrite /share /for_one_order setU0; case: ltngtP.
Qed.
End OneOrder.

Section Relabelling.
Variable relabel : {perm 'I_n}.
Let relabel_inj := @perm_inj _ relabel.

Lemma relabelled_card S : #|relabel @: S| = #|S|.
Proof. exact: card_imset. Qed.

Lemma relabelled_subset S R : (relabel @: S \subset relabel @: R) = (S \subset R).
Proof.
apply/idP/idP => [/subsetP included | /imsetS //]; apply/subsetP => i.
by have := included (relabel i); rewrite !mem_imset.
Qed.

Lemma relabelled_orders : perm_eq (orders n) [seq map relabel order | order <- orders n].
Proof.
have images_uniq : uniq [seq map relabel order | order <- orders n].
  by rewrite (map_inj_uniq (inj_map relabel_inj)) permutations_uniq.
rewrite perm_sym; apply: uniq_perm; rewrite ?permutations_uniq //.
apply: (uniq_min_size images_uniq _ _).2; last by rewrite size_map.
move=> _ /mapP[order + ->]; rewrite !mem_permutations => /(perm_map relabel)/perm_trans; apply.
apply: uniq_perm; rewrite ?(map_inj_uniq relabel_inj) ?enum_uniq // => i.
by rewrite -{1}(permKV relabel i) mem_map // !mem_enum.
Qed.

Lemma relabelled_predecessors S order :
  predecessors (relabel @: S) (map relabel order) = relabel @: predecessors S order.
Proof.
apply/setP => i; rewrite -(permKV relabel i) mem_imset // !inE index_map //.
apply/forall_inP/forall_inP => [before_all j j_in_S | before_all _ /imsetP[j j_in_S ->]].
  by rewrite -[index j _](index_map relabel_inj) before_all ?mem_imset.
by rewrite index_map // before_all.
Qed.

Lemma relabelled_delta F (G : game K n) S T : (forall U : coalition n, G (relabel @: U) = F U) ->
  delta (relabel @: S) G (relabel @: T) = delta S F T.
Proof.
move=> G_is; rewrite /delta (reindex_inj (imset_inj relabel_inj)) /=.
by apply: eq_big => [W | W _]; rewrite ?relabelled_subset // -imsetU G_is !relabelled_card.
Qed.
End Relabelling.
End Orders.
