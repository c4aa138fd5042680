"""Trains a small tokenizer of each common kind, and records its ids and offsets for texts in several scripts."""

import json
from pathlib import Path

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

TEXTS = [
    "She didn't like it... at ALL!!! (Rated 3.5/10, see e-mail)",
    "  Leading,\ttabbed\nand trailing space  ",
    "Ça coûte très cher, señor Müller. İstanbul Straße",
    "Cafe\u0301 with a soft\u00adhyphen and a ｗｉｄｅ ﬁ",
    "Это был очень хороший фильм.",
    "Ο ΔΡΟΜΟΣ είναι μακρύς",
    "这部电影很好看，我很喜欢𠮷野家。A𠮷B",
    "この映画はとても面白かったです。",
    "이 영화는 정말 좋았어요",
    "هذا الفيلم رائع جدا",
    "यह फ़िल्म बहुत अच्छी है",
    "หนังเรื่องนี้ดีมาก",
    "Loved it 😀👍🏽 <b>so</b> much [MASK] <mask>",
]
UNSEEN = ["Zebras quiz ☃ ქართული ຫນັງເລື່ອງນີ້ດີຫຼາຍ ok"]
BERT, ROBERTA = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"], ["<pad>", "<unk>", "<s>", "</s>", "<mask>"]


def trained(model, normalizer, splitter, trainer, special, **options):
    tokenizer = Tokenizer(model)
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, splitter
    tokenizer.train_from_iterator(TEXTS * 3, trainer(special_tokens=special, show_progress=False, **options))
    first, last = special[2:4]
    tokenizer.post_processor = processors.TemplateProcessing(
        f"{first} $A {last}", None, [(first, 2), (last, 3)]
    )
    return tokenizer


def word_piece(lowercase):
    steps = normalizers.BertNormalizer(lowercase=lowercase), pre_tokenizers.BertPreTokenizer()
    return trained(
        models.WordPiece(unk_token="[UNK]"), *steps, trainers.WordPieceTrainer, BERT, vocab_size=400
    )


kinds = {
    "uncased WordPiece": word_piece(True),
    "cased WordPiece": word_piece(False),
    "byte-level BPE": trained(
        models.BPE(),
        None,
        pre_tokenizers.ByteLevel(add_prefix_space=False),
        trainers.BpeTrainer,
        ROBERTA,
        vocab_size=450,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
    ),
    "Unigram": trained(
        models.Unigram(),
        normalizers.NFKC(),
        pre_tokenizers.Metaspace(),
        trainers.UnigramTrainer,
        ROBERTA,
        vocab_size=300,
        unk_token="<unk>",
    ),
}


def recorded(tokenizer, text):
    encoding = tokenizer.encode(text)
    in_utf16 = [[len(text[:at].encode("utf-16-le")) // 2 for at in span] for span in encoding.offsets[1:-1]]
    return {"text": text, "ids": encoding.ids, "offsets": in_utf16}


expected = [
    {
        "kind": kind,
        "file": json.loads(each.to_str()),
        "cases": [recorded(each, text) for text in TEXTS + UNSEEN],
    }
    for kind, each in kinds.items()
]
(Path(__file__).parent / "fixtures" / "tokenizers.json").write_text(json.dumps(expected) + "\n")
