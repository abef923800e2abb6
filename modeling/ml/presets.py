"""Every model that can be trained, by name."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class NetworkPreset:
    title: str
    embedding: str = "skipgram"
    width: int = 200
    filter_widths: tuple[int, ...] = (2, 3, 4, 5)
    filters: int = 64  # of each width
    attention_filters: int = 0
    scale_attention: bool = True
    attention_penalty: float = 0.0  # without it, most words of a report end up highlighted
    dense: int = 0
    dropout: float = 0.2
    embedding_dropout: float = 0.0
    context: bool = False  # whether it reads negation, and starts from the rules


@dataclass(frozen=True)
class BagPreset:
    """A bag-of-words model."""

    title: str
    classifier: str
    weighting: str = "tfidf"
    drop_stop_words: bool = False
    stem: bool = False
    pairs: bool = False  # adjacent words as well as single ones
    context: bool = False  # whether it reads negation, and starts from the rules


_OBEID = NetworkPreset("", "random", filter_widths=(3, 4, 5), filters=200, dense=200, embedding_dropout=0.2)

_NAM = NetworkPreset("Attention model", attention_filters=10, attention_penalty=0.02)

NETWORKS = {
    "context-nam": replace(_NAM, title="Attention model with context", context=True),
    "context-cnn": NetworkPreset("CNN with context", context=True),
    "nam": _NAM,
    "nam-published": NetworkPreset(
        "Attention model as published", attention_filters=10, scale_attention=False
    ),
    "cnn": NetworkPreset("Shin's CNN"),
    "obeid-d50": replace(_OBEID, title="Obeid's CNN, D50", width=50),
    "obeid-d200": replace(_OBEID, title="Obeid's CNN, D200"),
    "obeid-w2v": replace(_OBEID, title="Obeid's CNN, word2vec", embedding="skipgram"),
}

_SHIN_CLASSIFIERS = {"logistic": "Logistic regression", "svm": "SVM", "forest": "Random forest"}
_SHIN_WEIGHTINGS = {"tf": "TF", "tfnorm": "normalised TF", "binary": "binary", "tfidf": "TF-IDF"}
SHIN_BASELINES = {
    f"{classifier}-{weighting}": BagPreset(
        f"{classifier_title}, {weighting_title}", classifier, weighting, drop_stop_words=weighting != "tfidf"
    )
    for classifier, classifier_title in _SHIN_CLASSIFIERS.items()
    for weighting, weighting_title in _SHIN_WEIGHTINGS.items()
}

OBEID_BASELINES = {
    f"obeid-{name}": BagPreset(title, classifier, drop_stop_words=True, stem=True)
    for name, classifier, title in [
        ("bayes", "bayes", "Naive Bayes"),
        ("lasso", "lasso", "Lasso"),
        ("tree", "tree", "Decision tree"),
        ("forest", "wide-forest", "Random forest, 201 trees"),
        ("svm", "rbf", "RBF SVM"),
        ("mlp", "mlp", "Multilayer perceptron"),
    ]
}

_LINEAR = BagPreset("Linear model of words and pairs", "weighted-logistic", "contrast", pairs=True)
BAGS = {
    "context-linear": replace(_LINEAR, title="Linear model with context", stem=True, context=True),
    "svm": replace(SHIN_BASELINES["svm-tfidf"], title="TF-IDF SVM"),
    "linear": _LINEAR,
    **SHIN_BASELINES,
    **OBEID_BASELINES,
}

PHRASES = "rules"
LISTS = ("keywords", "icd")
RULES = {PHRASES: "Rules", "keywords": "Keyword patterns", "icd": "ICD codes", "majority": "Majority label"}

AUTO = "auto"
AUTO_MEMBERS = ("context-nam", "context-cnn", "context-linear")
MEAN = "mean"

ENCODER = "encoder"
MEAN_WITH_ENCODER = "mean-encoder"
DEFAULT_ENCODER = "thomas-sounack/BioClinical-ModernBERT-base"

TITLES = {
    AUTO: "Best per question",
    **{name: preset.title for name, preset in NETWORKS.items()},
    **{name: preset.title for name, preset in BAGS.items()},
    **RULES,
    ENCODER: "Pretrained encoder",
    MEAN: "Mean of the attention, CNN and linear models",
    MEAN_WITH_ENCODER: "Mean of the usual models and the encoder",
}
MODEL_NAMES = tuple(name for name in TITLES if name not in (MEAN, MEAN_WITH_ENCODER))
EMBEDDING_METHODS = ("skipgram", "cbow", "random", "file")
