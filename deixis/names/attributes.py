"""The attribute words of Kinghorn et al., Tables 1 and 2, in the order that the LSTMs say them."""

from deixis.names.lists import listed

PERSON_GROUPS = {
    "hair colour": listed("brown hair, blonde hair, black hair, grey hair"),
    "hair style": listed("wavy hair, curly hair, straight hair, bald, bangs, receding hairline"),
    "age": listed("child, youth, middle aged, senior"),
    "gender": listed("male, female"),
    "ethnicity": listed("asian, white, indian"),
    "accessories": listed("glasses, sunglasses, lipstick, necklace, necktie"),
    "facial hair": listed("goatee, moustache"),
}
OBJECT_GROUPS = {
    "colour": listed("black, blue, brown, grey, green, orange, pink, red, violet, white, yellow"),
    "pattern": listed("spotted, striped"),
    "shape": listed("long, round, rectangular, square"),
    "texture": listed("furry, smooth, rough, shiny, metallic, vegetation, wooden, wet"),
}
GROUPS = {"person": PERSON_GROUPS, "object": OBJECT_GROUPS}

PERSON_ATTRIBUTES = tuple(word for words in PERSON_GROUPS.values() for word in words)
OBJECT_ATTRIBUTES = tuple(word for words in OBJECT_GROUPS.values() for word in words)

# Ethnicity belongs to the PubFig experiment alone: no description may use it.
SPOKEN_PERSON_GROUPS = {name: words for name, words in PERSON_GROUPS.items() if name != "ethnicity"}

IMAGENET_SPELLINGS = {"grey": "gray"}
PUBFIG_COLUMNS = {word: word.title() for word in PERSON_ATTRIBUTES} | {
    "blonde hair": "Blond Hair",
    "grey hair": "Gray Hair",
    "female": "Male",  # negated
    "glasses": "Eyeglasses",
    "lipstick": "Wearing Lipstick",
    "necklace": "Wearing Necklace",
    "necktie": "Wearing Necktie",
    "moustache": "Mustache",
}
