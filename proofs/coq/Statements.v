(* All that a reader has to review: the definitions, and then the statements.
   Nothing is proved here. Theorems.v proves each statement, and the kernel checks that it does.

   Reading aid: #|S| is |S|, set0 is ∅, setT is N, ~: S is N − S, :|: is ∪, i |: T is T ∪ {i}, S :\ i is S − {i},
   m%:R is the whole number m in the field (and a truth value as 1 or 0), m`! is m!, 'C(m, j) is a binomial,
   m.+1 and m.-1 are m + 1 and m − 1, and p.[u] is the polynomial p at u. *)

From Coq Require Reals.
From Coquelicot Require Coquelicot.
From mathcomp Require Rstruct.
From mathcomp Require Import all_ssreflect all_fingroup all_algebra.
From SsrMultinomials Require Import mpoly.
Set Implicit Arguments.
Unset Strict Implicit.
Local Open Scope ring_scope.

(** * Definitions *)

(* Values lie in any field of characteristic 0, such as ℚ or ℝ. *)
Record field0 := Field0 { field_of :> fieldType; characteristic_0 : [char field_of] =i pred0 }.

(* The players are 0, …, n − 1. A game gives a value to each coalition, and F(∅) may be anything. *)
Notation coalition n := {set 'I_n}.
Definition game (K : field0) n := coalition n -> K.

(* The n! orders of arrival, and the players who arrive before every member of S. *)
Definition orders n : seq (seq 'I_n) := permutations (enum 'I_n).
Definition predecessors n (S : coalition n) (order : seq 'I_n) : coalition n :=
  [set i | [forall j in S, index i order < index j order]%N].

Section Definitions.
Variables (K : field0) (n : nat).
Implicit Types (F G H : game K n) (R S T : coalition n).

(* δ_S F(T) = Σ_{W ⊆ S} (−1)^(|S| − |W|) F(T ∪ W). The dividend of R is δ_R F(∅). *)
Definition delta S F T : K := \sum_(W : coalition n | W \subset S) (-1) ^+ (#|S| - #|W|) * F (T :|: W).
Definition dividend F R : K := delta R F set0.

(* The unanimity game of R is 1 on the supersets of R, and 0 elsewhere. *)
Definition unanimity R : game K n := fun T => (R \subset T)%:R.

(* The index of order k for one order of arrival: δ_S F(∅) if |S| < k, and otherwise δ_S F(predecessors of S). *)
Definition for_one_order k order F S : K := delta S F (if (#|S| < k)%N then set0 else predecessors S order).

(* The Shapley-Taylor index I_S is its mean over all orders. It is meant for |S| ≤ k. *)
Definition shapley_taylor k F S : K := (\sum_(order <- orders n) for_one_order k order F S) / n`!%:R.

(* f(x) = Σ_T F(T) Π_{i ∈ T} x_i Π_{i ∉ T} (1 − x_i), and Δ_S f, its derivative in each variable of S. *)
Definition extension F : {mpoly K[n]} := \sum_T F T *: (\prod_(i in T) 'X_i * \prod_(i in ~: T) (1 - 'X_i)).
Definition partial S (f : {mpoly K[n]}) : {mpoly K[n]} := foldr (@mderiv n K) f (enum S).

(* g_S(u) = Δ_S f(u, …, u), a polynomial in u. For S = ∅ it is g. *)
Definition diagonal F S : {poly K} := mmap polyC (fun _ => 'X) (partial S (extension F)).

(* The integral from 0 to 1 of the polynomial Σ_j p_j u^j is Σ_j p_j / (j + 1). *)
Definition integral (p : {poly K}) : K := \sum_(j < size p) p`_j / j.+1%:R.

(* Σ_{T ⊆ N − S} p(|S|, |T|) δ_S F(T), and Σ_{R ⊇ S} m(|S|, |R|) δ_R F(∅). *)
Definition by_derivatives (p : nat -> nat -> K) F S : K :=
  \sum_(T : coalition n | T \subset ~: S) p #|S| #|T| * delta S F T.
Definition by_dividends (m : nat -> nat -> K) F S : K :=
  \sum_(R : coalition n | S \subset R) m #|S| #|R| * dividend F R.

(* The values of Shapley and Banzhaf weigh F(T ∪ {i}) − F(T) by |T|! (n − |T| − 1)! / n! and by 1 / 2^(n − 1). *)
Definition shapley_value F i : K :=
  \sum_(T : coalition n | i \notin T) (#|T|`! * (n - #|T| - 1)`!)%:R / n`!%:R * (F (i |: T) - F T).
Definition banzhaf_value F i : K := \sum_(T : coalition n | i \notin T) (2 ^ (n - 1))%:R^-1 * (F (i |: T) - F T).

(* SII, BII and CHII weigh δ_S F(T) by t! (n − s − t)! / (n − s + 1)!, by 1 / 2^(n − s) and by s / ((s + t) C(n, s + t)). *)
Definition SII := by_derivatives (fun s t => (t`! * (n - s - t)`!)%:R / (n - s).+1`!%:R).
Definition BII := by_derivatives (fun s t => (2 ^ (n - s))%:R^-1).
Definition CHII := by_derivatives (fun s t => s%:R / ((s + t) * 'C(n, s + t))%:R).

(* Bernoulli's numbers: Σ_{j < m} C(m, j) B_j is 1 if m = 1, and 0 otherwise. So B_0 = 1 and B_1 = −1/2. *)
Definition are_bernoulli (B : nat -> K) := forall m, \sum_(j < m) 'C(m, j)%:R * B j = (m == 1%N)%:R.

(* k-SII(S) = Σ_{R ⊇ S, |R| ≤ k} B_(|R| − |S|) SII(R), and F(∅) for S = ∅. *)
Definition k_SII (B : nat -> K) k F S : K :=
  if S == set0 then F set0 else \sum_(R : coalition n | (S \subset R) && (#|R| <= k)%N) B (#|R| - #|S|)%N * SII F R.

Section Axioms.
Variables (k : nat) (I : game K n -> coalition n -> K).

(* I(cF + G) = c I(F) + I(G). *)
Definition linearity := forall c F G H, (forall T, H T = c * F T + G T) ->
  forall S, (#|S| <= k)%N -> I H S = c * I F S + I G S.

(* If i always adds c, then I({i}) = c, and I(S) = 0 for each larger S that holds i. *)
Definition dummy := forall F i c, (forall T, i \notin T -> F (i |: T) = F T + c) ->
  forall S, (#|S| <= k)%N -> i \in S -> I F S = if S == [set i] then c else 0.

(* If G is F with the players relabelled, then I(G) is I(F) relabelled alike. *)
Definition symmetry := forall (relabel : {perm 'I_n}) F G, (forall T, G (relabel @: T) = F T) ->
  forall S, (#|S| <= k)%N -> I G (relabel @: S) = I F S.

(* I(∅) = F(∅), and the other values sum to F(N) − F(∅). *)
Definition efficiency := forall F,
  I F set0 = F set0 /\ \sum_(S : coalition n | (0 < #|S| <= k)%N) I F S = F setT - F set0.

(* On the unanimity game of R, I(S) = 0 for each proper subset S of R with |S| < k. *)
Definition interaction_distribution := forall R S, S \proper R -> (#|S| < k)%N -> I (unanimity R) S = 0.

Definition five_axioms := [/\ linearity, dummy, symmetry, efficiency & interaction_distribution].
End Axioms.
End Definitions.

(* The two games without the player j, whose other players keep their sequence: F itself, and T ↦ F(T ∪ {j}) − F({j}). *)
Definition without (K : field0) n (j : 'I_n.+1) (F : game K n.+1) : game K n := fun T => F (lift j @: T).
Definition joined_by (K : field0) n (j : 'I_n.+1) (F : game K n.+1) : game K n :=
  fun T => F (j |: lift j @: T) - F [set j].

(** * Statements *)

(* For i ∈ S: δ_S F(T) = δ_{S − i} F(T ∪ {i}) − δ_{S − i} F(T). And δ_∅ F(T) = F(T). *)
Definition delta_recursion := forall K n (F : game K n) T, delta set0 F T = F T /\
  forall (S : coalition n) i, i \in S -> delta S F T = delta (S :\ i) F (i |: T) - delta (S :\ i) F T.

(* F(T) = Σ_{R ⊆ T} δ_R F(∅), and no other numbers in place of the dividends do this. *)
Definition moebius_inversion := forall K n (F a : game K n),
  (forall T, F T = \sum_(R : coalition n | R \subset T) a R) <-> (forall R, a R = dividend F R).

(* f agrees with F on the corners of the cube. *)
Definition corners := forall K n (F : game K n) (T : coalition n), (extension F).@[fun i => (i \in T)%:R] = F T.

(* f(x) = Σ_R δ_R F(∅) Π_{i ∈ R} x_i. *)
Definition coefficients := forall K n (F : game K n),
  extension F = \sum_(R : coalition n) dividend F R *: \prod_(i in R) 'X_i.

(* g^(j) = j! Σ_{|S| = j} g_S. *)
Definition chain_rule := forall K n (F : game K n) j,
  (diagonal F set0)^`(j) = j`!%:R *: \sum_(S : coalition n | #|S| == j) diagonal F S.

(* For k ≥ 1: g(t) = Σ_{j < k} t^j g^(j)(0) / j! + t^k / (k − 1)! ∫₀¹ (1 − u)^(k − 1) g^(k)(tu) du. *)
Definition taylor_formula := forall K n (F : game K n) k t, (0 < k)%N -> let g := diagonal F set0 in
  g.[t] = \sum_(j < k) t ^+ j / j`!%:R * g^`(j).[0]
    + t ^+ k / k.-1`!%:R * integral ((1 - 'X) ^+ k.-1 * (g^`(k) \Po (t *: 'X))).

(* For k ≥ 1: g(t) = Σ_{|S| < k} t^|S| g_S(0) + Σ_{|S| = k} t^k k ∫₀¹ (1 − u)^(k − 1) g_S(tu) du. *)
Definition taylor_by_coalition := forall K n (F : game K n) k t, (0 < k)%N ->
  (diagonal F set0).[t] = \sum_(S : coalition n | (#|S| < k)%N) t ^+ #|S| * (diagonal F S).[0]
    + \sum_(S : coalition n | #|S| == k) t ^+ k * k%:R * integral ((1 - 'X) ^+ k.-1 * (diagonal F S \Po (t *: 'X))).

(* If |S| < k, then I_S = δ_S F(∅) = Δ_S f(0). *)
Definition theorem_3_lower := forall K n (F : game K n) k (S : coalition n), (#|S| < k)%N ->
  shapley_taylor k F S = dividend F S /\ shapley_taylor k F S = (partial S (extension F)).@[fun _ => 0].

(* If |S| = k ≥ 1, then I_S = k ∫₀¹ (1 − u)^(k − 1) Δ_S f(u, …, u) du. *)
Definition theorem_3_top := forall K n (F : game K n) k (S : coalition n), (0 < k)%N -> #|S| = k ->
  shapley_taylor k F S = k%:R * integral ((1 - 'X) ^+ k.-1 * diagonal F S).

Section OverTheReals.
Import Rstruct.
Definition real : field0 := Field0 (@Num.Theory.char_num [numDomainType of Rdefinitions.R]).

(* The same for a real game: k (1 − u)^(k − 1) Δ_S f(u, …, u) is Riemann integrable on [0, 1], with the integral I_S. *)
Definition theorem_3_real := forall n (F : game real n) k (S : coalition n), (0 < k)%N -> #|S| = k ->
  @RInt.is_RInt Hierarchy.R_NormedModule
    (fun u : real => k%:R * ((1 - u) ^+ k.-1 * (partial S (extension F)).@[fun _ => u]) : real)
    (0 : real) (1 : real) (shapley_taylor k F S).
End OverTheReals.

(* If |S| = k ≥ 1, then I_S = Σ_{T ⊆ N − S} k / (n C(n − 1, |T|)) δ_S F(T). *)
Definition closed_form_in_derivatives := forall K n (F : game K n) k (S : coalition n), (0 < k)%N -> #|S| = k ->
  shapley_taylor k F S = by_derivatives (fun _ t => k%:R / (n * 'C(n.-1, t))%:R) F S.

(* If |S| = k ≥ 1, then I_S = Σ_{R ⊇ S} δ_R F(∅) / C(|R|, k). *)
Definition closed_form_in_dividends := forall K n (F : game K n) k (S : coalition n), (0 < k)%N -> #|S| = k ->
  shapley_taylor k F S = by_dividends (fun _ r => 'C(r, k)%:R^-1) F S.

(* For k ≥ 1, the index for each single order of arrival is efficient. *)
Definition efficiency_of_each_order := forall K n k order, (0 < k)%N -> order \in orders n ->
  efficiency k (@for_one_order K n k order).

(* For k ≥ 1: I_∅ = F(∅), and the other I_S sum to F(N) − F(∅). *)
Definition efficiency_on_average := forall K n k, (0 < k)%N -> efficiency k (@shapley_taylor K n k).

(* For k ≥ 1, the index obeys linearity, dummy, symmetry, efficiency and interaction distribution. *)
Definition the_five_axioms := forall K n k, (0 < k)%N -> five_axioms k (@shapley_taylor K n k).

(* For k ≥ 1, an index that obeys those five axioms is the Shapley-Taylor index. *)
Definition uniqueness := forall K n k (I : game K n -> coalition n -> K), (0 < k)%N -> five_axioms k I ->
  forall F (S : coalition n), (#|S| <= k)%N -> I F S = shapley_taylor k F S.

(* At k = 1, I_{i} = Σ_{T ⊆ N − i} |T|! (n − |T| − 1)! / n! (F(T ∪ {i}) − F(T)). *)
Definition order_1_is_shapley := forall K n (F : game K n) i, shapley_taylor 1 F [set i] = shapley_value F i.

(* The Shapley value of i is Σ_{R ∋ i} δ_R F(∅) / |R|. *)
Definition weights_of_SV := forall K n (F : game K n) i,
  shapley_value F i = by_dividends (fun _ r => r%:R^-1) F [set i].

(* The Banzhaf value of i is Σ_{R ∋ i} δ_R F(∅) / 2^(|R| − 1). *)
Definition weights_of_BV := forall K n (F : game K n) i,
  banzhaf_value F i = by_dividends (fun _ r => (2 ^ (r - 1))%:R^-1) F [set i].

(* SII(S) = Σ_{R ⊇ S} δ_R F(∅) / (|R| − |S| + 1). *)
Definition weights_of_SII := forall K n (F : game K n) S, SII F S = by_dividends (fun s r => (r - s).+1%:R^-1) F S.

(* BII(S) = Σ_{R ⊇ S} δ_R F(∅) / 2^(|R| − |S|). *)
Definition weights_of_BII := forall K n (F : game K n) S, BII F S = by_dividends (fun s r => (2 ^ (r - s))%:R^-1) F S.

(* For S ≠ ∅: CHII(S) = Σ_{R ⊇ S} δ_R F(∅) |S| / |R|. *)
Definition weights_of_CHII := forall K n (F : game K n) S, S != set0 ->
  CHII F S = by_dividends (fun s r => s%:R / r%:R) F S.

(* Bernoulli's numbers exist, and for k ≥ 1, k-SII is efficient. *)
Definition efficiency_of_k_SII := forall K : field0, (exists B : nat -> K, are_bernoulli B) /\
  forall n k B, (0 < k)%N -> are_bernoulli B -> efficiency k (@k_SII K n B k).

(* Whatever the weights m(s, r) on the dividends are, the index is linear and symmetric. *)
Definition weights_give_linearity_and_symmetry := forall (K : field0) n k (m : nat -> nat -> K),
  linearity k (@by_dividends K n m) /\ symmetry k (@by_dividends K n m).

(* Whatever the weights are: if i never changes F, then I(S) = 0 for each S that holds i. *)
Definition weights_give_null_player := forall K n (F : game K n) m i (S : coalition n),
  (forall T : coalition n, i \notin T -> F (i |: T) = F T) -> i \in S -> by_dividends m F S = 0.

(* If m(1, 1) = 1, then the index obeys dummy. *)
Definition identity_for_dummy := forall (K : field0) n k (m : nat -> nat -> K),
  m 1%N 1%N = 1 -> dummy k (@by_dividends K n m).

(* If m(0, 0) = 1, and for r ≥ 1 both m(0, r) = 0 and Σ_{s = 1..k} C(r, s) m(s, r) = 1, then the index is efficient. *)
Definition identity_for_efficiency := forall (K : field0) n k (m : nat -> nat -> K), m 0%N 0%N = 1 ->
  (forall r, (0 < r)%N -> m 0%N r = 0 /\ \sum_(1 <= s < k.+1) 'C(r, s)%:R * m s r = 1) ->
  efficiency k (@by_dividends K n m).

(* Each half by itself: the identity for the sum gives Σ_{S ≠ ∅} I(S) = F(N) − F(∅), and those for m(0, r) give I(∅) = F(∅). *)
Definition identities_for_each_half := forall K n (F : game K n) k (m : nat -> nat -> K),
  ((forall r, (0 < r)%N -> \sum_(1 <= s < k.+1) 'C(r, s)%:R * m s r = 1) ->
    \sum_(S : coalition n | (0 < #|S| <= k)%N) by_dividends m F S = F setT - F set0) /\
  (m 0%N 0%N = 1 -> (forall r, (0 < r)%N -> m 0%N r = 0) -> by_dividends m F set0 = F set0).

(* If m(s, r) = 0 whenever s < k and s < r, then the index obeys interaction distribution. *)
Definition identity_for_distribution := forall (K : field0) n k (m : nat -> nat -> K),
  (forall s r, (s < k)%N -> (s < r)%N -> m s r = 0) -> interaction_distribution k (@by_dividends K n m).

(* If m(1, r) = 1 / r for r ≥ 1, then I({i}) is the Shapley value of i. *)
Definition identity_for_shapley_value := forall K n (F : game K n) m i,
  (forall r, (0 < r)%N -> m 1%N r = r%:R^-1) -> by_dividends m F [set i] = shapley_value F i.

(* If m(|S|, r) = m'(|S|, r) for r ≥ |S|, then the two indices agree at S. *)
Definition identity_for_equality := forall K n (F : game K n) m m' (S : coalition n),
  (forall r, (#|S| <= r)%N -> m #|S| r = m' #|S| r) -> by_dividends m F S = by_dividends m' F S.

(* If S ≠ ∅ and m(|S| + 1, r + 1) = m'(|S|, r), then I(S ∪ {j}) is I'(S) where j has joined, less I'(S) without j. *)
Definition identity_for_recursion := forall K n (F : game K n.+1) m m' (j : 'I_n.+1) (S : coalition n), S != set0 ->
  (forall r, (#|S| <= r <= n)%N -> m #|S|.+1 r.+1 = m' #|S| r) ->
  by_dividends m F (j |: lift j @: S) = by_dividends m' (joined_by j F) S - by_dividends m' (without j F) S.

(* If p(n, s, t) = p(n + 1, s, t) + p(n + 1, s, t + 1) for n ≥ s + t, then the Moebius weights are p(r, s, r − s). *)
Definition identity_for_derivative_weights := forall K n (F : game K n) (p : nat -> nat -> nat -> K) (S : coalition n),
  (forall n' t, (#|S| + t <= n')%N -> p n' #|S| t = p n'.+1 #|S| t + p n'.+1 #|S| t.+1) ->
  by_derivatives (p n) F S = by_dividends (fun s r => p r s (r - s)%N) F S.
