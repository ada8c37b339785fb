import pytest
import torch

from rashisa.lm.masked import load_masked, pseudo_logliks


def test_batched_pseudo_log_likelihood_equals_masking_one_token_at_a_time():
    model = load_masked("FacebookAI/xlm-roberta-base")
    texts = ["仕事の依頼が来た。", "仕事の以来が来た。", "雨<mask></s>"]
    expected = []
    for text in texts:
        tokens, total = torch.tensor([model.tokenizer(text)["input_ids"]]), 0
        for place in range(1, tokens.shape[1] - 1):
            masked = tokens.clone().to(model.network.device)
            masked[0, place] = model.tokenizer.mask_token_id
            with torch.no_grad():
                total += (
                    model.network(masked).logits[0, place].log_softmax(-1)[tokens[0, place]].item()
                )
        expected.append(total)
    assert pseudo_logliks(model, texts) == pytest.approx(expected, abs=1e-2)
    assert expected[0] > expected[1]
    for text in ["ｺﾝﾋﾞﾆでﾊﾞｲﾄ", "コンヒ\u3099ニでハ\u3099イト"]:
        assert model.tokenizer.encode(text) == model.tokenizer.encode("コンビニでバイト")
