# The rules of the rule detector. Words are UniDic lemmas. `ます?` means that ます is optional,
# and `ない|ず` matches either lemma.

# A morpheme with one of these lemmas and parts of speech is a cue. ません is ます + ず.
cues:
  助動詞: [ない, ず]
  形容詞: [無い]
  接頭辞: [不, 非, 無, 未]
  名詞: [無し]

# Particles and auxiliaries that the paper's tables do not count. Each pattern matches the start of
# "SURFACE LEMMA POS1-POS2 CONJUGATION FORM", and `following` matches the text after the morpheme.
further_kinds:
  dialect: {word: '\S+ (へん|ひん) 助動詞'}
  conjectural: {word: '\S+ (まい|まじ) 助動詞'}
  # After a verb of state or thought, な is nearly always an exclamation.
  prohibitive:
    word: 'な な 助詞-終助詞'
    previous: '\S+ (?!(有る|居る|出来る|思う|分かる|成る|困る|違う|要る|見える) )\S+ 動詞\S+ \S+ 終止形'
    following: '(?![あぁー〜])'
  # UniDic analyses the ねえ of 金がねえ as a particle. It really is one before a pause, as in それがねえ、.
  colloquial:
    word: '(ねえ|ねぇ|ねー) \S+ 助詞'
    previous: '(が が 助詞-格助詞|は は|も も|じゃ だ)'
    following: '$|[。！!？?」よぞぜかんのな]'

# These look like cues but are not. The perfective ぬ follows a verb's 連用形, as in 風立ちぬ.
# Only in these conjugations does that form differ from the 未然形, which the negative follows.
look_alikes:
  - {word: 'ぬ ず', previous: '\S+ \S+ 動詞\S+ (五段|文語四段|サ行変格|文語サ行変格|文語ラ行変格)\S* 連用形'}

# Every spelling of a cue contains one of these patterns. A sentence without any is not analysed.
spellings: [ない, なく, なか, なけ, なき, なさ, なし, なす, なそ, なっ, なあ, なぁ, なー, ナイ, ナク, ナカ, ナシ,
  ず, ズ, づ, ぬ, ヌ, ん, ン, ざ, ね, ネ, にゃ, 無, 亡, 不, 非, 未, まい, マイ, めえ, めぇ, まじ, "[うくぐすつぬぶむる]な"]

# A cue inside one of these expressions negates nothing. Each 無い also stands for ありません and ございません,
# and each て は stands for ちゃ and じゃ.
exceptions:
  obligation:
    - ない|ず ば|と? 成る|行く ます? ない|ず|む|へん
    - ない て は? 成る|行く ます? ない|ず|む|へん
    - ず を 得る ます? ない|ず
  prohibition:
    - て は 成る|行く ます? ない|ず
  conjecture:
    - か も 知れる ます? ない|ず
    - に 違い|相違 無い
  rhetorical question:
    - だ|で は? 無い です? か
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

# These exceptions match the written form, because other forms of the same lemmas are ordinary
# negation. For example, 思わず and すみません are exceptions, but 思わぬ and 済まない are not.
written_exceptions: ["思わず(?!に)", "絶えず(?!に)", とりあえず, 取り敢えず, "(つまら|くだら)[んぬ]",
  すみません, "(?<![をは])す[いん]ません", "(?<![はでがに])すま(ない|な[かく]|ん|ぬ|ねえ)"]
