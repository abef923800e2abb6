import gzip
import random

import numpy as np
import pytest
from gensim.models import KeyedVectors

from modeling.ml import embeddings
from modeling.ml.corpus import read_corpus
from modeling.ml.data import Document
from modeling.ml.embeddings import Embeddings, word2vec
from modeling.ml.errors import ModelError
from modeling.ml.training import train
from modeling.ml.vector_files import read_vectors
from modeling.ml.vocabulary import Vocabulary

VOCABULARY = Vocabulary(["bleed", "œdème", "[DATE]"])
LINES = "Bleed 1 2\nbleed 9 9\nother 0 0\nœdème 0.5 -1e-1\n[DATE] 3 4\n"
VECTORS = {"bleed": [1, 2], "œdème": [0.5, np.float32(-0.1)], "[DATE]": [3, 4]}


def read(path):
    words, vectors = read_vectors(path, VOCABULARY)
    return dict(zip(words, vectors.tolist(), strict=True))


def test_a_word_needs_two_patients_and_two_texts():
    documents = [
        Document(text="Okafor has atrophy", patient="a"),
        Document(text="Okafor again", patient="a"),
        Document(text="Lindqvist copy", patient="b"),
        Document(text="Lindqvist copy", patient="c"),
        Document(text="ATROPHY, edema"),
        Document(text="edema"),
    ]
    with read_corpus(iter(documents)) as corpus:
        assert corpus.counts == {"atrophy": 2, "edema": 2}
        assert list(corpus) == list(corpus)
        assert next(iter(corpus)) == ["<unknown>", "<unknown>", "atrophy"]
        assert not corpus.has_patient_ids


@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_word2vec_puts_words_of_like_context_together(method, caplog):
    chance = random.Random(0)
    topics = [[f"{topic}{n}" for n in range(30)] for topic in ("brain", "chest")]
    documents = [Document(text=" ".join(chance.sample(topic, 20))) for topic in topics * 100]
    with read_corpus([*documents, Document(text="rare")]) as corpus:
        learnt = word2vec(corpus, method, 12, seed=0)
    vectors = KeyedVectors(12)
    vectors.add_vectors(list(learnt.words), learnt.vectors)
    assert all(word.startswith("brain") for word, _ in vectors.most_similar("brain0", topn=29))
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize(("large", "workers"), [(1000, 2), (10_000, 1)])
def test_word2vec_reports_progress_within_a_pass_and_shares_out_a_large_corpus(monkeypatch, large, workers):
    monkeypatch.setattr(embeddings, "STEP_TOKENS", 250)
    monkeypatch.setattr(embeddings, "PARALLEL_TOKENS", large)
    monkeypatch.setattr("torch.get_num_threads", lambda: 2)
    told = []
    with read_corpus(Document(text=f"no new bleed seen {n}") for n in range(400)) as corpus:
        word2vec(corpus, "cbow", 4, 0, lambda done, message: told.append(done), passes=1)
    assert told == pytest.approx(np.arange(0, 1, workers / 8))


def test_embeddings_are_reused_only_while_corpus_and_recipe_hold(synthetic):
    examples = synthetic.examples(60, 1)

    def embeddings_for(count, earlier, **changes):
        settings = synthetic.settings(**{"model": "cnn", "embedding": "cbow", "max_epochs": 1, **changes})
        corpus = (example for example in examples[:count])
        return train(
            synthetic.tasks, examples[:12], examples[12:24], corpus, settings, embeddings=earlier
        ).embeddings

    first = embeddings_for(40, None)
    kept = Embeddings.from_bytes(first.to_bytes())
    np.testing.assert_array_equal(kept.vectors, first.vectors)
    assert embeddings_for(43, kept) is kept
    assert embeddings_for(60, kept) is not kept
    assert embeddings_for(40, kept, width=8).width == 8


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", LINES.encode()),
        ("fasttext.vec", f"5 2\n{LINES}".replace("\n", " \n").encode()),
        ("windows.txt", f"\ufeff5 2\n\n{LINES}".replace("\n", "\r\n").replace(" ", "\t").encode()),
        ("spaces.txt", f"{LINES}. . . 7 7\n\u00a0 8 8\n".encode()),
        ("packed.txt.gz", gzip.compress(LINES.encode(), mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_text_files_of_vectors(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read(tmp_path / name) == VECTORS


def test_a_binary_file_written_by_gensim(tmp_path):
    vectors, path = KeyedVectors(2), tmp_path / "vectors.bin"
    vectors.add_vectors(list(VECTORS), np.array(list(VECTORS.values())))
    vectors.save_word2vec_format(str(path), binary=True)
    assert read(path) == VECTORS
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(ModelError, match="ends at vector 3 of 3"):
        read(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("bleed 1 2\nother 1 2 3\n", "vectors.txt: line 2 has 3 numbers, where 2 are expected"),
        ("bleed 1,5 2\n", "line 1 has a value that is not a number"),
        ("bleed nan 2\n", "line 1 has a value that is not a number"),
        ("bleed,1,2\n", "each line needs a word and 2 to 2000 numbers"),
        ("other 1 2\n", "has no vectors for the words of these reports"),
        (None, "cannot be read"),
    ],
)
def test_bad_files_of_vectors(tmp_path, content, message):
    if content:
        (tmp_path / "vectors.txt").write_text(content, encoding="utf-8")
    with pytest.raises(ModelError, match=message):
        read(tmp_path / "vectors.txt")


def test_a_network_starts_from_the_users_vectors_and_does_not_record_their_folder(synthetic, tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("hemorrhage 1 0 0\ninfarct -1 0 0\n", encoding="utf-8")
    model = synthetic.train(model="cnn", embedding="file", vectors_file=str(path), max_epochs=1)
    learnt = model.scorers["cnn"][0].network.embedding.cpu().numpy()
    gap = learnt[model.vocabulary.numbers["hemorrhage"]] - learnt[model.vocabulary.numbers["infarct"]]
    np.testing.assert_allclose(gap / np.linalg.norm(gap), [1, 0, 0], atol=0.2)
    assert model.summary.settings["vectors_file"] == "mine.txt"
