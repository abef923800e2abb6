"""A tiny encoder with random weights, saved as a published one would be."""

import string

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

WORDS = ["hemorrhage", "normal", "confused", "drowsy", "lethargic", "alert", "calm", "very"]
_SIZES = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 36}


def tiny_encoder(folder, architecture="bert"):
    """It reads 32 pieces at a time. Words that it does not know are split into letters."""
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS, *letters, *(f"##{each}" for each in letters), *".,"]
    tokenizer = Tokenizer(models.WordPiece({piece: i for i, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.enable_truncation(8)  # Published tokenizers often come with a limit.
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(folder)
    special = {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3, "cls_token_id": 2, "sep_token_id": 3}
    inner = {"hidden_dim" if architecture == "distilbert" else "intermediate_size": 32}
    config = AutoConfig.for_model(architecture, vocab_size=len(pieces), **_SIZES, **inner, **special)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = AutoModel.from_config(config)
    # As in a trained encoder, a word matters more than its place.
    network.get_input_embeddings().weight.data *= 50
    network.save_pretrained(folder)
    return str(folder)
