"""The English words that the rule-based reader knows."""

from moodline.dialogue import Emotion


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# An underscore joins the words of a phrase.
_STATES: dict[Emotion, str] = {
    "neutral": """neutral neutrally neutrality calm calmly calmer calmness calms calmed calming_down
        composed composure unemotional emotionless impassive unmoved unfazed unruffled indifferent
        indifference matter_of_fact matter_of_factly businesslike evenly even_tone even_tempered
        even_keel level_headed level_tone steady placid serene relaxed at_ease dispassionate
        no_emotion little_emotion without_emotion no_strong_emotion no_strong_emotions
        no_strong_feeling no_strong_feelings no_particular_emotion settles_down settled_down
        cools_down cooled_down his_cool her_cool their_cool""",
    "happiness": """happy happily happier happiness joy joyful joyfully joyous glad gladly
        gladness pleasure delightedly cheerful cheerfully cheerfulness cheery relief relieved
        grateful gratefully gratitude thankful amusement satisfaction contented contentment upbeat
        proud proudly overjoyed good_mood good_spirits light_hearted lighthearted laughs laughed
        laughing smiles smiled smiling grins grinned grinning beams beamed beaming cheers_up
        cheered_up brightens brightened""",
    "sadness": """sad sadly sadder sadness unhappy unhappily unhappiness sorrow sorrowful grief
        grieving grieves disappointment dejected dejection downcast despondent despair depressed
        gloom gloomy glum miserable misery melancholy heartbroken distraught distressed tearful
        tearfully tears cry cries cried crying weeps wept sobs sobbed sobbing remorse remorseful
        regretful low_spirits crestfallen""",
    "surprise": """astonishment amazement disbelief incredulous incredulously taken_aback
        off_guard speechless dumbfounded flabbergasted gasps gasped""",
    "excited": """excitedly excitement enthusiastic enthusiastically enthusiasm eager eagerly
        eagerness ecstatic elated elation exuberant euphoric exhilarated""",
    "frustration": """frustration frustrations annoyance irritation irritable irritably
        exasperation impatient impatiently impatience fed_up displeased displeasure dissatisfied
        dissatisfaction disgruntled grumpy grumbles grumbled loses_patience lost_patience""",
    "anger": """angry angrily angrier furious furiously fury rage raging livid irate mad hostile
        hostility indignant indignantly indignation incensed seething fuming shouts shouted
        shouting yells yelled yelling snaps snapped lashes_out lashed_out his_temper her_temper
        their_temper""",
}
# In "the delay annoyed Hugo", the feeling is the object's.
_CAUSING_VERBS: dict[Emotion, str] = {
    "happiness": "delight please amuse gladden satisfy",
    "sadness": "sadden upset disappoint dismay devastate hurt dishearten",
    "surprise": "surprise shock astonish amaze stun startle astound",
    "excited": "excite thrill",
    "frustration": "frustrate annoy irritate exasperate irk",
    "anger": "anger enrage infuriate outrage",
}
_ALSO_STATES = _words("delight upset dismay hurt surprise shock thrill anger outrage")


def _forms(verb: str) -> tuple[str, str, str]:
    """The forms in -s, -ed and -ing."""
    if verb.endswith("fy"):
        return verb[:-1] + "ies", verb[:-1] + "ied", verb + "ing"
    stem = verb + verb[-1] if verb in ("stun", "upset") else verb.removesuffix("e")
    return verb + "s", stem + "ed", stem + "ing"


CAUSES: dict[str, Emotion] = {
    form: emotion
    for emotion, verbs in _CAUSING_VERBS.items()
    for verb in verbs.split()
    for form in (verb, *_forms(verb))
}
STATES: dict[tuple[str, ...], Emotion] = {
    tuple(phrase.split("_")): emotion
    for emotion, phrases in _STATES.items()
    for phrase in phrases.split()
} | {
    (form,): emotion
    for form, emotion in CAUSES.items()
    if form.endswith("ed") or form in _ALSO_STATES
}

DETERMINERS = _words("the a an this these those")
TITLES = _words("mr mrs ms dr prof miss sir hon")
SUBJECT_PRONOUNS = {"he": "he", "she": "she", "they": "they"}
OBJECT_PRONOUNS = {"him": "he", "her": "she", "them": "they"}
POSSESSIVE_PRONOUNS = {"his": "he", "her": "she", "their": "they"}
EVERYONE = _words(
    "everyone everybody the_group the_team all_participants the_participants all_speakers "
    "the_speakers all_of_them they_all both_speakers both_participants"
)
OTHERS = _words("the_others everyone_else everybody_else the_rest the_other_participants")
PAIR = _words("both the_two the_pair")

CLAUSE_OPENERS = _words(
    "and but while whereas when whenever as because since although though yet so then until "
    "once if whether that after before later finally meanwhile now soon eventually initially "
    "afterwards first last which where how why , ; : ( ) - – —"
)
SUBORDINATORS = _words("when as because since that after before if whether once how why")
CONTRASTS = _words("but only just yet instead while whereas although though and then when until")
PREPOSITIONS = _words("to with at by for about of from on in into towards toward over against")
LINKING_VERBS = _words(
    "is was are were be been being becomes became become becoming gets got get getting grows "
    "grew grow growing feels felt feel feeling seems seemed seem sounds sounded sound looks "
    "looked appears appeared remains remained remain remaining stays stayed stay staying turns "
    "turned turn expresses expressed expressing shows showed showing reacts reacted reacting"
)
MAKING_VERBS = _words("make makes made making leave leaves left leaving gives gave brings brought")
NEGATIONS = _words("not n't no never neither nor without hardly nobody none far rather")
HYPOTHETICALS = _words("if whether would might could should will 'll pretends pretended")
MOOD_NOUNS = _words(
    "mood moods tone emotion emotions emotional feeling feelings voice manner attitude reaction "
    "response demeanor demeanour trajectory state spirits"
)
