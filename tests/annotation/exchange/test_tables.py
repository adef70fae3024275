"""Lists and tables, as people save them."""

import gzip
from datetime import date

import pytest

from tests.annotation.exchange.samples import KY, RU, faults, ods, opened, read, xlsx

CLEAN = [("ru", RU, ["12345", "3-38"]), ("ky", KY, ["007"])]
TABLE = f'query,language,codes\n"{RU}",ru,12345 3-38\n{KY},ky,007\n'
ROWS = [["Запрос", "Язык", "Код 1", "Код 2"], [RU, "RU", 12345, "3-38"], [KY, "kg", "007"]]
SAVED = {
    "clean": TABLE,
    "with a BOM": TABLE.encode("utf-8-sig"),
    "UTF-16 with tabs": f"query\tlanguage\tcodes\r\n{RU}\tru\t12345,3-38\r\n{KY}\tky\t007".encode("utf-16"),
    "gzipped": gzip.compress(TABLE.encode()),
    "old Mac line ends": TABLE.replace("\n", "\r"),
    "Russian Excel": f'Запрос;Язык;Коды документов\r\n{RU};RU;"12345; 3-38"\r\n{KY};kg;007\r\n;;\r\n',
    "Kyrgyz headings": f"ТИЛ;Сурам;Документтердин коддору\nорусча;{RU};12345.0, 3–38\nкыргызча;{KY};007\n",
    "a title and blank rows": f"Запросы,,\n\n,,\n{TABLE}\n\n",
    "a separator hint": f"sep=,\n{TABLE}",
    "a row of totals": f"{TABLE}Итого:,,2\n",
    "two lists joined": TABLE + TABLE,
    "padded": f' Query , Language , Codes \n "{RU}", ru , 12345 3-38 \n {KY} , ky , 007\n',
    "other columns": f"№;Запрос *;Автор;Коды (через запятую)\n1;{RU};А;12345, 3-38\n2;{KY};Б;007\n",
    "a cell that reads as a heading": f"Запрос;Вид;Коды\n{RU};вопрос;12345 3-38\n{KY};вопрос;007\n",
    "a code a row": f"query;docid\n{RU};12\u00a0345,0\n{KY};007\n{RU};https://cbd.minjust.gov.kg/3-38\n",
    "a pasted list": f"query|codes\n{RU}|['12345', '3-38']\n{KY}|[\"007\"]\n",
    "XLSX": xlsx(ROWS),
    "XLSX with a title and a margin": xlsx([["Список"], [], *([None, *row] for row in ROWS)]),
    "XLSX with a sheet a language": xlsx([["Как заполнять"]], ROWS[:2], ROWS[::2]),
    "ODS": ods(ROWS),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(form):
    assert read(SAVED[form]) == CLEAN


def test_a_cell_under_the_header_is_not_taken_for_it():
    assert read(f"Запрос;Вид\n{RU};вопрос\n{KY};тема\n") == [("ru", RU, []), ("ky", KY, [])]


def test_windows_1251_is_read():
    assert read(f"Запрос;Язык\r\n{RU};ru\r\n".encode("cp1251")) == [("ru", RU, [])]


@pytest.mark.parametrize("top", ["", "Запрос\n", "Запросы\n\nЗапрос\n"])
@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
def test_a_plain_list_keeps_the_commas_of_its_queries(name, top):
    assert read((name, f"{top}{RU}\n\n{KY}, эгер; стаж аз\n")) == [
        ("ru", RU, []),
        ("ky", f"{KY}, эгер; стаж аз", []),
    ]


def test_quotes_are_a_spreadsheets_in_csv_and_the_writers_in_txt():
    assert read(("a.csv", '"закон ""О воде"""'), language="ru")[0][1] == 'закон "О воде"'
    assert read(("a.txt", '"закон о воде"'), language="ru")[0][1] == '"закон о воде"'


def test_a_query_with_the_shape_of_a_qrel_is_a_query():
    assert read(("a.txt", "статья 5 часть 2\n"), language="ru") == [("ru", "статья 5 часть 2", [])]


@pytest.mark.parametrize(
    "written",
    ["мар.38", "Mar-38", "01.03.1938", "3/1/1938", "1938-03-01 00:00:00", "03.апр", "4, март 1938", "#ИМЯ?"],
)
def test_a_code_that_became_a_date_is_refused_with_its_row(written):
    [fault] = faults(f"Запрос;Коды\n{KY};4\n\n{RU};{written}\n")
    assert fault.startswith("list.csv, row 4: A spreadsheet has turned a document code into a date")


@pytest.mark.parametrize(("cell", "lost"), [(date(1938, 3, 1), "a date"), (4.112309, "a fraction")])
def test_a_workbooks_date_or_fraction_is_no_code(cell, lost):
    [fault] = faults(xlsx([[], ["query", "codes"], [RU, cell]]))
    assert fault.startswith(
        f"list.xlsx [Sheet1], row 3: A spreadsheet has turned a document code into {lost}"
    )


@pytest.mark.parametrize("code", ["3-38", "12-12", "4-5-2021", "may", "1.5", "a.pdf", "0404", "market-5"])
def test_a_code_that_only_resembles_a_date_or_a_number_stays(code):
    assert read(f"query;codes\n{RU};{code}\n")[0][2] == [code]


def test_digits_that_may_be_one_number_are_pointed_out():
    assert "row 2: Digits in groups of three" in opened(f"query;codes\n{RU};112 309\n").notes[0]


@pytest.mark.parametrize("language", ["", "ky"])
@pytest.mark.parametrize("wording", [KY, "жаңы мыйзам качан кабыл алынат", "үй салыгы"])
def test_kyrgyz_letters_that_became_question_marks_are_refused_with_the_row(wording, language):
    [fault] = faults(f"Запрос;Язык\n{RU};ru\n{wording};{language}\n".encode("cp1251", "replace"))
    assert fault.startswith("list.csv, row 3: Kyrgyz letters")


@pytest.mark.parametrize(
    "wording", ["салык канча?", "почему??", "меня уволили с работы?что теперь делать", "кто? где? когда?"]
)
def test_an_honest_question_mark_stays(wording):
    assert read(f"query\n{RU}\n{wording}\n".encode("cp1251"))[1][1] == wording


def test_a_mark_that_may_be_a_lost_last_letter_is_pointed_out():
    file = opened("query,language\nэмгек жана иштөө,ky\n".encode("cp1251", "replace"))
    assert (file.faults, file.notes) == (
        [],
        ["list.csv, row 2: Check that no “?” here stands for a lost ң, ө or ү."],
    )


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (f"query,codes\n{RU},4\n", "row 2: There are more cells than columns"),
        (f'query,codes\n"{RU},4\n{KY},5\n', "row 2: A quotation mark"),
        (f"{RU};ru;4\n{KY};ky;5\n", "No column is named “query”"),
        ("information_need\nСрок\n", "No column is named “query”"),
        ("query\nвода\0", "row 2: There is a NUL"),
        (f"query;вопрос\n{RU};{RU}\n", "row 1: These columns mean the same"),
        (f"query;codes\n{RU};4\n;5\n", "row 3: The query is empty"),
        (f"query;language\n{RU};de\n", "row 2: The language is none of these: ky, ru"),
        (f"id;query;language\nru-01;{RU};ky\n", "row 2: The language contradicts the id"),
        (f"id;query\nru-01;{RU}\nru-02;{RU}\n", "row 3: The same query has another id"),
        (f"query;docid;rating\n{RU};4;good\n", "row 2: The rating is not a number"),
        (f"query;codes\n{RU};1,12E+15\n", "row 2: A spreadsheet has turned a document code into a fraction"),
        ("query;codes\n#NAME?;\n", "row 2: A cell holds a date or an error value"),
        ("query\nэмгек \ufffdрг\n", "row 2: Some letters were lost"),
        (f"query;Документ\n{RU};Трудовой кодекс\n", "row 2: There are words among the codes"),
        (f"query;relevant\n{RU};4\n", "row 1: There is a column of ratings, but"),
        ("query,codes\n", "There are no queries"),
        ("", "There are no queries"),
        ("%PDF-1.7", "cannot be read"),
        (b"PK\x03\x04 and no more", "not an XLSX"),
    ],
)
def test_what_cannot_be_understood_is_refused_with_its_place(content, fault):
    [found] = faults(content)
    assert fault in found


def test_a_field_outranks_the_option_and_the_option_outranks_the_text():
    table = f"query;language\n{RU};\n{KY};ru\n"
    assert [record[0] for record in read(table, language="ky")] == ["ky", "ru"]


def test_an_uncertain_language_is_marked_and_with_no_clue_is_left_open():
    assert [(r.language, r.guessed) for r in opened(f"{KY}\n№ 185\n").records] == [
        ("ky", False),
        ("ky", True),
    ]
    assert read("№ 185\n")[0][0] == ""
