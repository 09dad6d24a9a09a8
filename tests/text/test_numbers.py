"""Numbers in news style. The generated cases are spelt by unicode-rbnf, from CLDR's rules."""

import random
import re
from decimal import Decimal
from functools import cache

import pytest
from unicode_rbnf import FormatPurpose, RbnfEngine

from asrun.text.clean import Style, published
from tests.text.saying import clean, sentence

WRITTEN = """
Prices rose three point five percent in twenty twenty four. | Prices rose 3.5% in 2024.
It will cost two hundred and fifty million Euros. | It will cost €250 million.
It costs two dollars fifty, or five dollars and five cents. | It costs $2.50, or $5.05.
Profit was nine cents a share. | Profit was $0.09 a share.
Milk rose nine cents. | Milk rose 9 cents.
They paid two million pounds for nine million pounds of oats. | They paid £2 million for 9 million pounds of oats.
Between one hundred and two hundred people came. | Between 100 and 200 people came.
It grew two to three percent, or five to ten million dollars. | It grew 2% to 3%, or $5 to $10 million.
It rose in twenty nineteen to five percent. | It rose in 2019 to 5%.
Sales fell by point four percent to eight and a half million. | Sales fell by 0.4% to 8.5 million.
Some forty one hundred or two thousand, five hundred left. | Some 4,100 or 2,500 left.
We saw twenty and thirty and forty. | We saw 20 and 30 and 40.
twenty three states agreed. | Twenty-three states agreed.
A five year old got a thirty day ban. | A 5-year-old got a 30-day ban.
Turn to slide seven. | Turn to slide 7.
The bus leaves at seven forty five. | The bus leaves at 7:45.
The bus leaves at seven hundred forty five tonight. | The bus leaves at 7:45 tonight.
The bus leaves at 745 in the morning. | The bus leaves at 7:45 in the morning.
She leaves at one hundred and one. | She leaves at 101.
We open at nine oh five AM and close at five PM. | We open at 9:05 a.m. and close at 5 p.m.
In the nineteen eighties, in nineteen oh five and in two thousand one. | In the 1980s, in 1905 and in 2001.
We may first meet on may thirty first twenty twenty one. | We may first meet on May 31, 2021.
On January six twenty twenty one or june twenty twenty. | On January 6, 2021 or June 2020.
It is his twelfth time in the twenty first century. | It is his 12th time in the 21st century.
They won three to one on Sunday and beat Leeds two nil. | They won 3-1 on Sunday and beat Leeds 2-0.
The bill passed two twenty to two eleven. | The bill passed 220-211.
Call oh eight hundred, five five five, oh one two three. | Call 0800 555 0123.
Call one eight hundred five five five one two one two. | Call 1-800-555-1212.
The G seven met on COVID nineteen and five G in Q two. | The G7 met on COVID-19 and 5G in Q2.
See bbc dot co dot uk slash news, or more at Harbour News dot com. | See bbc.co.uk/news, or more at HarbourNews.com.
Email desk at example dot org. | Email desk@example.org.
She won six four, three six, seven five. | She won 6-4, 3-6, 7-5.
They beat the Hawks one oh five to ninety eight. | They beat the Hawks 105-98.
The M twenty five and the A three oh three are shut at junction five. | The M25 and the A303 are shut at junction 5.
Flight MH three seventy was a Boeing seven seven seven. | Flight MH370 was a Boeing 777.
Delays on I ninety five and Highway one oh one. | Delays on I-95 and Highway 101.
It is at sixteen hundred Mill Road. | It is at 1600 Mill Road.
We are on one oh one point five FM at oh six hundred GMT. | We are on 101.5 FM at 0600 GMT.
Two to four inches fell at minus five. | 2 to 4 inches fell at minus 5.
It opens from seven thirty to nine PM. | It opens from 7:30 to 9 p.m.
He was in his forties in the late eighteen hundreds. | He was in his 40s in the late 1800s.
It costs four pounds fifty in Leeds. | It costs £4.50 in Leeds.
He lost twenty pounds once he paid a trainer. | He lost 20 pounds once he paid a trainer.
They recalled two million pounds. | They recalled 2 million pounds.
From five million to ten million dollars. | From $5 million to $10 million.
The party is up two to thirty five percent. | The party is up 2 to 35%.
It was twenty nineteen's worst storm. | It was 2019's worst storm.
The toll is one hundred and twenty this morning. | The toll is 120 this morning.
It stood at two hundred and thirty tonight. | It stood at 230 tonight.
The fire broke out at 745 this morning. | The fire broke out at 7:45 this morning.
Police came around two fifteen this afternoon. | Police came around 2:15 this afternoon.
It's five thirty in the morning, and the time is now 531. | It's 5:30 in the morning, and the time is now 5:31.
It fell on September eleventh two thousand one. | It fell on September 11, 2001.
We expect twenty to twenty five cents a share. | We expect $0.20 to $0.25 a share.
It earned a dollar twenty five a share. | It earned $1.25 a share.
He paid ten dollars, twenty cents more than before. | He paid $10, 20 cents more than before.
Support rose three to forty percent. | Support rose 3 to 40%.
He paid a fifty pound fine for a twenty pound turkey. | He paid a £50 fine for a 20 pound turkey.
Rates stand at one point five percent. | Rates stand at 1.5%.
She won gold at London twenty twelve and the twenty nineteen title. | She won gold at London 2012 and the 2019 title.
Temperatures rose in the summer of twenty twenty one. | Temperatures rose in the summer of 2021.
"""
LEFT = """
One of them is one in five, and no one came one-on-one.
We expect two to three hundred, or twenty to thirty thousand.
At one point five people left, and at this point four stayed.
It costs nineteen ninety nine.
That was twenty thirty years ago.
It is a thirty second advert for the two thousand first responders.
The index closed at seven forty five.
The index closed at 745.
The scale starts at 350.
He leaves at 101, the oldest member.
The jet lands at 150 with its flaps down.
It is a tenth, or twenty five hundredths.
A million people said so a hundred times.
Several hundred thousand came, fifty fifty.
In twenty twenty two thousand people left.
It is between two hundred and fifty.
He likes Formula One and Twenty One Pilots.
We tried plan B two days later.
He lost three to four in the fire.
Call out one two three four five six seven.
After the dot com bubble we met at ten to five.
Wales beat France twenty nineteen, and Italy lost twenty seventeen.
It is yours for nineteen ninety nine.
On the platform two men cheered the under twenty ones.
He got the A two years ago.
Call thirteen hundred two two two seven seven four.
We are on twelve thirty AM and on FM.
The yen was at 150 this morning.
It was 110 this afternoon in Phoenix, and it's now 105.
Officials put it at 130 tonight.
Rooms start at one twenty.
They counted around 120 in the afternoon, and highs top out at one oh five this evening.
Tune to ten ten AM.
It had three million, five hundred of them children.
Highs of eighteen nineteen in the south, or nineteen twenty Celsius.
About twenty twenty five soldiers were killed.
It ended twenty thirteen, after they trailed twenty fourteen at half time.
Ireland edged Wales nineteen sixteen.
The vote was twenty four seven in favour.
The road is shut until twenty thirty tonight, or from twenty hundred hours.
By twenty fifty two thirds will live in cities.
In twenty twenty one in five adults smoked.
At one point twenty five percent were out.
Of the five thousand, two hundred were hurt.
The house sold for one million five.
It will cost one point five to two thousand dollars.
The forty niners sold 10 000 dollars of it.
"""
OTHER_LANGUAGES = [
    ("fr", "Un homme neuf paie deux cent cinquante millions, soit trois virgule cinq pour cent.",
     "Un homme neuf paie 250 millions, soit 3,5\xa0%."),
    ("fr", "Mille mercis, deux ou trois cents fois.", None),
    ("de", "Am dreiundzwanzigsten Mai waren es drei Komma fünf Prozent und acht Tage.",
     "Am 23. Mai waren es 3,5 Prozent und acht Tage."),
    ("de", "Es sind zwei Millionen dreihunderttausend.", None),
    ("es", "Son dos mil millones, entre treinta y cinco.", "Son 2000 millones, entre treinta y cinco."),
    ("it", "I venti del duemilaventiquattro.", "I venti del 2024."),
    ("nl", "Dat was negentien vierentachtig.", None),
    ("pl", "To dwadzieścia pięć lat.", None),
]  # fmt: skip
SCALES = {"million": 10**6, "billion": 10**9, "trillion": 10**12}


@cache
def speller(language):
    return RbnfEngine.for_language(language)


def spelt(number, language="en", purpose=FormatPurpose.CARDINAL):
    return speller(language).format_number(number, purpose).text.replace("\xad", "")


def spoken(number, chance):
    """In one of the ways that a recogniser writes it."""
    words = spelt(number).replace(",", "")
    if chance.random() < 0.5:
        words = re.sub(r"hundred (?!thousand|\w+illion)", "hundred and ", words)
    return words.replace("-", chance.choice("- "))


def some_number(chance, most_digits=13):
    number = chance.randrange(10, 10 ** chance.randint(2, most_digits))
    return max(10, round(number, -chance.randrange(len(str(number)))))


def values(text):
    found = re.findall(r"(\d[\d,]*(?:\.\d+)?)(?: (\w+illion))?", text)
    return [Decimal(digits.replace(",", "")) * SCALES.get(scale, 1) for digits, scale in found]


@pytest.mark.parametrize(("said", "written"), [line.split(" | ") for line in WRITTEN.strip().splitlines()])
def test_news_style(said, written):
    assert clean(said) == written == clean(written)


@pytest.mark.parametrize("said", LEFT.strip().splitlines())
def test_what_is_ambiguous_or_no_figure_stays(said):
    assert clean(said) == said


def test_whole_numbers_and_decimals_keep_their_values():
    chance = random.Random(0)
    for _ in range(600):
        number = some_number(chance)
        unit = chance.choice(["people", "dollars", "percent"])
        assert values(clean(f"We counted {spoken(number, chance)} {unit}.")) == [number]
        whole, fraction = chance.randrange(1000), f"{chance.randrange(1000):03}"[: chance.randint(1, 3)]
        digits = " ".join(chance.choice(["oh", "zero"]) if digit == "0" else spelt(int(digit)) for digit in fraction)
        text = clean(f"It rose {spoken(whole, chance)} point {digits} percent.")
        assert text == f"It rose {whole}.{fraction}%."


def test_two_numbers_are_both_right_or_both_left():
    chance, written = random.Random(1), 0
    for _ in range(800):
        low, high = sorted(some_number(chance, 7) for _ in range(2))
        form = chance.choice(["between {} and {}", "from {} to {}", "{} or {}"])
        text = clean(f"They had {form.format(spoken(low, chance), spoken(high, chance))} cattle.")
        assert values(text) in ([low, high], []), text
        written += bool(values(text))
    assert written > 500


def test_a_count_before_a_time_of_day_keeps_its_value():
    chance = random.Random(3)
    for _ in range(200):
        number = 100 * chance.randint(1, 9) + chance.randrange(60)
        opening = chance.choice(["The toll is", "Arrests stood at", "It rose to about", "Police put it at", "We had"])
        ending = chance.choice(["this morning", "tonight", "yesterday evening"])
        said = f"{opening} {chance.choice([number, spoken(number, chance)])} {ending}."
        assert values(clean(said)) == [number], said


def test_years_ordinals_and_times():
    for year in range(1301, 2100, 3):
        said = spelt(year, purpose=FormatPurpose.YEAR)
        assert values(clean(f"It was built in {said}.")) == [year], said
    for place in range(10, 100):
        text = clean(f"It is the {spelt(place, purpose=FormatPurpose.ORDINAL)} anniversary.")
        assert re.fullmatch(rf"It is the {place}(st|nd|rd|th) anniversary\.", text)
    for hour, minute in ((hour, minute) for hour in range(1, 13) for minute in range(1, 60, 4)):
        said = f"Come at {spelt(hour)} {'oh ' * (minute < 10)}{spelt(minute)} p.m."
        assert clean(said) == f"Come at {hour}:{minute:02} p.m."


@pytest.mark.parametrize("language", ["da", "de", "es", "fr", "it", "nl", "pt"])
def test_other_languages_keep_their_values(language):
    chance, written = random.Random(2), 0
    for _ in range(300):
        number = some_number(chance, 6)
        said = f"Total {spelt(number, language)} kg."
        if (text := clean(said, language)) != said and number < 10**6:
            assert re.sub("[.\xa0]", "", text) == f"Total {number} kg", said
            written += 1
    assert written > 150


@pytest.mark.parametrize(("language", "said", "written"), OTHER_LANGUAGES)
def test_other_languages(language, said, written):
    assert clean(said, language) == (written or said)


def test_a_rewritten_number_keeps_its_times():
    (result,) = published([sentence("About two hundred fifty million euros went.")], Style())
    assert [(word.word, word.start, word.end) for word in result.words] == [
        (" About", 0, 0.25),
        (" €250", 0.25, 1),
        (" million", 1, 1.5),
        (" went.", 1.5, 1.75),
    ]


def test_a_year_that_is_said_in_hundreds_gets_no_comma():
    assert clean("It was built in nineteen hundred and sixty two.") == "It was built in 1962."
    assert clean("It helped in nineteen hundred and sixty two cases.") == "It helped in 1,962 cases."
