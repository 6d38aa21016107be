(* Sums over the subsets of a finite set. *)

From mathcomp Require Import all_ssreflect all_algebra.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Subsets.
Variable I : finType.
Implicit Types (A S T U W : {set I}).

(* Induction on a set, by adding one new member at a time. *)
Lemma set_induction (P : {set I} -> Prop) :
  P set0 -> (forall i S, i \notin S -> P S -> P (i |: S)) -> forall S, P S.
Proof.
move=> base step S; have [m] := ubnP #|S|; elim: m S => // m IH S size_S.
have [-> // | [i i_in_S]] := set_0Vmem S.
rewrite -(setD1K i_in_S); apply: step; first by rewrite setD11.
by apply: IH; move: size_S; rewrite (cardsD1 i) i_in_S.
Qed.

Lemma notin_subset i W S : i \notin S -> W \subset S -> i \notin W.
Proof. by move=> i_new /subsetP W_in_S; apply: contra i_new; apply: W_in_S. Qed.

Lemma sum_subsets0 (V : zmodType) (G : {set I} -> V) : \sum_(W : {set I} | W \subset set0) G W = G set0.
Proof. by apply: big_pred1 => W; rewrite subset0. Qed.

(* The subsets of S ∪ {i} come in pairs, without and with i. *)
Lemma sum_subsets_pairs (V : zmodType) (G : {set I} -> V) i S : i \notin S ->
  \sum_(W : {set I} | W \subset i |: S) G W = \sum_(W : {set I} | W \subset S) (G W + G (i |: W)).
Proof.
move=> i_new; rewrite big_split (bigID (fun W => i \in W)) /= addrC.
congr (_ + _); first by apply: eq_bigl => W; rewrite -subsetD1 setU1K.
rewrite (reindex_onto (fun W => i |: W) (fun W => W :\ i)) /=; last first.
  by move=> W /andP[_ /setD1K].
apply: eq_bigl => W; rewrite setU11 andbT subUset sub1set setU11 /=.
rewrite -[in RHS](setU1K i_new) subsetD1; congr (_ && _).
by apply/eqP/idP => [<- | /setU1K //]; rewrite setD11.
Qed.

(* U has C(|U|, j) subsets of size j. *)
Lemma sum_subsets_of_size (V : zmodType) U j (c : V) :
  \sum_(S : {set I} | (S \subset U) && (#|S| == j)) c = c *+ 'C(#|U|, j).
Proof. by rewrite -cards_draws -sumr_const; apply: eq_bigl => S; rewrite inE. Qed.

Lemma sum_by_size (V : zmodType) (P : pred {set I}) m (G : {set I} -> V) :
  \sum_(S | P S && (#|S| < m)%N) G S = \sum_(j < m) \sum_(S | P S && (#|S| == j)) G S.
Proof.
elim: m => [|m IH]; first by rewrite big_ord0 big_pred0 // => S; rewrite andbF.
rewrite big_ord_recr -IH (bigID (fun S => #|S| == m)) /= addrC.
by congr (_ + _); apply: eq_bigl => S; rewrite ltnS -andbA; case: ltngtP.
Qed.

Lemma sum_nonempty (V : zmodType) k (G : {set I} -> V) :
  \sum_(S : {set I} | (#|S| <= k)%N) G S = G set0 + \sum_(S : {set I} | (0 < #|S| <= k)%N) G S.
Proof.
rewrite (bigD1 set0) ?cards0 //=; congr (_ + _).
by apply: eq_bigl => S; rewrite card_gt0 andbC.
Qed.

Variable Ring : comRingType.

(* Multiplying out a product of sums chooses the set T of the factors that give their first term. *)
Lemma product_of_sums (a b : I -> Ring) U :
  \prod_(i in U) (a i + b i) = \sum_(T : {set I} | T \subset U) \prod_(i in T) a i * \prod_(i in U :\: T) b i.
Proof.
elim/set_induction: U => [|i U i_new IH].
  by rewrite sum_subsets0 setD0 !big_set0 mulr1.
rewrite big_setU1 //= IH sum_subsets_pairs // mulr_sumr; apply: eq_bigr => T T_in_U.
have i_notin_T := notin_subset i_new T_in_U.
have -> : (i |: U) :\: T = i |: (U :\: T).
  by apply/setP => j; rewrite !inE; case: eqP => // ->; rewrite i_notin_T.
have -> : (i |: U) :\: (i |: T) = U :\: T by rewrite -setDDl setU1K.
rewrite !big_setU1 ?inE ?(negbTE i_new) ?andbF //=.
by rewrite mulrDl addrC mulrCA !mulrA.
Qed.

(* If each i of U is in T with the chance x_i, then T holds A with the chance Π_{i ∈ A} x_i. *)
Lemma chance_of_superset (x : I -> Ring) A U : A \subset U ->
  \sum_(T : {set I} | (T \subset U) && (A \subset T)) \prod_(i in T) x i * \prod_(i in U :\: T) (1 - x i)
    = \prod_(i in A) x i.
Proof.
move=> A_in_U; pose absent i := if i \in A then 0 else 1 - x i.
have -> : \prod_(i in A) x i = \prod_(i in U) (x i + absent i).
  rewrite [RHS](big_setID A) /= (setIidPr A_in_U) [X in _ * X]big1 ?mulr1 /absent.
    by apply: eq_bigr => i ->; rewrite addr0.
  by move=> i /setDP[_ /negbTE->]; rewrite addrC subrK.
rewrite product_of_sums big_mkcondr; apply: eq_bigr => T _ /=.
case: ifPn => [A_in_T | /subsetPn[i i_in_A i_notin_T]].
  congr (_ * _); apply: eq_bigr => i /setDP[_ i_notin_T].
  by rewrite /absent ifN // (notin_subset i_notin_T).
have i_is_absent : i \in U :\: T by rewrite inE i_notin_T (subsetP A_in_U).
by rewrite (bigD1 i i_is_absent) /= {1}/absent i_in_A mul0r mulr0.
Qed.
End Subsets.
