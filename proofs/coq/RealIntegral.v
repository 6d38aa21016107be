(* Over the reals, the integral of a polynomial as it is defined here is its Riemann integral. *)

From Coq Require Import Reals.
From Coquelicot Require Import Coquelicot.
From mathcomp Require Import all_ssreflect all_algebra Rstruct.
From ShapleyTaylor Require Import Statements Integrals.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Implicit Types p : {poly real}.

(* By Horner's rule, with the rules for sums and products. *)
Lemma formal_derivative_is_real p (x : real) : derivable_pt_lim (horner p) x p^`().[x].
Proof.
elim/poly_ind: p => [|p c IH].
  apply: (derivable_pt_lim_ext (fun _ => R0)) => [u|]; rewrite ?deriv0 horner0 //.
  exact: derivable_pt_lim_const.
apply: (derivable_pt_lim_ext (fun u : real => p.[u] * u + c)) => [u|].
  by rewrite hornerMXaddC.
have -> : (p * 'X + c%:P)^`().[x] = p^`().[x] * x + p.[x] * 1 + 0.
  by rewrite derivMXaddC hornerD hornerMX addr0 mulr1 addrC.
apply: derivable_pt_lim_plus; last exact: derivable_pt_lim_const.
exact: (derivable_pt_lim_mult _ _ _ _ _ IH (derivable_pt_lim_id x)).
Qed.

Lemma has_antiderivative p : exists q : {poly real}, q^`() = p.
Proof.
exists (\poly_(j < (size p).+1) (p`_j.-1 / j%:R)); apply/polyP => j.
rewrite coef_deriv coef_poly ltnS; case: ltnP => [_ | past_degree].
  by rewrite -[_ *+ j.+1]mulr_natr divfK // (@positive_neq0 real).
by rewrite nth_default // mul0rn.
Qed.

(* Both integrals obey the fundamental theorem of calculus. *)
Theorem integral_is_riemann p (f : real -> real) : (forall u, p.[u] = f u) ->
  @is_RInt R_NormedModule f (0 : real) (1 : real) (integral p).
Proof.
move=> f_is_p; apply: (is_RInt_ext (horner p : R -> R)) => [u _|]; first exact: f_is_p.
have [q <-] := has_antiderivative p; rewrite fundamental_theorem.
apply: (is_RInt_derive (horner q : R -> R)) => x _.
  exact/is_derive_Reals/formal_derivative_is_real.
by apply: ex_derive_continuous; eexists; apply/is_derive_Reals/formal_derivative_is_real.
Qed.
