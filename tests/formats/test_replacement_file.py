import pytest

from asrun.core.errors import InputError
from asrun.formats.replacement_file import read_replacements


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "list.txt").write_bytes(text.encode(encoding))
    return read_replacements(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "Labour → Labor\nKiev, Ukraine→Kyiv\n",
        "# House style\r\n\r\n- Labour -> Labor  # the party\r\n2. Kiev, Ukraine => Kyiv",
        "Labour\tLabor\t\rKiev, Ukraine\tKyiv\t\r\t\t\r",
        "Labour = Labor\n“Kiev,\xa0Ukraine” = “Kyiv”",
        'from,to\nLabour,Labor\n"Kiev, Ukraine",Kyiv\n,\n',
        'Note,Replace with,Find\nparty; not work,Labor,Labour\n,Kyiv,"Kiev, Ukraine"',
        "Wrong → Right\nLabour → Labor\nKiev, Ukraine → Kyiv",
        "from = to\nLabour = Labor\nKiev, Ukraine = Kyiv",
        "sep=;\nLabour;Labor\nKiev, Ukraine;Kyiv\nLabour;Labor",
    ],
)
def test_as_people_type_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == {"Labour": "Labor", "Kiev, Ukraine": "Kyiv"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a -> b\nLabour Labor", "line 2, is not one phrase"),
        ("Labour ->", "line 1, is not one phrase"),
        ("a,b,c", "line 1, is not one phrase"),
        ("a -> b\na -> c", "second replacement"),
        ("# nothing", "holds no replacements"),
        ('{"a": "b"}', "JSON"),
        pytest.param("a -> " + "b" * 201, "over 200 characters", id="long"),
        pytest.param("".join(f"a{n} -> b\n" for n in range(20_001)), "over 20,000", id="many"),
    ],
)
def test_what_cannot_be_meant_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
