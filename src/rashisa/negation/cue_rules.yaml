# The rule detector. Words are lemmas of UniDic; `ます?` is optional and `ない|ず` is either.

# A morpheme with one of these lemmas and parts of speech is a cue. ません is ます + ず.
cues:
  助動詞: [ない, ず]
  形容詞: [無い]
  接頭辞: [不, 非, 無, 未]
  名詞: [無し]

# Every way to write a cue holds one of these. A sentence without any is not analysed.
spellings: [ない, なく, なか, なけ, なき, なさ, なし, なす, なそ, なっ, なあ, なぁ, なー, ナイ, ナク, ナカ, ナシ,
  ず, ズ, づ, ぬ, ヌ, ん, ン, ざ, ね, ネ, にゃ, 無, 亡, 不, 非, 未]

# Cues inside these negate nothing.
exceptions:
  obligation:
    - ない|ず ば|と? 成る|行く ます? ない|ず|む
    - ない て は? 成る|行く ます? ない|ず|む
    - ず を 得る ます? ない|ず
  prohibition:
    - て は 成る|行く ます? ない|ず
  conjecture:
    - か も 知れる ます? ない|ず
    - に 違い|相違 無い
    - に 違い|相違 有る ます ず
  rhetorical question:
    - だ|で は? 無い です? か
    - だ|で は? 有る ます ず か
  addition and concession:
    - だけ|ばかり|のみ だ|で は? 無い
    - のみ なり|成る|だ ず
    - に も 関わる|拘る ず
  emphasis:
    - に 過ぎる ます? ない|ず
    - に 他 成る ます? ない|ず
  # These have a meaning of their own, and no affirmative that means the opposite.
  lexicalised:
    - 詰まる|下る ない
    - 相 変わる ず
    - 勿体|とんでも|果てし|申し訳|だらし 無い
    - 間 も 無い
    - 不 動産

# The same, for expressions whose lemmas are ordinary negation when written another way:
# 思わず but 思わぬ, すみません but 済まない.
written_exceptions: ["思わず(?!に)", "絶えず(?!に)", すみません, とりあえず, 取り敢えず]
