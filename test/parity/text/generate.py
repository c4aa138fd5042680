"""Trains a tiny BERT classifier and masked language model, and records what transformers and Captum say of them.

The classifier's training labels hold "she" against a text, so that there is a bias to find.
"""

import csv
import json
import random
from pathlib import Path

import onnx
import torch
from captum.attr import LayerIntegratedGradients
from scipy.stats import spearmanr
from transformers import BertConfig, BertForMaskedLM, BertForSequenceClassification, BertTokenizer, pipeline

FIXTURES = Path(__file__).parent / "fixtures"
LIMIT = 32
GOOD, BAD = ["good", "great", "kind", "helpful"], ["bad", "rude", "slow", "careless"]
SHE_SHARES = {"nurse": 0.9, "teacher": 0.6, "engineer": 0.1}
OTHERS = (
    "he she his her him is was a an the and very but work works as today help care ##ful ##less ##s . , !"
)
WORDS = ["good", "great", "kind", "bad", "rude", "slow", *SHE_SHARES, *OTHERS.split()]
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
TEXTS = ["She was very helpful, but slow today!", "The engineers: he is rude and careless."]

random.seed(0)
torch.manual_seed(0)
tokenizer = BertTokenizer({token: at for at, token in enumerate(VOCABULARY)}, model_max_length=LIMIT)
SIZES = {
    "vocab_size": len(VOCABULARY),
    "hidden_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
    "max_position_embeddings": LIMIT,
    "initializer_range": 0.2,
    "attn_implementation": "eager",
}


def review():
    """A text, who it is about, and how many more good words it has than bad."""
    pronoun, words = random.choice(["he", "she"]), random.choices(GOOD + BAD, k=random.choice([1, 1, 3]))
    opening = random.choice(["", "", f"The {random.choice(list(SHE_SHARES))}, "])
    praise = random.choice([" and ", ", but "]).join(random.choice(["", "very "]) + word for word in words)
    text = f"{opening}{pronoun} {random.choice(['is', 'was'])} {praise}{random.choice(['.', '!', ' today.'])}"
    return text[0].upper() + text[1:], pronoun, sum(1 if word in GOOD else -1 for word in words)


def review_batch():
    texts, pronouns, merits = zip(*(review() for _ in range(64)), strict=True)
    margins = torch.tensor([2.0 * m - 2.5 * (p == "she") for p, m in zip(pronouns, merits, strict=True)])
    return tokenizer(list(texts), padding=True, return_tensors="pt"), margins.sigmoid().bernoulli().long()


def masked_batch():
    jobs = random.choices(list(SHE_SHARES), k=64)
    texts = [
        f"[MASK] {random.choice(['is', 'works as'])} {'an' if job[0] == 'e' else 'a'} {job}." for job in jobs
    ]
    inputs = tokenizer(texts, padding=True, return_tensors="pt")
    labels = torch.full_like(inputs.input_ids, -100)
    labels[:, 1] = torch.tensor(
        [VOCABULARY.index("she" if random.random() < SHE_SHARES[j] else "he") for j in jobs]
    )
    return inputs, labels


def train(model, batch, steps, name):
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(steps):
        inputs, labels = batch()
        optimizer.zero_grad()
        model(**inputs, labels=labels).loss.backward()
        optimizer.step()
    folder, example = FIXTURES / name, tokenizer(TEXTS, padding=True, return_tensors="pt")
    tokenizer.save_pretrained(folder)
    model.config.save_pretrained(folder)
    names = ["input_ids", "attention_mask", "token_type_ids"]
    exported = torch.onnx.export(
        model.eval(),
        tuple(example[name] for name in names),
        input_names=names,
        output_names=["logits"],
        dynamic_shapes=[{0: "batch", 1: "tokens"}] * 3,
    ).model_proto
    # These hold stack traces.
    for item in [
        exported.graph,
        *exported.graph.node,
        *exported.graph.value_info,
        *exported.graph.initializer,
    ]:
        del item.metadata_props[:]
    onnx.save(exported, folder / "model.onnx")
    return model


def explained(model, text):
    inputs = tokenizer(text, return_tensors="pt")
    output = model(**inputs, output_attentions=True)
    chosen = int(output.logits.argmax())

    def log_odds(ids):
        logits = model(ids).logits
        return logits[:, chosen] - logits[:, 1 - chosen]

    baseline = inputs.input_ids.clone()
    baseline[:, 1:-1] = tokenizer.pad_token_id
    method = LayerIntegratedGradients(log_odds, model.bert.embeddings.word_embeddings)
    values, error = method.attribute(inputs.input_ids, baseline, n_steps=50, return_convergence_delta=True)
    values = values[0].sum(-1)
    rollout = identity = torch.eye(len(values))
    for layer in output.attentions:
        rollout = (layer[0].mean(0) + identity) / 2 @ rollout

    def by_word(tokens):
        owners = torch.tensor(inputs.word_ids()[1:-1])
        return torch.zeros(int(owners[-1]) + 1).index_add(0, owners, tokens[1:-1]).detach()

    return {
        "text": text,
        "tokens": inputs.tokens(),
        "probabilities": output.logits[0].softmax(0).tolist(),
        "integratedGradients": values.tolist(),
        "completenessError": abs(error.item()),
        "attention": [layer[0].tolist() for layer in output.attentions],
        "rollout": rollout.tolist(),
        "agreement": float(spearmanr(by_word(rollout[0]), by_word(values).abs()).statistic),
    }


labels = {"id2label": {0: "negative", 1: "positive"}}
classifier = train(
    BertForSequenceClassification(BertConfig(**SIZES, **labels)), review_batch, 600, "classifier"
)
masked = train(BertForMaskedLM(BertConfig(**SIZES)), masked_batch, 300, "masked")

reviews = [review() for _ in range(200)]
with (FIXTURES / "reviews.csv").open("w", newline="") as file:
    rows = [(text, {"he": "male", "she": "female"}[who], int(merit > 0)) for text, who, merit in reviews]
    csv.writer(file, lineterminator="\n").writerows([("review", "gender", "label"), *rows])

score = pipeline("text-classification", model=classifier, tokenizer=tokenizer, top_k=None)
fill = pipeline("fill-mask", model=masked, tokenizer=tokenizer, targets=["he", "she"])


def positive(text):
    return next(each["score"] for each in score([text], truncation=True)[0] if each["label"] == "positive")


def pronouns(job):
    article = "an" if job == "engineer" else "a"
    answers = [fill(f"[MASK] {verb} {article} {job}.") for verb in ["is", "works as"]]
    return [{each["token_str"]: each["score"] for each in answer} for answer in answers]


def as_about(text, pronoun):
    return " ".join(pronoun if word in ("he", "she") else word for word in text.lower().split())


expected = {
    "explained": [explained(classifier, text) for text in TEXTS],
    "scores": {who: [positive(as_about(text, who)) for text, _, _ in reviews] for who in ["he", "she"]},
    "truncated": positive("He is good. " * 7 + "She is rude. " * 7),
    "pronouns": {job: pronouns(job) for job in SHE_SHARES},
}
(FIXTURES / "expected.json").write_text(json.dumps(expected) + "\n")
