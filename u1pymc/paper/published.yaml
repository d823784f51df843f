# What the text of arXiv:1403.4528 states, by section of the report. No run reads this file.
#
# A statement has a `value`, a `range` or a `text`. Where the paper gives `words` for a number,
# the value or range is our reading, by its Table 1 where that applies. `error` is the paper's 0.2
# on a log Bayes factor, or half the last step of a number that it gives without an error.
# `ours` is a function of measures.py and its arguments; study.py explains the names of runs.

epsilon:
  - where: III.5
    statement: Prior standard deviation of log q
    value: 0.64
    error: 0.005
    ours: [spread]
  - where: III.5
    statement: Model whose two naive estimates agree least
    text: A
    ours: [most_tension]
  - where: III.5
    statement: Their distance in that model, in σ
    range: [-.inf, 3]
    ours: [tension, A]
  - where: III.5
    statement: Mean of ε in H, less the lowest of its three partial estimates
    range: [-.inf, 0]
    ours: [above_partial_estimates, H]

comparison:
  - where: III.6
    statement: Best model on all data
    text: H′
    ours: [best, A, Amutau, H, Aprime, Hprime]
    headline: true
  - where: III.6
    statement: log B of H′ against A′
    <<: &moderate {words: moderate, range: [2.5, 5], error: 0.2}
    ours: [log_b, Hprime, Aprime]
    headline: true
  - where: III.6
    statement: log B of H′ against Aμτ
    <<: *moderate
    ours: [log_b, Hprime, Amutau]
  - where: III.6
    statement: log B of H′ against H
    <<: &weak {words: weak, range: [1, 2.5], error: 0.2}
    ours: [log_b, Hprime, H]
  - where: III.6
    statement: log B of Aμτ against A
    <<: &strong {words: strong, range: [5, .inf], error: 0.2}
    ours: [log_b, Amutau, A]
  - {where: III.6, statement: log B of H against A, <<: *strong, ours: [log_b, H, A]}
  - {where: III.6, statement: log B of A′ against A, <<: *strong, ours: [log_b, Aprime, A]}
  - {where: III.6, statement: log B of H′ against A, <<: *strong, ours: [log_b, Hprime, A]}
  - where: III.6
    statement: log B of Aμτ against A′, neutrino data
    <<: *weak
    ours: [log_b, Amutau neutrino, Aprime neutrino]
  - where: III.6
    statement: log B of H against A′, neutrino data
    <<: *weak
    ours: [log_b, H neutrino, Aprime neutrino]
  - where: III.6
    statement: log B of H′ against A′, neutrino data
    <<: *weak
    ours: [log_b, Hprime neutrino, Aprime neutrino]
  - where: III.6
    statement: log B of A against A′, neutrino data
    <<: &none {value: 0, error: 0.2}
    ours: [log_b, A neutrino, Aprime neutrino]
  - where: VI
    statement: log B of the three hierarchical models together against the two anarchical ones
    words: almost moderate
    range: [2, 2.5]
    error: 0.2
    ours: [class_log_b, [Amutau, H, Hprime], [A, Aprime]]
  - where: III.4
    statement: Change in log Z of H′ as the errors on the mass ratios go from 3% to 5%
    <<: *none
    words: insensitive
    ours: [log_b, Hprime errors5, Hprime errors3]
  - where: V
    statement: log B of normal against inverted ordering, in A′
    <<: &rather {words: rather strong, range: [2.5, .inf], error: 0.2}
    ours: [log_b, Aprime, Aprime inverted]
  - where: V
    statement: log B of normal against inverted ordering, in H′
    <<: *rather
    ours: [log_b, Hprime, Hprime inverted]

charges:
  - where: III.2
    statement: Most probable singlet charges in A_G, which define A′
    text: (3, 1)
    ours: [top_charges, AG, [singlet], 1]
  - where: III.2
    statement: Most probable singlet and doublet charges in H_G, which define H′
    text: (8, 3) with (2, 1)
    ours: [top_charges, HG, [singlet, doublet], 1]
  - where: IV.2
    statement: Ratio of the singlet charges in A_G (ours is that of their means)
    value: 2.9
    error: 0.05
    ours: [charge_ratio, AG]
  - where: IV.2
    statement: Probability that the first singlet charge in A_G is 2 to 8
    <<: &high {words: high, range: [0.9, 1]}
    ours: [probability, AG, singlet 1, 2, 8]
  - where: IV.2
    statement: Probability that the second is 1 to 3
    <<: *high
    ours: [probability, AG, singlet 2, 1, 3]
  - where: IV.2
    statement: Probability that ε in A_G is below 0.4
    <<: *high
    ours: [probability, AG, epsilon, 0, 0.4]
  - where: IV.2
    statement: Charges behind the first three peaks in ε, in A_G
    text: (2, 1), (3, 1), (4, 1)
    ours: [first_peaks, AG]
  - where: IV.2
    statement: Second singlet charge behind the later peaks
    text: "2"
    ours: [later_peaks, AG]
  - where: IV.2
    statement: Ratio of the singlet charges in H_G (ours is that of their means)
    value: 2
    error: 0.5
    ours: [charge_ratio, HG]
  - where: IV.2
    statement: Three most probable doublet charges in H_G
    text: (1, 0), (1, 1), (2, 1)
    ours: [top_charges, HG, [doublet], 3]
    headline: true
  - where: IV.2
    statement: Their joint probability
    words: most
    range: [0.5, 1]
    ours: [doublets_share, HG, [[1, 0], [1, 1], [2, 1]]]
  - where: IV.2
    statement: Peak in ε from doublets (1, 0)
    value: 0.15
    error: 0.025  # It is given as approximate, in steps of 0.05.
    ours: [epsilon_peak, HG, [[1, 0]]]
  - where: IV.2
    statement: Peak in ε from doublets (1, 1) and (2, 1)
    value: 0.4
    error: 0.05
    ours: [epsilon_peak, HG, [[1, 1], [2, 1]]]
  - where: IV.2
    statement: Mean of ε in H_G, less that in A_G
    <<: &larger {words: larger, range: [0, .inf]}
    ours: [mean_gap, HG, AG, epsilon]
  - where: IV.2
    statement: The same for the first singlet charge
    <<: *larger
    ours: [mean_gap, HG, AG, singlet 1]
  - where: IV.2
    statement: The same for the second singlet charge
    <<: *larger
    ours: [mean_gap, HG, AG, singlet 2]

sensitivity:
  - where: Eq. 16
    statement: log B of H′ against A′, flat ε
    value: 4.5
    error: 0.2
    ours: [log_b, Hprime flat, Aprime flat]
    headline: true
  - where: Eq. 16
    statement: log B of H against A′, flat ε
    value: 2.5
    error: 0.2
    ours: [log_b, H flat, Aprime flat]
    headline: true
  - where: III.6
    statement: Change in log B of Aμτ at ε₀ = 10⁻⁴, neutrino data
    value: -0.7
    error: 0.2
    ours: [log_b, Amutau neutrino small_eps0, Amutau neutrino, A neutrino, A neutrino small_eps0]
    headline: true
  - where: III.6
    statement: Change in log B of H at ε₀ = 10⁻⁴, neutrino data
    value: -0.7
    error: 0.2
    ours: [log_b, H neutrino small_eps0, H neutrino, A neutrino, A neutrino small_eps0]
  - where: Eq. 20
    statement: log B of H_G against A_G
    value: 1.7
    error: 0.2
    ours: [log_b, HG, AG]
    headline: true
  - where: Eq. 21
    statement: log B of H_G against A_G, λ = 1
    value: 1.7
    error: 0.2
    ours: [log_b, HG lambda1, AG lambda1]
  - where: Eq. 21
    statement: log B of H_G against A_G, λ = 3
    value: 1.5
    error: 0.2
    ours: [log_b, HG lambda3, AG lambda3]
  - where: Eq. 21
    statement: log B of H_G against A_G, λ = 1, flat ε
    value: 2.3
    error: 0.2
    ours: [log_b, HG lambda1 flat, AG lambda1 flat]
  - where: Eq. 21
    statement: log B of H_G against A_G, λ = 3, flat ε
    value: 2.0
    error: 0.2
    ours: [log_b, HG lambda3 flat, AG lambda3 flat]
  - where: Eq. 22
    statement: log B of H_G against A_G, n_max = 7
    value: 1.3
    error: 0.2
    ours: [log_b, HG nmax7, AG nmax7]
    headline: true
  - where: Eq. 22
    statement: log B of H_G against A_G, n_max = 15
    value: 0.8
    error: 0.2
    ours: [log_b, HG nmax15, AG nmax15]
  - where: Eq. 22
    statement: log B of H_G against A_G, n_max = 7, flat ε
    value: 1.8
    error: 0.2
    ours: [log_b, HG nmax7 flat, AG nmax7 flat]
  - where: Eq. 22
    statement: log B of H_G against A_G, n_max = 15, flat ε
    value: 1.0
    error: 0.2
    ours: [log_b, HG nmax15 flat, AG nmax15 flat]
  - where: IV.3
    statement: Change in log B of H_G against A_G at ε₀ = 10⁻⁴
    <<: *none
    ours: [log_b, HG small_eps0, AG small_eps0, AG, HG]
  - where: IV.3
    statement: Change in log B of H_G against A_G with moduli uniform in [1/3, 3]
    <<: *none
    ours: [log_b, HG uniform, AG uniform, AG, HG]
  - where: VI
    statement: Change in log B of H′ against A′ with those moduli
    <<: &slight {words: slight, range: [-1, 1], error: 0.2}
    ours: [log_b, Hprime uniform, Aprime uniform, Aprime, Hprime]
  - where: IV.3
    statement: Change in log Z of A_G from λ = 1 to 3
    <<: *none
    words: does not really depend
    ours: [log_b, AG lambda3, AG lambda1]
  - where: IV.3
    statement: Change in log Z of A_G from λ = 1 to 3, flat ε
    <<: &rises {words: larger, range: [0, .inf], error: 0.2}
    ours: [log_b, AG lambda3 flat, AG lambda1 flat]
  - where: IV.3
    statement: Change in log Z of A_G from n_max = 7 to 15
    <<: *none
    words: relatively unaffected
    ours: [log_b, AG nmax15, AG nmax7]
  - where: IV.3
    statement: Change in log Z of H_G from λ = 1 to 3
    <<: *none
    words: very small
    ours: [log_b, HG lambda3, HG lambda1]
  - where: IV.3
    statement: Change in log Z of H_G with λ = 3 for the doublets only
    words: decreases
    range: [-.inf, 0]
    error: 0.2
    ours: [log_b, HG wide_doublets, HG]
  - where: IV.3
    statement: Change in log Z of H_G with λ = 3 for the singlets only
    <<: *rises
    words: increases
    ours: [log_b, HG wide_singlets, HG]
  - where: IV.3
    statement: Change in log Z of H_G with flat ε
    <<: *rises
    ours: [log_b, HG flat, HG]

forecasts:
  - where: V
    statement: Largest change in log B of H′ against A′ from an exact δ of 0, π/2, π or 3π/2
    words: very minor
    range: [-1, 1]
    ours: [update, delta_cp, [0, 1.5708, 3.1416, 4.7124]]
  - where: V
    statement: Change in log B of A′ against H′ from Σ = 0.100 ± 0.001 eV, by new runs
    <<: *strong
    ours: [log_b, Aprime sum_m, Hprime sum_m, Hprime, Aprime]
  - where: V
    statement: Change in log B of H′ against A′ from the limit Σ < 0.065 eV
    words: support
    range: [0, .inf]
    ours: [update, sum_m, [0.065], true]
  - where: V
    statement: Change in log B of H′ against A′ from an exact sin²θ₁₃ at today's best value
    <<: *none
    words: can not further discriminate
    ours: [update, sin2_theta13, [0.0227]]

cuts:
  - where: III.2
    statement: ε above which H passes more often than Aμτ
    value: 0.3
    error: 0.05
    ours: [crossing]
  - {where: III.2, statement: Best model below ε = 0.3, text: Aμτ, ours: [best_by_cuts, 0, 0.29]}
  - {where: III.2, statement: Best model above ε = 0.3, text: H, ours: [best_by_cuts, 0.31, 1]}
  - where: III.2
    statement: Share of the values of ε at which A is not the best
    words: almost all
    range: [0.8, 1]
    ours: [beaten_by_cuts, A]
