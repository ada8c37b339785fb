# Gives the survey study real answers, from Fukui Prefecture's tourism survey. Lay it over any config:
# snakemake survey -c all --configfile config/open.yaml config/fukui.yaml
run: fukui
survey:
  real:
    source: fukui
    files: ["20*.csv"]
    question_file: survey/fukui.tsv  # The wording of the questions is ours.
    attributes: [性別, 年代]
    columns: {respondent: 会員ID}
    codes: {"0": いいえ, "1": はい, 性別: {男: 男性, 女: 女性, 無回答: null}}
    repeats: first
    fewest_held_out: 30
  predictions: {questions: []}
