# The classifier's instruction and ten examples. All are model-written and model-labelled.
# The paper prints only one of its examples: replace these with its own if you have them.
instruction: |
  文中の <誤/正> は、書き手の誤りとその訂正です。誤りが生じた原因を次の二つに分けてください。
  CognitiveError: 書き手がその表記を正しいと思い込んでいた、または迷った誤り。意味や字形が近く、手書きでも起こりうる。
  KeystrokeError: 書き手は正しい表記を知っているが、変換や打鍵を誤った誤り。意味がかけ離れていて、手書きでは起こりにくい。

how_to_answer:
  "0/1": "CognitiveError なら「Result: 1」、KeystrokeError なら「Result: 0」と答えてください。"
  label: "「Result: 」に続けて分類名を答えてください。"
  def.+label: "両方の語の意味と、意味が似ているかを書き、最後の行に「Result: 」に続けて分類名を答えてください。"

examples:
  - sentence: 警察は事故の責任を<追求/追及>した。
    definitions: [「追求」目的のものを追い求めること。, 「追及」責任などを問いただすこと。]
    similar: true
    label: CognitiveError
  - sentence: 列車は定刻に<発射/発車>した。
    definitions: [「発射」弾丸などを撃ち出すこと。, 「発車」乗り物が走り出すこと。]
    similar: false
    label: KeystrokeError
  - sentence: 川の上流に<端/橋>が架けられた。
    definitions: [「端」物のふち。, 「橋」川などを渡る構造物。]
    similar: false
    label: KeystrokeError
  - sentence: 憲法は表現の自由を<保証/保障>している。
    definitions: [「保証」確かだと請け合うこと。, 「保障」権利などを守ること。]
    similar: true
    label: CognitiveError
  - sentence: 彼は<専問/専門>の学校に進んだ。
    definitions: [「専問」専門の書き誤り。, 「専門」特に従事する分野。]
    similar: true
    label: CognitiveError
  - sentence: 新しい校舎は来春に<歓声/完成>する。
    definitions: [「歓声」喜びの叫び声。, 「完成」すっかり出来上がること。]
    similar: false
    label: KeystrokeError
  - sentence: 二十年にわたって町長を<勤めた/務めた>。
    definitions: [「勤める」雇われて働く。, 「務める」役目を受け持つ。]
    similar: true
    label: CognitiveError
  - sentence: この地域は温暖な<機構/気候>で知られる。
    definitions: [「機構」組織や仕組み。, 「気候」その土地の天気の傾向。]
    similar: false
    label: KeystrokeError
  - sentence: 映画は全国で<後悔/公開>された。
    definitions: [「後悔」後で悔やむこと。, 「公開」広く人々に見せること。]
    similar: false
    label: KeystrokeError
  - sentence: 二人の性格は<対象/対照>的だった。
    definitions: [「対象」働きかける相手。, 「対照」比べて違いが際立つこと。]
    similar: true
    label: CognitiveError
