# Model-written. These are the parts of the prompt with which a model is asked a contrast set.
# The instruction for tasks other than inference is `contrast` in prompts.yaml.
headings: {context: 文章, premise: 前提, hypothesis: 仮説, text: 文, question: 質問}
before_answer: 番号：

inference_instruction: 前提が正しいとき、仮説について言えることを次から一つ選び、番号だけを答えてください。
inference_options:
  entailment: 仮説は必ず正しい
  contradiction: 仮説は必ず誤りである
  neutral: どちらとも言えない
