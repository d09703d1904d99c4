import pytest

from moodline.dialogue import Dialogue, Utterance
from moodline.understanding.language import foreign_language


def talk(text):
    return Dialogue(utterances=[Utterance(text=line) for line in text.split("|")])


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("German", "Guten Tag, was kann ich für Sie tun?|Mein Paket ist nicht angekommen."),
        ("Spanish", "Hola, ¿qué tal?|Muy mal, he perdido el tren otra vez.|Vaya, lo siento."),
        ("French", "Bonjour.|Je suis vraiment déçue, personne ne m'a rappelée."),
        ("Dutch", "ja dat weet ik niet|we moeten morgen nog even over de begroting praten"),
        ("Portuguese", "Bom dia, tudo bem?|Não, a minha encomenda ainda não chegou."),
        ("Russian", "Привет, как дела?|Плохо, я опять опоздал."),
        ("Chinese", "你好，请问有什么可以帮您？|我的包裹还没有到。"),
        ("Japanese", "こんにちは。|荷物がまだ届いていません。"),
        ("Hindi", "नमस्ते, आप कैसे हैं?|मेरा सामान अभी तक नहीं आया।"),
    ],
)
def test_names_the_language(language, text):
    assert foreign_language(talk(text)) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Ja.|Nein.",
        "Mm-hmm.|Uh.|Yeah.|Okay.|Um, so|Hmm.|Uh-huh.|Oh.|Ah.|Yep.|Mm.|Nah.|Ooh.|Erm.",
        "uh the the um L_C_D_ uh i i it's uh|yeah yeah no|w w we mm",
        "Giuseppe?|Here.|Francesca Rossi?|Yes.|Alessandro Bianchi?|Present.|Mario Esposito?",
        "WHERE IS MY ORDER|IT SHIPPED ON MONDAY|OK THANKS VERY MUCH",
        "lol|omg|brb|idk tbh|ok thx|np|gtg|cya|lmao|ikr|smh",
        "4417 2290|12:30|£40.50|2024-03-01|0207 946 0000|99 98 97 96 95 94",
        "She just said je ne sais pas and left.|Well, we can ask her again on Monday.",
    ],
)
def test_terse_or_disfluent_english_is_not_foreign(text):
    assert foreign_language(talk(text)) is None


def test_an_english_greeting_does_not_hide_the_rest():
    rest = "|".join(f"Wir haben am Tag {n} lange über den Haushalt gesprochen." for n in range(40))
    assert foreign_language(talk(f"Hello everyone, and welcome to the call.|{rest}")) == "German"
