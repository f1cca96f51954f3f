import re
from importlib import import_module
from pkgutil import walk_packages

import notes_connector
from notes_connector.core.regexes import _Uncompiled, regex


def test_it_matches_as_a_compiled_one_does():
    vowels = regex("[aeiou]+", re.IGNORECASE)
    assert vowels.findall("Oat bread") == ["Oa", "ea"]
    assert vowels.sub("-", "Oat") == "-t"


def test_every_constant_compiles():
    modules = [import_module(one.name) for one in walk_packages(notes_connector.__path__, "notes_connector.")]
    constants = [value for module in modules for value in vars(module).values() if isinstance(value, _Uncompiled)]
    assert len(constants) > 100
    assert all(constant.groups >= 0 for constant in constants)
