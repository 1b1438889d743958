import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from deixis.captioning.keywords import CaptionReader, as_keywords
from deixis.errors import InputError
from deixis.names.attributes import OBJECT_ATTRIBUTES, PERSON_ATTRIBUTES
from deixis.names.objects import COCO_OBJECTS, ILSVRC13_OBJECTS
from deixis.names.scenes import SCENES
from deixis.text.ethnicity import without_ethnicity
from deixis.text.parsing import head_noun, parse
from deixis.text.tokens import as_sentence, caption_words, tokenize
from deixis.text.word_vectors import read_vectors
from tests.support.running import python

COMMON = tokenize("the a man dog red left of on with and that is holding next to it's asian white")


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("The desk with beer on it.", [("the desk", "", -1), ("beer", "with on it", 0)]),
        ("a black and white cat", [("a black and white cat", "", -1)]),
        (
            "the kite to the left of the book",
            [("the kite", "", -1), ("the book", "to the left of", 0)],
        ),
        ("the closest chair", [("the closest chair", "", -1)]),
        (
            "a man with a slice of pizza",
            [("a man", "", -1), ("a slice", "with", 0), ("pizza", "of", 1)],
        ),
        ("very quickly", [("very quickly", "", -1)]),
    ],
)
def test_parses(text, tree):
    found = [(" ".join(m.phrase), " ".join(m.relation), m.parent) for m in parse(tokenize(text))]
    assert found == tree


@given(st.lists(st.sampled_from(COMMON), max_size=14).map(" ".join) | st.text(max_size=40))
def test_any_text_parses_to_a_tree_that_loses_no_word(text):
    words = tokenize(text)
    mentions = parse(words)
    assert mentions[0].parent == -1
    assert all(0 <= mention.parent < index for index, mention in enumerate(mentions) if index)
    assert {w for m in mentions for w in m.phrase + m.relation} | {"and"} == {*words, "and"}


def test_capitals_punctuation_and_emoji_change_no_token():
    assert tokenize("  The MAN\u2019S dog, left!! \U0001f436") == tokenize("the man 's dog left")
    assert head_noun(tokenize("the tall street lamp on the left")) == "lamp"


def test_captions_keep_hyphens_and_pauses():
    assert (
        as_sentence(caption_words("A man's T-shirt; a dog, too; ")) == "a man's t-shirt; a dog, too"
    )


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("an asian man", "a man"),
        ("a white old woman and two black men", "an old woman and two men"),
        ("a dark-skinned boy near an indian elephant", "a boy near an elephant"),
        ("a man in white with a black dog", "a man in white with a black dog"),
    ],
)
def test_ethnicity_is_dropped(said, kept):
    assert without_ethnicity(said.split()) == kept.split()


@given(st.lists(st.sampled_from(COMMON), max_size=10))
def test_no_order_of_words_lets_ethnicity_through(words):
    kept = " ".join(without_ethnicity(words))
    assert "asian" not in kept and "white man" not in kept


def test_captions_reduce_to_what_the_stages_can_say():
    captions = ["Two women on a gray sofa in a living room.", "An orange cat by some hot dogs."]
    objects, scene = CaptionReader(COCO_OBJECTS).read(list(map(caption_words, captions)))
    expected = ["orange", "cat", "grey", "couch", *["hot dog"] * 3, "female", "person", "person"]
    assert as_keywords(objects, scene) == [*expected, "living room"]


def test_the_vocabularies_have_the_papers_sizes():
    lists = PERSON_ATTRIBUTES, OBJECT_ATTRIBUTES, SCENES, ILSVRC13_OBJECTS, COCO_OBJECTS
    assert [len(set(names)) for names in lists] == [26, 25, 205, 200, 80]


@pytest.mark.parametrize("name", ["v.bin", "v.bin.gz", "v.txt", "v.kv", "apart.model"])
def test_word_vectors_load_from_each_format(name, tmp_path):
    vectors, path = KeyedVectors(2), tmp_path / name
    vectors.add_vectors(["dog", "Paris"], np.array([[1, 2], [3, 4]], np.float32))
    if path.suffix in (".kv", ".model"):
        vectors.save(str(path), separately=["vectors"] if "apart" in name else None)
    else:
        vectors.save_word2vec_format(str(path), binary=".bin" in name)
    assert read_vectors(path, ["paris", "zzz", "dog"]).tolist() == [[3, 4], [0, 0], [1, 2]]


def test_saved_vectors_run_no_code(tmp_path):
    (tmp_path / "v.kv").write_bytes(pickle.dumps(print))
    with pytest.raises(InputError, match="refused"):
        read_vectors(tmp_path / "v.kv", ["dog"])


def test_the_parser_loads_without_nltk_and_leaves_textblob_whole():
    code = (
        "import sys; from deixis.text.tagging import tag; "
        "print(tag(['dog']), 'nltk' in sys.modules); from textblob import TextBlob"
    )
    assert python("-c", code).stdout.strip() == "['NN'] False"
