import pytest

from coir.core.declaration import Declaration, looks_secret
from coir.core.errors import BadValueError
from coir.core.kinds import BOOL, COLOR, FLOAT, INT, STRING, VECTOR


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        (BOOL, " Yes ", True),
        (BOOL, "OFF", False),
        (INT, " -12 ", -12),
        (FLOAT, "0,5", 0.5),
        (FLOAT, "1e3", 1000.0),
        (VECTOR, "10, 20", (10.0, 20.0)),
        (COLOR, "#ff8800", (255, 136, 0, 255)),
    ],
)
def test_text_is_read_as_people_type_it(kind, text, value):
    assert Declaration(kind, None).parse("x", text) == value


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (BOOL, "false"),
        (BOOL, 2),
        (INT, True),
        (INT, 1.5),
        pytest.param(INT, 10**5000, id="huge"),
        (FLOAT, float("inf")),
        (STRING, 5),
        (VECTOR, (1,)),
        (COLOR, (256, 0, 0)),
    ],
)
def test_a_wrong_value_says_what_was_expected(kind, value):
    with pytest.raises(BadValueError, match=r"x cannot be .* Expected"):
        Declaration(kind, None).check("x", value)


def test_a_choice_may_be_typed_in_any_case_and_a_slip_gets_the_nearest():
    mode = Declaration(STRING, "easy", choices=("easy", "hard"))
    assert mode.parse("mode", " HARD ") == "hard"
    with pytest.raises(BadValueError, match="Did you mean 'hard'"):
        mode.parse("mode", "hrad")


def test_a_secret_is_left_out_of_errors():
    code = Declaration(STRING, "sesame", choices=("sesame",), secret=True)
    with pytest.raises(BadValueError) as caught:
        code.check("code", "sesamy")
    assert "sesam" not in str(caught.value)


def test_names_that_look_secret():
    secret = [
        "account.password",
        "authToken",
        "API_KEY",
        "X-Api-Key",
        "dbpassword",
        "client_secret",
        "token2",
    ]
    plain = ["key", "tokens", "compass", "cookies", "secretary", "session"]
    assert [name for name in secret + plain if looks_secret(name)] == secret
