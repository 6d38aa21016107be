(* A way for the kernel to confirm a table of values.

   The definitions do not compute in reasonable time: their sets and numbers are made for proofs. So this file computes on
   lists of bits and binary fractions, and proves that the result is that of the definitions.
   A reader has to review the first part only, up to `confirmed`. *)

From Coq Require Import ZArith QArith.
From mathcomp Require Import all_ssreflect all_algebra ssrZ zify ring.
From ShapleyTaylor Require Import Statements Derivatives Integrals Axioms Uniqueness Weights.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

(** * What is confirmed *)

(* A fraction as a value of the field. *)
Definition of_integer (K : field0) (z : Z) : K := (int_of_Z z)%:~R.
Definition of_fraction (K : field0) (q : Q) : K := of_integer K (Qnum q) / of_integer K (Zpos (Qden q)).

(* A coalition is written as n bits, and a game as its values in binary order. *)
Definition bits n (T : coalition n) : seq bool := [seq i \in T | i <- enum 'I_n].
Definition position (b : seq bool) : nat := foldr (fun (bit : bool) rest => bit + rest.*2)%nat 0%nat b.
Definition look_up (table : seq Q) (b : seq bool) : Q := nth (inject_Z Z0) table (position b).
Definition game_of (K : field0) n (table : seq Q) : game K n := fun T => of_fraction K (look_up table (bits T)).

Inductive name := Name_STII | Name_SV | Name_BV | Name_SII | Name_BII | Name_CHII.

(* Each index by its definition in Statements.v, and the least size of a coalition for which it has one. *)
Definition index_named (K : field0) n index k (F : game K n) (S : coalition n) : K :=
  match index with
  | Name_STII => shapley_taylor k F S
  | Name_SV => \sum_(i in S) shapley_value F i
  | Name_BV => \sum_(i in S) banzhaf_value F i
  | Name_SII => SII F S
  | Name_BII => BII F S
  | Name_CHII => CHII F S
  end.
Definition is_defined index k s : bool :=
  match index with
  | Name_SV | Name_BV => s == 1%nat
  | Name_CHII => (0 < s <= k)%nat
  | _ => (s <= k)%nat
  end.

(* On the game `table`, the index of order k has these values, which stand in binary order too. *)
Definition confirmed index n k (table values : seq Q) := forall (K : field0) (S : coalition n),
  is_defined index k #|S| -> index_named index k (game_of K table) S = of_fraction K (look_up values (bits S)).

(** * The computation *)

Fixpoint all_bits n : seq (seq bool) :=
  if n is m.+1 then [seq bit :: rest | bit <- [:: false; true], rest <- all_bits m] else [:: [::]].
Definition within (a b : seq bool) := all (fun pair : bool * bool => pair.1 ==> pair.2) (zip a b).
Definition sum_where n (P : pred (seq bool)) (term : seq bool -> Q) : Q :=
  foldr (fun b total => if P b then Qred (Qplus (term b) total) else total) (inject_Z Z0) (all_bits n).
Definition ratio (a b : nat) : Q := Qmult (inject_Z (Z.of_nat a)) (Qinv (inject_Z (Z.of_nat b))).

Definition computed_dividend n table r : Q :=
  sum_where n (within^~ r) (fun w => if odd (count id r - count id w) then Qopp (look_up table w) else look_up table w).

(* The weight of a dividend, as its numerator and its denominator. *)
Definition weight index k s r : nat * nat :=
  match index with
  | Name_STII => if s < k then (nat_of_bool (r == s), 1) else (1, 'C(r, k))
  | Name_SV => (1, r)
  | Name_BV => (1, 2 ^ (r - 1))
  | Name_SII => (1, (r - s).+1)
  | Name_BII => (1, 2 ^ (r - s))
  | Name_CHII => (s, r)
  end%nat.

Definition computed_value index n k table s : Q :=
  sum_where n (within s) (fun r =>
    let w := weight index k (count id s) (count id r) in Qmult (ratio w.1 w.2) (computed_dividend n table r)).

Definition check index n k table values : bool :=
  (0 < k)%nat && all (fun s =>
    if is_defined index k (count id s) then Qeq_bool (computed_value index n k table s) (look_up values s) else true)
  (all_bits n).

(** * It is right *)

Section Fractions.
Variable K : field0.

Lemma of_integer_add x y : of_integer K (Z.add x y) = of_integer K x + of_integer K y.
Proof. by rewrite /of_integer -!rmorphD. Qed.

Lemma of_integer_mul x y : of_integer K (Z.mul x y) = of_integer K x * of_integer K y.
Proof. by rewrite /of_integer -!rmorphM. Qed.

Lemma of_integer_opp x : of_integer K (Z.opp x) = - of_integer K x.
Proof. by rewrite /of_integer -!rmorphN. Qed.

Lemma denominator_neq0 d : of_integer K (Zpos d) != 0.
Proof. by apply: (@positive_neq0 K (Pos.to_nat d)); lia. Qed.

Lemma of_fraction_eq x y : Qeq x y -> of_fraction K x = of_fraction K y.
Proof.
move=> crossed; apply/eqP; rewrite eqr_div ?denominator_neq0 // -!of_integer_mul.
by apply/eqP; congr (of_integer K _).
Qed.

Lemma of_fraction_add x y : of_fraction K (Qred (Qplus x y)) = of_fraction K x + of_fraction K y.
Proof.
rewrite (of_fraction_eq (Qred_correct _)) addf_div ?denominator_neq0 //.
by rewrite -!of_integer_mul -of_integer_add.
Qed.

Lemma of_fraction_mul x y : of_fraction K (Qmult x y) = of_fraction K x * of_fraction K y.
Proof. by rewrite mulf_div -!of_integer_mul. Qed.

Lemma of_fraction_opp x : of_fraction K (Qopp x) = - of_fraction K x.
Proof. by rewrite -mulNr -of_integer_opp. Qed.

Lemma of_fraction_ratio a b : of_fraction K (ratio a b) = a%:R / b%:R.
Proof.
have whole m : of_integer K (Z.of_nat m) = m%:R.
  by rewrite /of_integer; have -> : int_of_Z (Z.of_nat m) = m by lia.
rewrite of_fraction_mul {1}/of_fraction whole divr1; congr (_ * _).
case: b => [|b]; first by rewrite invr0 /of_fraction mul0r.
by rewrite -whole /of_fraction div1r.
Qed.
End Fractions.

Lemma in_all_bits n b : (b \in all_bits n) = (size b == n).
Proof.
elim: n b => [|n IH] b; first by rewrite inE size_eq0.
apply/allpairsP/idP => [[[bit rest] [_ + ->]] | ]; first by rewrite IH.
by case: b => // bit rest size_rest; exists (bit, rest); split; rewrite ?IH //; case: (bit).
Qed.

Lemma all_bits_uniq n : uniq (all_bits n).
Proof. by elim: n => // n IH; apply: allpairs_uniq => // -[? ?] [? ?] _ _ [-> ->]. Qed.

Section Coalitions.
Variables (K : field0) (n : nat).
Implicit Types R S T : coalition n.

Lemma bits_are_listed T : bits T \in all_bits n.
Proof. by rewrite in_all_bits size_map size_enum_ord. Qed.

Lemma bits_of_coalitions : perm_eq (all_bits n) [seq bits T | T <- index_enum [finType of coalition n]].
Proof.
have bits_inj : injective (@bits n).
  by move=> S T /eq_in_map same; apply/setP => i; rewrite same ?mem_enum.
apply: uniq_perm; rewrite ?all_bits_uniq ?(map_inj_uniq bits_inj) ?index_enum_uniq // => b.
apply/idP/mapP => [| [T _ ->]]; last exact: bits_are_listed.
rewrite in_all_bits => /eqP size_b; exists [set i : 'I_n | nth false b i]; first exact: mem_index_enum.
rewrite -[LHS](mkseq_nth false) size_b /mkseq -val_enum_ord -map_comp.
by apply: eq_map => i; rewrite inE.
Qed.

Lemma count_bits T : count id (bits T) = #|T|.
Proof. by rewrite count_map cardE -size_filter enumT. Qed.

Lemma within_bits S T : within (bits S) (bits T) = (S \subset T).
Proof.
rewrite /within zip_map all_map; apply/allP/subsetP => included i.
  by apply/implyP/included; rewrite mem_enum.
by move=> _; apply/implyP/included.
Qed.

Lemma sum_where_is P term :
  of_fraction K (sum_where n P term) = \sum_(T : coalition n | P (bits T)) of_fraction K (term (bits T)).
Proof.
rewrite -(big_map (@bits n) P (fun b => of_fraction K (term b))) -(perm_big _ bits_of_coalitions) /sum_where.
elim: (all_bits n) => [|b rest IH]; first by rewrite big_nil /of_fraction mul0r.
by rewrite big_cons -IH [foldr _ _ (_ :: _)]/=; case: ifP => // _; apply: of_fraction_add.
Qed.

Lemma computed_dividend_is table R : of_fraction K (computed_dividend n table (bits R)) = dividend (game_of K table) R.
Proof.
rewrite sum_where_is; apply: eq_big => [W | W _]; first exact: within_bits.
rewrite !count_bits set0U -signr_odd.
by case: odd; rewrite ?of_fraction_opp ?mulN1r ?mul1r.
Qed.

Lemma index_by_weights index k (F : game K n) S : (0 < k)%nat -> is_defined index k #|S| ->
  index_named index k F S = by_dividends (fun s r => (weight index k s r).1%:R / (weight index k s r).2%:R) F S.
Proof.
move=> k_gt0; case: index => /=.
- move=> S_fits; rewrite (axioms_fix_the_weights (obeys_all K n k_gt0)) //; apply: eq_bigr => R _.
  by rewrite /dividend_weight; case: ifP; rewrite /= ?divr1 ?div1r.
- by move=> /cards1P[i ->]; rewrite big_set1 SV_in_dividends; apply: eq_bigr => R _; rewrite div1r.
- by move=> /cards1P[i ->]; rewrite big_set1 BV_in_dividends; apply: eq_bigr => R _; rewrite div1r.
- by move=> _; rewrite SII_in_dividends; apply: eq_bigr => R _; rewrite div1r.
- by move=> _; rewrite BII_in_dividends; apply: eq_bigr => R _; rewrite div1r.
by rewrite card_gt0 => /andP[S_nonempty _]; apply: CHII_in_dividends.
Qed.
End Coalitions.

Theorem check_confirms index n k table values : check index n k table values = true -> confirmed index n k table values.
Proof.
move=> /andP[k_gt0 /allP all_agree] K S S_has_value.
have := all_agree _ (bits_are_listed S); rewrite count_bits S_has_value => /Qeq_bool_eq/(of_fraction_eq K)<-.
rewrite index_by_weights // sum_where_is; apply: eq_big => [R | R _]; first by rewrite within_bits.
by rewrite of_fraction_mul of_fraction_ratio computed_dividend_is !count_bits.
Qed.
