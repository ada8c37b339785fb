# The papers' claims and what counts as showing them. Change nothing here after seeing results.
# A claim holds if the interval of each of its parts lies wholly `above` or `below` its bound.
# An interval is cut to the values that the estimate can take, which are `within`.
error_rate: 0.05  # two-sided, for all the claims of a study together
correction: bonferroni  # over a study's claims, and then over each claim's parts
studies:
  misuse:
    # The other item sets were chosen as often confused, so they cannot stand for misuse at large.
    scope: {item_set: survey, context: left}
    claims:
      models_prefer_correct:
        statement: Models prefer the correct form more than people do.
        estimate: the models' mean Q minus people's
        within: [-1, 1]
        above: 0
      correlation_is_low:
        statement: Models' preferences correlate only weakly with people's.
        estimate: mean Pearson correlation
        within: [-1, 1]
        below: 0.5
      tuning_raises_correlation:
        statement: DPO and SFT each raise the correlation with people.
        estimate: mean gain in Pearson correlation, on pairs not trained on
        within: [-2, 2]
        above: 0
  style:
    claims:
      models_are_told_apart:
        statement: All features together tell every model from people.
        estimate: accuracy
        within: [0, 1]
        above: 0.9
      cag_is_hardest:
        statement: CAG is the hardest to tell from people.
        estimate: difference in accuracy, averaged over the single features
        within: [-1, 1]
        above: 0
      syntax_over_attention:
        statement: Syntax matters more than attention.
        estimate: the fall in accuracy with syntax minus the fall with attention, over the single features
        within: [-1, 1]
        above: 0
  survey:
    scope: {some_noise: [small, medium], most_unparsed: 0.05}
    claims:
      written_beats_individual:
        statement: Written-out distributions beat individual answers.
        estimate: difference in L2 on seen questions, without noise or sampling
        within: [-1.415, 1.415]
        above: 0
      id_does_not_help:
        statement: A respondent's id in the prompt does not help.
        estimate: difference in L2 on seen questions, without noise or sampling
        within: [-1.415, 1.415]
        below: 0.01  # the equivalence margin: a smaller gain counts as none
      noise_helps_unseen:
        statement: Some noise helps on unseen questions.
        estimate: difference in L2, averaged over the representations
        within: [-1.415, 1.415]
        above: 0
  reading:
    scope: {measures: [fpt, total]}
    claims:
      tuning_beats_untuned:
        statement: Each tuning beats the untuned model.
        estimate: difference in ΔLogLik with word intercepts, out of fold
        above: 0
      multi_task_beats_text_only:
        statement: Multi-task tuning beats tuning on the text alone.
        estimate: difference in ΔLogLik with word intercepts, out of fold
        above: 0
      real_beats_random:
        statement: Tuning on real reading times beats tuning on random ones.
        estimate: difference in ΔLogLik with word intercepts, out of fold
        above: 0
      warm_head_beats_shuffled:
        statement: With a head that is fitted first, real reading times beat shuffled ones.
        estimate: difference in ΔLogLik with word intercepts, out of fold
        above: 0
        ours: true
      direct_beats_shuffled:
        statement: Tuning surprisal itself on real reading times beats tuning it on shuffled ones.
        estimate: difference in ΔLogLik with word intercepts, out of fold
        above: 0
        ours: true
  negation:
    # The first detector and the first general text that have results are used.
    scope:
      detectors: [bert, rules]
      general_text: [bccwj, keyaki]
      jglue: [jcola, jsts, jnli, jsquad_context, jsquad_question, jcommonsenseqa]
      judged: [jsts, jcommonsenseqa]
    claims:
      less_than_general_text:
        statement: JGLUE has less negation than general text.
        estimate: difference in the share of negated sentences
        within: [-1, 1]
        above: 0
      auxiliaries_dominate:
        statement: Most of JGLUE's negation cues are auxiliaries.
        estimate: the auxiliaries' share of the cues
        above: 0.5
      most_cues_matter:
        statement: Most cues change the label in JSTS and JCommonsenseQA.
        estimate: the share whose removal changes the label
        above: 0.5
