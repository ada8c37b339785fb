from importlib.metadata import distribution

import pytest
from tiny import save_tiny

from rashisa.jobs.errors import InputError
from rashisa.lm.generation import generate
from rashisa.lm.model import load
from rashisa.lm.packing import Packer
from rashisa.lm.scoring import score_choices
from rashisa.lm.tuning import answer_batch, answer_loss

CHAT = [{"role": "user", "content": "雨?"}]
PREAMBLE = "{% for m in messages %}{{ '前置き' if m.role == 'system' else m.content }}|{% endfor %}"


def published(name):
    """TRL ships the templates of published models."""
    return distribution("trl").locate_file(f"trl/chat_templates/{name}.jinja").read_text()


def written(model, chat=CHAT):
    return model.vocabulary.decode(model.vocabulary.encode([(chat, [""])])[0][0])


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("qwen3", "assistant\n<think>\n\n</think>\n\n"),
        ("qwen3_thinking_2507", "assistant\n<think>\n\n</think>\n\n"),
        ("deepseek_r1_distill", "<think>\n\n</think>\n\n"),
        ("gptoss", "<|start|>assistant<|channel|>final<|message|>"),
        ("qwen2_5", "<|im_start|>assistant\n"),
        ("llama3_1", "assistant<|end_header_id|>\n\n"),
    ],
)
def test_a_chat_ends_where_the_final_answer_begins(tmp_path, name, ending):
    assert written(load(save_tiny(tmp_path, "gpt2", chat_template=published(name)))).endswith(
        ending
    )


def test_scoring_tuning_and_generation_go_on_from_the_same_place(tmp_path):
    template = "{{ bos_token }}" + published("gptoss")
    model = load(save_tiny(tmp_path, "llama", chat_template=template), system_message="短く")
    text = written(model)
    assert "短く" in text
    assert "2025-01-01" in text
    ((score,),) = score_choices(model, [(text, ["はい"])])
    assert score_choices(model, [(CHAT, ["はい"])])[0][0] == pytest.approx(score, abs=1e-4)
    batch = answer_batch(Packer(model), [(CHAT, "はい")], whole=False)
    assert -answer_loss(Packer(model), model.network, batch).item() == pytest.approx(
        score, abs=1e-3
    )
    assert generate(model, [CHAT], 5) == generate(model, [text], 5)


def test_a_system_message_goes_once_before_a_chat_and_never_before_text(tmp_path):
    folder = save_tiny(tmp_path, "gpt2", chat_template=PREAMBLE)
    model = load(folder, system_message="答えて")
    own = [{"role": "system", "content": "自分の"}, *CHAT]
    assert [written(model, each) for each in (CHAT, own, "雨")] == ["前置き|雨?|"] * 2 + ["雨"]
    assert written(load(folder)) == "雨?|"


@pytest.mark.parametrize(
    "template",
    [None, published("gemma"), "{{ messages[-1].content }}"],
    ids=["none", "refuses", "drops"],
)
def test_a_system_message_that_would_be_lost_is_refused(tmp_path, template):
    with pytest.raises(InputError, match="takes a system message"):
        load(save_tiny(tmp_path, "gpt2", chat_template=template), system_message="答えて")
