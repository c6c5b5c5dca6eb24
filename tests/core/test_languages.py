import pytest
from hypothesis import given, strategies as st

from coir.core.languages import language_identity, likely_tag, lookup_order


@pytest.mark.parametrize(
    ("wishes", "available", "expected"),
    [
        ("zh zh-Hans zh-hans-cn zh_SG zh-Hans-HK zh-CHS cmn", "zh_TW zh_CN", "zh_CN"),
        ("zh-Hant ZH_hant_tw zh_HK zh-MO zh-Hant-CN zh_TW.Big5", "zh_CN zh_TW", "zh_TW"),
        ("zh_TW zh_HK", "zh-Hans zh-Hant", "zh-Hant"),
        ("zh_MO zh-Hant-HK", "zh_CN zh_TW zh_HK", "zh_HK zh_TW"),
        ("zh_TW", "zh_CN en", ""),
        ("zh_TW zh_HK", "zh zh-Hant", "zh-Hant zh"),
        ("zh_CN zh-Hans", "zh_CN zh-Hans", "zh_CN zh-Hans"),
        ("sr-Latn sr_RS.UTF-8@latin sr_ME sh", "sr_Cyrl sr@latin", "sr@latin"),
        ("sr sr_RS sr-Cyrl-BA", "sr sr_Latn", "sr"),
        ("pt pt-br", "pt_PT pt_BR", "pt_BR"),
        ("pt-PT pt_AO", "pt_BR pt_PT", "pt_PT pt_BR"),
        ("pt pt_PT pt_AO", "pt_BR pt", "pt"),
        ("pt_PT", "pt_BR", "pt_BR"),
        ("es_MX es-419 es_US", "es es_419", "es_419 es"),
        ("es-419 es_CO", "es_ES es_AR es_MX", "es_MX es_ES"),
        ("es es_ES", "es_419 es", "es"),
        ("en_AU en_IE en_UK", "en en_GB", "en_GB en"),
        ("en en_US", "en_GB en", "en"),
        ("de de_CH de_DE@euro de-DE-u-co-phonebk", "de_AT de", "de"),
        ("no no_NO nb-NO", "nn nb", "nb"),
        ("nb_NO nn nn_NO", "no", "no"),
        ("nn", "nb nn", "nn"),
        ("nn nb", "da", ""),
        ("iw iw_IL he", "he", "he"),
        ("id_ID", "in", "in"),
        ("ca_ES@valencia ca-ES-valencia", "ca ca@valencia", "ca@valencia ca"),
        ("ca_ES", "ca@valencia ca", "ca"),
        ("Pirate", "en pirate", "pirate"),
    ],
)
def test_the_nearest_language_comes_first_and_then_more_general_ones(wishes, available, expected):
    for wish in wishes.split():
        assert (wish, lookup_order(wish, available.split())) == (wish, expected.split())


def test_script_and_region_are_filled_in():
    assert [str(likely_tag(name)) for name in ("zh-hk", "iw", "sr@latin")] == [
        "zh_Hant_HK",
        "he_Hebr_IL",
        "sr_Latn_RS",
    ]


TAGS = st.tuples(
    st.sampled_from(["zh", "sr", "pt", "es", "no", "xx"]),
    st.sampled_from(["", "-Hant", "_latn"]),
    st.sampled_from(["", "-TW", "_br", "-419"]),
    st.sampled_from(["", "@latin", "@formal", ".UTF-8"]),
).map("".join)


@given(st.lists(TAGS, min_size=1, max_size=6))
def test_an_available_language_is_always_chosen_for_its_own_name(names):
    for name in names:
        assert language_identity(lookup_order(name, names)[0]) == language_identity(name)
